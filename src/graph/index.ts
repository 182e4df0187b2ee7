/** Any graph of a function before and after a step, as plain data. */
import type { IRFunction } from '../core/ir/function';
import { OutOfFuel, withFuel } from '../core/support/fuel';
import { counted } from '../core/support/words';
import { isFlow, isOverlay, type FlowKind, type GraphKind } from '../link/graph-fields';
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
import { memorySSAGraph } from './memory-ssa';
import { phiFlow } from './phi-flow';
import type { Printed } from './printed';
import type { Change, Graph, Graphs, LineRange } from './protocol';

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
const MAX_NODES = 5000;
/** The members of all the sets of all the steps of one analysis. */
const MAX_FACTS = 300_000;

type Drafter = (fn: IRFunction, printed: Printed) => Draft;

const DRAFTS: Readonly<Record<Exclude<GraphKind, 'calls'>, Drafter>> = {
  cfg: controlFlowGraph,
  dominators: dominatorGraph,
  'post-dominators': postDominatorGraph,
  frontier: frontierGraph,
  loops: loopGraph,
  'def-use': defUseGraph,
  'memory-ssa': memorySSAGraph,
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
  const [old, now] = [before, after].map(definitionsOf);
  const names = [...old.keys(), ...now.keys()];
  if (wanted !== undefined && names.includes(wanted)) return wanted;
  const meaningOf = (printed: Printed, fn?: IRFunction): string =>
    (fn ? printed.listingOf(fn) : []).map(({ meaning }) => meaning).join('\n');
  const differs = (name: string): boolean =>
    meaningOf(before, old.get(name)) !== meaningOf(after, now.get(name));
  return names.find(differs) ?? names.at(0);
}

function hasMarks({ nodes, edges }: Graph, kind: GraphKind): boolean {
  // A tree or a loop is the same whatever the instructions in its blocks are.
  const counts = (change?: Change): boolean =>
    change === 'changed' ? !isOverlay(kind) : change !== undefined;
  if (edges.some((edge) => edge.kind === 'inlined')) return true;
  return [...nodes, ...edges].some(({ change }) => counts(change));
}

function flowOf(
  kind: FlowKind,
  fn: IRFunction,
  { labels }: Printed,
  variable?: string,
): Pick<Graphs, 'flow' | 'problem'> {
  try {
    const flow = withFuel(MAX_FACTS, () =>
      kind === 'phi-placement' ? phiFlow(fn, labels, variable) : DATA_FLOWS[kind](fn, labels),
    );
    if (flow) return { flow };
    const problem =
      `${labels.of(fn)} has no variable in memory here, so there are no phis to place. ` +
      'Look at it before mem2reg, or after reg2mem.';
    return { problem };
  } catch (error) {
    if (!(error instanceof OutOfFuel)) throw error;
    const limit = counted(MAX_FACTS, 'fact');
    return { problem: `This function is too large to step through: it takes over ${limit}.` };
  }
}

function chosenGraphs(versions: Versions, choice: GraphChoice): Omit<Graphs, 'functions'> {
  const { kind, side } = choice;
  const name = chooseFunction(versions, choice.function);
  if (name === undefined) {
    return { subject: '', hasChanges: false, problem: 'No function here has a body to draw.' };
  }
  const subject = kind === 'calls' ? 'the module' : name;
  const functionIn = (printed: Printed): IRFunction | undefined => definitionsOf(printed).get(name);
  const [old, now] = [versions.before, versions.after].map((printed) => {
    if (kind === 'calls') return callGraph(printed, versions);
    const fn = functionIn(printed);
    return fn ? DRAFTS[kind](fn, printed) : NOTHING;
  });
  const size = Math.max(old.nodes.length, now.nodes.length);
  if (size > MAX_NODES) {
    const [found, most] = [size, MAX_NODES].map((count) => counted(count, 'node'));
    const problem = `This graph has ${found}, and irlab draws at most ${most}.`;
    return { subject, hasChanges: false, problem };
  }

  const { sources } = versions;
  const marked = {
    before: finish(old, now, 'removed', sources),
    after: finish(now, old, 'added', sources),
  };
  const hasChanges = hasMarks(marked.before, kind) || hasMarks(marked.after, kind);
  if (hasChanges && !isFlow(kind)) {
    return { subject, hasChanges, ...(side ? { [side]: marked[side] } : marked) };
  }

  // One side, unmarked: on top of sets that change, the marks of a diff would only confuse.
  const shown = side ?? 'before';
  const draft = shown === 'before' ? old : now;
  const fn = functionIn(versions[shown]);
  const flow = fn && isFlow(kind) && flowOf(kind, fn, versions[shown], choice.variable);
  return { subject, hasChanges, [shown]: finish(draft, draft, 'added', sources), ...flow };
}

export function graphsOf(versions: Versions, choice: GraphChoice): Graphs {
  const functions = Array.from(definitionsOf(versions.before), ([name, { id }]) => {
    return { name, source: versions.sources.get(id) };
  });
  return { ...chosenGraphs(versions, choice), functions };
}
