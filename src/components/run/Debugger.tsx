import {
  ChevronFirst,
  ChevronLast,
  ChevronLeft,
  ChevronRight,
  FastForward,
  Redo,
  Rewind,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { moveDebugger, useRun } from '../../state/run';
import type { Move, SideResult } from '../../workers/debugger/protocol';
import { Button } from '../controls/Button';
import { Code } from './Code';
import { MachineState } from './MachineState';

type Control = readonly [move: Move, label: string, icon: LucideIcon];

const BACKWARDS: readonly Control[] = [
  ['start', 'Go to the start', ChevronFirst],
  ['back-to-breakpoint', 'Back to a breakpoint', Rewind],
  ['back', 'Step back', ChevronLeft],
];

const FORWARDS: readonly Control[] = [
  ['step', 'Step', ChevronRight],
  ['over', 'Step over a call', Redo],
  ['continue', 'Continue to a breakpoint', FastForward],
  ['end', 'Go to the end', ChevronLast],
];

function buttonsOf(controls: readonly Control[], disabled: boolean): ReactNode {
  return controls.map(([move, label, icon]) => (
    <Button
      key={move}
      label={label}
      icon={icon}
      showLabel="never"
      disabled={disabled}
      onClick={() => moveDebugger(move)}
    />
  ));
}

export function Debugger({ results }: { readonly results: readonly SideResult[] }): ReactNode {
  const { debug, side, frame } = useRun();
  if (!debug) return null;
  const { snapshot, lines } = debug;
  const [done, all] = [snapshot.steps, results[side].steps].map((n) => n.toLocaleString('en-US'));
  return (
    <>
      <div className="bar wraps debugger-controls">
        <select
          className="field"
          aria-label="Run to debug"
          value={side}
          onChange={(event) => moveDebugger('stay', { side: Number(event.target.value) })}
        >
          {results.map(({ label }, index) => (
            <option key={index} value={index}>
              {label}
            </option>
          ))}
        </select>
        {buttonsOf(BACKWARDS, snapshot.steps === 0)}
        {buttonsOf(FORWARDS, snapshot.outcome !== undefined)}
        <output>{`Step ${done} of ${all}`}</output>
      </div>
      <div className="debugger">
        <Code lines={lines} outcome={frame === 0 ? snapshot.outcome : undefined} />
        <MachineState snapshot={snapshot} />
      </div>
    </>
  );
}
