/** Any graph of a function before and after a step, as plain data. */
import type { IRFunction } from '../core/ir/function';
import { OutOfFuel, withFuel } from '../core/support/fuel';
import { counted } from '../core/support/words';
import { isFlow, type FlowKind, type GraphKind } from '../link/graph-fields';
import { callGraph } from './calls';
import {
  controlFlowGraph,
  dominatorGraph,
  frontierGraph,
  loopGraph,
  postDominatorGraph,
} from './control-flow';
import { defUseGraph } from './def-use';
import { finish, type Draft } from './draft';
import { DATA_FLOWS, definitionNames } from './flow';
import { phiFlow } from './phi-flow';
import type { Printed } from './printed';
import type { Graph, Graphs, LineRange } from './protocol';

/** Two versions of one module, whose values share their ids. */
export interface Versions {
  readonly before: Printed;
  readonly after: Printed;
  readonly sources: ReadonlyMap<number, LineRange>;
}

export interface GraphChoice {
  readonly kind: GraphKind;
  /** If there is no such function, the first that differs is taken, or else the first. */
  readonly function?: string;
  readonly side?: 'before' | 'after';
  readonly variable?: string;
}

/** Graphviz would take minutes over more. */
const MOST_NODES = 5000;
/** The members of all the sets of all the steps of one analysis. */
const MOST_FACTS = 300_000;

type Drafter = (fn: IRFunction, printed: Printed) => Draft;

const DRAFTS: Readonly<Record<Exclude<GraphKind, 'calls'>, Drafter>> = {
  cfg: controlFlowGraph,
  dominators: dominatorGraph,
  'post-dominators': postDominatorGraph,
  frontier: frontierGraph,
  loops: loopGraph,
  'def-use': defUseGraph,
  liveness: controlFlowGraph,
  'reaching-definitions': taggedGraph,
  'available-expressions': controlFlowGraph,
  'constant-propagation': controlFlowGraph,
  'phi-placement': controlFlowGraph,
};

const NOTHING: Draft = { nodes: [], edges: [], groups: [], listing: [] };

/** Each store says which definition it is. */
function taggedGraph(fn: IRFunction, printed: Printed): Draft {
  const names = [...definitionNames(fn, printed.labels)];
  const ofSlots = names.filter(([definition, name]) => name !== printed.labels.of(definition));
  const tags = new Map(ofSlots.map(([{ id }, name]) => [id, name]));
  return { ...controlFlowGraph(fn, printed), tags };
}

function definitionsOf({ module, labels }: Printed): Map<string, IRFunction> {
  return new Map(module.definitions.map((fn) => [labels.of(fn), fn]));
}

function chooseFunction({ before, after }: Versions, wanted?: string): string | undefined {
  const names = [...definitionsOf(before).keys(), ...definitionsOf(after).keys()];
  if (wanted !== undefined && names.includes(wanted)) return wanted;
  const meaningOf = (printed: Printed, name: string): string =>
    printed
      .listingOf(name)
      .map(({ meaning }) => meaning)
      .join('\n');
  return names.find((name) => meaningOf(before, name) !== meaningOf(after, name)) ?? names.at(0);
}

function hasMarks({ nodes, edges }: Graph): boolean {
  return nodes.some(({ change }) => change) || edges.some(({ change }) => change);
}

function flowOf(
  kind: FlowKind,
  fn: IRFunction,
  { labels }: Printed,
  variable?: string,
): Pick<Graphs, 'flow' | 'problem'> {
  try {
    const flow = withFuel(MOST_FACTS, () =>
      kind === 'phi-placement' ? phiFlow(fn, labels, variable) : DATA_FLOWS[kind](fn, labels),
    );
    if (flow) return { flow };
    const problem = `${labels.of(fn)} has no variable in memory here, so there are no phis to place. Look at it before mem2reg, or after reg2mem.`;
    return { problem };
  } catch (error) {
    if (!(error instanceof OutOfFuel)) throw error;
    const limit = counted(MOST_FACTS, 'fact');
    return { problem: `This function is too large to step through: it takes over ${limit}.` };
  }
}

export function graphsOf(versions: Versions, choice: GraphChoice): Graphs {
  const { kind, side } = choice;
  const name = chooseFunction(versions, choice.function);
  if (name === undefined) {
    return { subject: '', hasChanges: false, problem: 'No function here has a body to draw.' };
  }
  const subject = kind === 'calls' ? 'the module' : name;
  const functionIn = (printed: Printed): IRFunction | undefined => definitionsOf(printed).get(name);
  const [old, now] = [versions.before, versions.after].map((printed) => {
    if (kind === 'calls') return callGraph(printed);
    const fn = functionIn(printed);
    return fn ? DRAFTS[kind](fn, printed) : NOTHING;
  });
  const size = Math.max(old.nodes.length, now.nodes.length);
  if (size > MOST_NODES) {
    const problem = `This graph has ${counted(size, 'node')}, and irlab draws at most ${counted(MOST_NODES, 'node')}.`;
    return { subject, hasChanges: false, problem };
  }

  const { sources } = versions;
  const marked = {
    before: finish(old, now, 'removed', sources),
    after: finish(now, old, 'added', sources),
  };
  const hasChanges = hasMarks(marked.before) || hasMarks(marked.after);
  if (!isFlow(kind)) {
    if (side) return { subject, hasChanges, [side]: marked[side] };
    return { subject, hasChanges, before: marked.before, ...(hasChanges && marked) };
  }

  // On top of the sets that change, the marks of a diff would only confuse.
  const shown = side ?? 'before';
  const draft = shown === 'before' ? old : now;
  const fn = functionIn(versions[shown]);
  const flow = fn && flowOf(kind, fn, versions[shown], choice.variable);
  return { subject, hasChanges, [shown]: finish(draft, draft, 'added', sources), ...flow };
}
