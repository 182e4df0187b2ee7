/**
 * Runs the body of a function on terms: each block under the condition that it is reached, and
 * each loop once for every turn, until it has ended or the bound is met.
 */
import type { BasicBlock } from '../../../core/ir/block';
import type { IRFunction } from '../../../core/ir/function';
import {
  isCallLike,
  type CallLike,
  type Instruction,
  type Phi,
} from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import { addTo } from '../../../core/support/lists';
import { encodeCall } from '../calls';
import { encodeOrdered, isOrdered } from '../calls/atomics';
import { land, resumed } from '../calls/exceptions';
import { encodeAlloca } from '../memory/allocation';
import { encodeConstant } from '../memory/globals';
import { encodeLoad, encodeStore } from '../memory/loads-and-stores';
import { notCovered, RanOut } from '../no-proof';
import { equal, isSet } from '../terms/compare';
import { allOf, and, anyOf, conjuncts, not } from '../terms/logic';
import { FALSE, TRUE, type Term } from '../terms/term';
import { underFlags } from '../values/floats';
import { chooseLanes, scalarsOf, type Lanes } from '../values/lanes';
import { encodeOperation, poisonLane } from '../values/operations';
import { ACCESS_METADATA, INERT_METADATA, VALUE_METADATA } from './covered';
import { itemsOf, type Cycle, type Item } from './cycles';
import type { Execution, Exit } from './execution';
import type { Frame } from './frames';
import { Join } from './paths';
import { State } from './state';
import { keepPromises, metadataAsAttributes } from './value-promises';

/** A way into a block, with the values of its phis, and at a landing pad the exception. */
interface Edge extends Exit {
  readonly phis: readonly Lanes[];
}

/** Gives the result, and leaves the state as it is after the return. */
export function runBody(
  cx: Execution,
  fn: IRFunction,
  args: readonly Lanes[],
  frame: Frame,
): Lanes {
  return new Body(cx, fn, frame).run(args);
}

class Body {
  private readonly values = new Map<Value, Lanes>();
  private readonly edges = new Map<BasicBlock, Edge[]>();
  private readonly returns: Exit[] = [];
  /** The cycles that control is in, each with the conditions under which this turn leaves it. */
  private readonly turns: { cycle: Cycle; exits: Term[]; isDecided: boolean }[] = [];
  private exception: Lanes = [];

  constructor(
    private readonly cx: Execution,
    private readonly fn: IRFunction,
    private readonly frame: Frame,
  ) {}

  run(args: readonly Lanes[]): Lanes {
    const { cx, fn, returns } = this;
    for (const arg of fn.args) this.values.set(arg, args[arg.index]);
    const { state } = cx;
    this.edges.set(fn.entry, [{ state, lanes: [], phis: [] }]);
    this.runItems(itemsOf(fn));
    if (returns.length === 0) {
      cx.state = state.fork(FALSE);
      return scalarsOf(fn.functionType.result).map((scalar) => poisonLane(cx, scalar));
    }
    return this.join(returns).merge(
      returns.map(({ lanes }) => lanes),
      chooseLanes,
    );
  }

  private join(ways: readonly Exit[]): Pick<Join, 'merge'> {
    if (ways.length === 1) {
      this.cx.state = ways[0].state;
      return { merge: ([only]) => only };
    }
    const states = ways.map(({ state }) => state);
    const join = new Join(states.map(({ reached }) => reached));
    this.cx.state = State.merge(join, states);
    return join;
  }

  private runItems(items: readonly Item[]): void {
    for (const item of items) {
      if (item.kind === 'cycle') this.runCycle(item);
      else this.runBlock(item);
    }
  }

