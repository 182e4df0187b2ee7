/** Decides which of two versions of a graph are shown, and marks how they differ. */
import { counted } from '../core/support/words';
import { isFlow, isOverlay, type GraphKind } from '../link/graph-fields';
import { finish, type Draft } from './draft';
import type { Change, Graph, Graphs, LineRange } from './protocol';

export interface GraphChoice {
  readonly kind: GraphKind;
  /** If there is no such function, the first that differs is taken, or else the first. */
  readonly function?: string;
  readonly side?: 'before' | 'after';
  readonly variable?: string;
}

/** Graphviz would take minutes over more. */
const MAX_NODES = 5000;

function hasMarks({ nodes, edges }: Graph, kind: GraphKind): boolean {
  // A tree or a loop is the same whatever the instructions in its blocks are.
  const counts = (change?: Change): boolean =>
    change === 'changed' ? !isOverlay(kind) : change !== undefined;
  if (edges.some((edge) => edge.kind === 'inlined')) return true;
  return [...nodes, ...edges].some(({ change }) => counts(change));
}

export function compareDrafts(
  old: Draft,
  now: Draft,
  { kind, side }: GraphChoice,
  sources: ReadonlyMap<number, LineRange>,
): Pick<Graphs, 'before' | 'after' | 'hasChanges' | 'problem'> {
  const size = Math.max(old.nodes.length, now.nodes.length);
  if (size > MAX_NODES) {
    const [found, most] = [size, MAX_NODES].map((count) => counted(count, 'node'));
    return {
      hasChanges: false,
      problem: `This graph has ${found}, and irlab draws at most ${most}.`,
    };
  }
  const marked = {
    before: finish(old, now, 'removed', sources),
    after: finish(now, old, 'added', sources),
  };
  const hasChanges = hasMarks(marked.before, kind) || hasMarks(marked.after, kind);
  if (hasChanges && !isFlow(kind))
    return { hasChanges, ...(side ? { [side]: marked[side] } : marked) };

  // One side, unmarked: on top of sets that change, the marks of a diff would only confuse.
  const draft = side === 'after' ? now : old;
  return { hasChanges, [side ?? 'before']: finish(draft, draft, 'added', sources) };
}
