/** `function(...)`, `cgscc(...)` and `devirt<N>(...)`: each takes units through its passes. */
import type { SccWalk } from '../core/analysis/call-graph/walk';
import type { IRFunction } from '../core/ir/function';
import { isCallLike, type CallLike } from '../core/ir/instruction';
import { MARK_SIMPLIFIED } from '../passes/inspection/housekeeping';
import type { Invocation } from './invocation';
import type { Invoker } from './invoker';
import { runOnLoops } from './loop-adaptor';
import { stepsIn, type Adaptor, type PipelineNode } from './tree';

export function* runOnFunction(
  invoker: Invoker,
  nodes: readonly PipelineNode[],
  fn: IRFunction,
): Generator<Invocation> {
  const unit = { kind: 'function', fn } as const;
  for (const node of nodes) {
    if (fn.isDeclaration) break;
    if (node.kind === 'adaptor') yield* runOnLoops(invoker, node, fn);
    else if (node.kind === 'step') yield invoker.invoke({ step: node, pass: node.pass, unit });
  }
  // They would only take up memory until the function's next turn.
  fn.analyses.length = 0;
}

/** Takes the SCCs of one reference SCC through the children of a `cgscc(...)`. */
export class SccRun {
  /** The edit counter that each function had when it was marked as having nothing more to gain. */
  private readonly simplified = new Map<IRFunction, number>();

  constructor(
    private readonly invoker: Invoker,
    private readonly walk: SccWalk,
  ) {}

  *run(nodes: readonly PipelineNode[]): Generator<Invocation> {
    for (const _ of this.walk.visits()) yield* this.runOnCurrent(nodes);
  }

  private *runOnCurrent(nodes: readonly PipelineNode[]): Generator<Invocation> {
    const { invoker, walk } = this;
    for (const node of nodes) {
      const { functions } = walk.current;
      if (functions.length === 0) return;
      if (node.kind === 'adaptor') {
        yield* node.unit === 'scc' ? this.repeat(node) : this.runOnFunctions(node);
      } else if (node.kind === 'step') {
        const unit = { kind: 'scc', functions } as const;
        const invocation = invoker.invoke({ step: node, pass: node.pass, unit, extras: { walk } });
        yield invocation;
        for (const fn of invocation.change?.edited ?? []) {
          if (fn.kind !== 'function') continue;
          if (!fn.parent || walk.sccOf(fn) === walk.current) walk.update(fn);
        }
      }
    }
  }

  private *runOnFunctions({ children, skipsSimplified }: Adaptor): Generator<Invocation> {
    const { walk, simplified } = this;
    const marks = stepsIn(children.slice(-1))[0].pass.name === MARK_SIMPLIFIED;
    for (const fn of walk.current.functions) {
      // One that has been split off gets its turn later.
      if (walk.sccOf(fn) !== walk.current) continue;
      const { version } = fn;
      if (skipsSimplified && simplified.get(fn) === version) continue;
      yield* runOnFunction(this.invoker, children, fn);
      if (marks) simplified.set(fn, fn.version);
      if (fn.version !== version) walk.update(fn);
    }
  }

  /** A call that has become direct may now be inlined, so the passes get another round. */
  private *repeat({ children, maxRepeats = 0 }: Adaptor): Generator<Invocation> {
    const scc = this.walk.current;
    let before = scc.functions.map(callsIn);
    for (let round = 0; ; round++) {
      yield* this.runOnCurrent(children);
      if (this.walk.current !== scc || round === maxRepeats) return;
      const after = scc.functions.map(callsIn);
      const hasGained = after.some((now) => before.some((old) => wasDevirtualized(old, now)));
      if (!hasGained) return;
      before = after;
    }
  }
}

interface Calls {
  readonly fn: IRFunction;
  readonly directCount: number;
  readonly indirect: readonly CallLike[];
}

function callsIn(fn: IRFunction): Calls {
  const calls = fn.instructions.filter(isCallLike);
  const indirect = calls.filter((call) => !call.calledFunction);
  return { fn, directCount: calls.length - indirect.length, indirect };
}

/** A pass may have made a new call in place of the old one, so the counts are evidence too. */
function wasDevirtualized(old: Calls, now: Calls): boolean {
  if (old.fn !== now.fn) return false;
  if (old.indirect.some((call) => call.parent && call.calledFunction)) return true;
  return now.indirect.length < old.indirect.length && now.directCount > old.directCount;
}