  private runCycle(cycle: Cycle): void {
    const { cx, values } = this;
    const { plan } = cx.setting;
    const ends: { reached: Term; liveOut: (Lanes | undefined)[] }[] = [];
    for (let count = 0, undecided = 0; ; count++) {
      const turn = { cycle, exits: [], isDecided: true };
      const before = this.edges.get(cycle.header)?.[0];
      this.turns.push(turn);
      this.runItems(cycle.items);
      this.turns.pop();
      if (turn.exits.length > 0) {
        ends.push({
          reached: new Join(turn.exits).reached,
          liveOut: cycle.liveOut.map((inst) => values.get(inst)),
        });
      }
      const again = this.edges.get(cycle.header);
      if (!again) break;
      // While the inputs have no say in whether it goes on, a loop is followed past the bound.
      if (!turn.isDecided || !cycle.hasExit) undecided++;
      const isStuck = before && again.length === 1 && isSameEdge(before, again[0]);
      if (count >= plan.turns && (undecided > 0 || isStuck || cx.steps > plan.steps)) {
        cx.cutShort(anyOf(again.map(({ state }) => state.reached)));
        this.edges.delete(cycle.header);
        break;
      }
    }
    if (ends.length < 2 && ends.every(({ liveOut }) => liveOut.length === 0)) return;
    const join = new Join(ends.map(({ reached }) => reached));
    for (const [at, inst] of cycle.liveOut.entries()) {
      const lanes = join.merge(
        ends.map(({ liveOut }) => liveOut[at]),
        (condition, a, b) => (a && b ? chooseLanes(condition, a, b) : (a ?? b)),
      );
      if (lanes) values.set(inst, lanes);
    }
  }

  private runBlock(block: BasicBlock): void {
    const { cx } = this;
    const edges = this.edges.get(block);
    if (!edges) return;
    this.edges.delete(block);
    const join = this.join(edges);
    this.exception = join.merge(
      edges.map(({ lanes }) => lanes),
      chooseLanes,
    );
    let index = 0;
    for (let inst = block.first; inst && cx.state.reached !== FALSE; inst = inst.next) {
      if (++cx.steps > 2 * cx.setting.plan.steps)
        throw new RanOut('the functions run for too long');
      if (inst.opcode === 'phi') {
        const at = index++;
        this.values.set(
          inst,
          this.flagged(
            inst,
            join.merge(
              edges.map(({ phis }) => phis[at]),
              chooseLanes,
            ),
          ),
        );
      } else {
        const lanes = this.instruction(inst);
        if (lanes) this.values.set(inst, lanes);
      }
    }
  }

  private flagged({ type, flags }: Phi, lanes: Lanes): Lanes {
    return flags === 0
      ? lanes
      : scalarsOf(type).map((scalar, at) => underFlags(this.cx, flags, scalar, lanes[at]));
  }

  private valueOf(value: Value): Lanes {
    let lanes = this.values.get(value);
    if (lanes) return lanes;
    // An instruction has no value only on paths that cannot be taken.
    if (value.kind === 'instruction')
      return scalarsOf(value.type).map((scalar) => poisonLane(this.cx, scalar));
    lanes = encodeConstant(this.cx, value);
    if (value.kind === 'int') this.values.set(value, lanes);
    return lanes;
  }

  private follow(from: BasicBlock, to: BasicBlock, state: State, lanes: Lanes = []): void {
    if (state.reached === FALSE) return;
    const phis = to.phis.map((phi) => this.valueOf(phi.valueFrom(from)));
    addTo(this.edges, to, { state, lanes, phis });
    for (const turn of this.turns) {
      if (turn.cycle.blocks.has(to)) continue;
      turn.exits.push(state.reached);
      const isAbort = lanes.length > 0 || to.terminator.opcode === 'unreachable';
      if (!isAbort) turn.isDecided = false;
    }
  }

  private branch(block: BasicBlock, ways: readonly [BasicBlock, Term][]): void {
    const { state } = this.cx;
    const open = ways
      .map(([to, when]): [BasicBlock, Term] => [to, and(state.reached, when)])
      .filter(([, when]) => when !== FALSE);
    if (open.length === 1) return this.follow(block, open[0][0], state);
    if (!open.some(([to]) => to.terminator.opcode === 'unreachable')) this.cx.branches++;
    for (const [to, when] of open) this.follow(block, to, state.fork(when));
  }

