/** The table of tabs on the right. Each but the first is loaded when it is first opened. */
import { lazy, type ComponentType } from 'react';
import { PassesTab } from '../passes/PassesTab';

export interface Tab {
  /** What a link's `tab` field holds, so it never changes. */
  readonly id: string;
  readonly label: string;
  readonly Panel: ComponentType;
  /** Set for a tab that always works on the whole text. */
  readonly ignoresFunction?: boolean;
}

export const TABS: readonly Tab[] = [
  { id: 'passes', label: 'Passes', Panel: PassesTab },
  { id: 'graph', label: 'Graph', Panel: lazy(() => import('../graph/GraphTab')) },
  { id: 'run', label: 'Run', Panel: lazy(() => import('../run/RunTab')) },
  { id: 'check', label: 'Check', Panel: lazy(() => import('../check/CheckTab')) },
  {
    id: 'test',
    label: 'Test',
    ignoresFunction: true,
    Panel: lazy(() => import('../test/TestTab')),
  },
  {
    id: 'reduce',
    label: 'Reduce',
    ignoresFunction: true,
    Panel: lazy(() => import('../reduce/ReduceTab')),
  },
  {
    id: 'fuzz',
    label: 'Fuzz',
    ignoresFunction: true,
    Panel: lazy(() => import('../fuzz/FuzzTab')),
  },
];

/** The tabs that work on Machine IR too. */
export const MACHINE_TABS = TABS.filter(({ id }) =>
  ['passes', 'graph', 'test', 'reduce'].includes(id),
);
