/**
 * What a link holds of the Graph tab, which is `"tab": "graph"`. The function, the step and the
 * rewrite are the same fields as for the Passes tab. A value that makes no sense counts as absent.
 *
 *   { "tab": "graph", "graph": "frontier", "block": "%if.then" }
 *   { "tab": "graph", "graph": "phi-placement", "variable": "%sum", "flowStep": 2 }
 */
import * as v from 'valibot';
import { wholeNumber, wished, wishedText } from './wishes';

/** What is drawn over the control-flow graph. */
const OVERLAYS = ['dominators', 'post-dominators', 'frontier', 'loops'] as const;

/** Pictures of a function, or for `calls` of the module. */
const GRAPHS = ['cfg', ...OVERLAYS, 'def-use', 'memory-ssa', 'calls'] as const;

/** Algorithms that are stepped through on the control-flow graph. */
const FLOWS = [
  'liveness',
  'reaching-definitions',
  'available-expressions',
  'constant-propagation',
  'phi-placement',
] as const;

const MACHINE_GRAPHS = ['cfg', 'dominators', 'frontier', 'def-use'] as const;

export type MachineGraphKind = (typeof MACHINE_GRAPHS)[number];
export type FlowKind = (typeof FLOWS)[number];
export type GraphKind = (typeof GRAPHS)[number] | FlowKind;

export function isOverlay(kind: GraphKind): boolean {
  return OVERLAYS.some((overlay) => overlay === kind);
}

export function isMachineGraph(kind: GraphKind): kind is MachineGraphKind {
  return MACHINE_GRAPHS.some((graph) => graph === kind);
}

export function isFlow(kind: GraphKind): kind is FlowKind {
  return FLOWS.some((flow) => flow === kind);
}

export const GRAPH_FIELDS = {
  /** Which graph or data-flow analysis is shown. Absent for `cfg`. */
  graph: wished(v.picklist([...GRAPHS, ...FLOWS])),
  /**
   * Shows only the code before the step, or only that after it. Absent for both, side by side, if
   * they differ. Data flow is always shown on one side, and absent then means `before`.
   */
  graphSide: wished(v.picklist(['before', 'after'])),
  /** Whether nodes show their instructions or only their names. Absent to let irlab choose. */
  graphDetail: wished(v.picklist(['instructions', 'names'])),
  /** Whether the code is listed under the graph. Absent for no. */
  graphListing: wished(v.boolean()),
  /**
   * The selected block, as an operand names it: `%loop`, `%3`. With both sides shown, it is looked
   * for before the step first. `frontier` shows the frontier of this block.
   */
  block: wishedText,
  /**
   * For `phi-placement`, the `alloca` whose phis are placed: `%sum`. Absent for the first that
   * needs any. For `def-use` and `calls`, the selected value or function.
   */
  variable: wishedText,
  /**
   * How many blocks the data-flow worklist has visited. Absent for 0, the start. Any number past
   * the last step, such as 9999, shows the fixed point.
   */
  flowStep: wished(wholeNumber),
};
