/** Any graph of a function before and after a step, as plain data. */
import type { IRFunction } from '../core/ir/function';
import { OutOfFuel, withFuel } from '../core/support/fuel';
import { counted } from '../core/support/words';
import { definitionsByName } from '../core/syntax/value-labels';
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
import type { Draft } from './draft';
import { DATA_FLOWS, definitionNames } from './flow';
import { memorySSAGraph } from './memory-ssa';
import { phiFlow } from './phi-flow';
import type { Printed } from './printed';
import type { Graphs, LineRange } from './protocol';
import { compareDrafts, type GraphChoice } from './sides';

/** Two versions of one module, whose values share their ids. */
export interface Versions {
  readonly before: Printed;
  readonly after: Printed;
  readonly sources: ReadonlyMap<number, LineRange>;
}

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

function chooseFunction({ before, after }: Versions, wanted?: string): string | undefined {
  const [old, now] = [before, after].map(({ module }) => definitionsByName(module));
  const names = [...old.keys(), ...now.keys()];
  if (wanted !== undefined && names.includes(wanted)) return wanted;
  const meaningOf = (printed: Printed, fn?: IRFunction): string =>
    (fn ? printed.listingOf(fn) : []).map(({ meaning }) => meaning).join('\n');
  const differs = (name: string): boolean =>
    meaningOf(before, old.get(name)) !== meaningOf(after, now.get(name));
  return names.find(differs) ?? names.at(0);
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
  const functionIn = (printed: Printed): IRFunction | undefined =>
    definitionsByName(printed.module).get(name);
  const [old, now] = [versions.before, versions.after].map((printed) => {
    if (kind === 'calls') return callGraph(printed, versions);
    const fn = functionIn(printed);
    return fn ? DRAFTS[kind](fn, printed) : NOTHING;
  });
  const sides = compareDrafts(old, now, choice, versions.sources);
  const shown = versions[side ?? 'before'];
  const fn = sides.problem ? undefined : functionIn(shown);
  const flow = fn && isFlow(kind) && flowOf(kind, fn, shown, choice.variable);
  return { subject, ...sides, ...flow };
}

export function graphsOf(versions: Versions, choice: GraphChoice): Graphs {
  const functions = Array.from(definitionsByName(versions.before.module), ([name, { id }]) => {
    return { name, source: versions.sources.get(id) };
  });
  return { ...chosenGraphs(versions, choice), functions };
}