  private instruction(inst: Instruction): Lanes | void {
    const { cx } = this;
    if (isCallLike(inst)) return this.call(inst);
    if (inst.isTerminator) return this.terminator(inst);
    if (inst.opcode === 'landingpad') return land(cx, inst, this.exception);
    const operands = inst.operands.map((operand) => this.valueOf(operand));
    const isAccess = ['load', 'store', 'atomicrmw'].includes(inst.opcode);
    noteOtherMetadata(cx, inst, operands, isAccess);
    if (isOrdered(inst)) {
      const result = encodeOrdered(cx, inst, operands);
      return keepPromises(cx, metadataAsAttributes(inst), result, inst.type);
    }
    if (inst.opcode === 'store') return encodeStore(cx, inst, operands[0], operands[1]);
    if (inst.opcode === 'alloca') return [encodeAlloca(cx, inst, operands[0])];
    const lanes =
      inst.opcode === 'load'
        ? encodeLoad(cx, inst, operands[0])
        : encodeOperation(cx, inst, operands);
    return keepPromises(cx, metadataAsAttributes(inst), lanes, inst.type);
  }

  private call(call: CallLike): Lanes {
    const { cx } = this;
    if (call.opcode === 'callbr') notCovered('callbr');
    const operands = call.operands.map((one) =>
      one.kind === 'block' || (one === call.callee && call.intrinsic) ? [] : this.valueOf(one),
    );
    noteOtherMetadata(cx, call, operands, call.intrinsic !== undefined);
    const { lanes, thrown } = encodeCall(cx, call, operands, runBody);
    this.values.set(call, lanes);
    if (call.opcode === 'call') {
      this.frame.thrown.push(...thrown);
      return lanes;
    }
    const [normal, pad] = call.successors;
    for (const exit of thrown) this.follow(call.block, pad, exit.state, exit.lanes);
    this.follow(call.block, normal, cx.state);
    return lanes;
  }

  private terminator(inst: Instruction): void {
    const { cx } = this;
    const { block, successors } = inst;
    noteOtherMetadata(cx, inst, [], false);
    switch (inst.opcode) {
      case 'unreachable':
        return cx.undefinedIf(TRUE);
      case 'ret':
        this.returns.push({
          state: cx.state,
          lanes: inst.returnValue ? this.valueOf(inst.returnValue) : [],
        });
        return undefined;
      case 'resume':
        this.frame.thrown.push({ state: cx.state, lanes: resumed(this.valueOf(inst.value)) });
        return undefined;
      case 'br': {
        if (!inst.condition) return this.follow(block, successors[0], cx.state);
        const condition = isSet(cx.wellDefined(this.valueOf(inst.condition)[0]).bits);
        return this.branch(block, [
          [successors[0], condition],
          [successors[1], not(condition)],
        ]);
      }
      case 'switch': {
        const { bits } = cx.wellDefined(this.valueOf(inst.condition)[0]);
        const ways = inst.cases.map(({ value, block: to }): [BasicBlock, Term] => [
          to,
          equal(bits, this.valueOf(value)[0].bits),
        ]);
        return this.branch(block, [
          ...ways,
          [inst.defaultBlock, allOf(ways.map(([, when]) => not(when)))],
        ]);
      }
      default:
        return notCovered(inst.opcode);
    }
  }
}

/** Whether a turn changed nothing that its branches could depend on. */
function isSameEdge(a: Edge, b: Edge): boolean {
  const isSamePath = conjuncts(b.state.reached).length === conjuncts(a.state.reached).length;
  const isSameValue = (lanes: Lanes, at: number): boolean =>
    lanes.every(({ bits }, lane) => bits === b.phis[at][lane].bits);
  return isSamePath && a.phis.length > 0 && a.phis.every(isSameValue);
}

/** Metadata that is not modelled only takes freedom away, so the target may keep it or drop it. */
function noteOtherMetadata(
  cx: Execution,
  inst: Instruction,
  operands: readonly Lanes[],
  isAccess: boolean,
): void {
  for (const { kind, node } of inst.attachments) {
    if (
      INERT_METADATA.has(kind) ||
      VALUE_METADATA.has(kind) ||
      (kind === 'callees' && isCallLike(inst))
    )
      continue;
    if (isAccess && (ACCESS_METADATA.has(kind) || kind === 'invariant.load')) continue;
    const shapes = kind === 'tbaa.struct' ? [] : operands.flat().map(({ bits }) => bits.shape);
    cx.suspect(`!${kind} ${cx.setting.keys.ofMetadata([node])} on ${inst.opcode} ${shapes.join()}`);
  }
}
