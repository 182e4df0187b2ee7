/** Encodes a function without loops: every block once, under the condition that it is reached. */
import { searchBlocks } from '../../core/analysis/graph-order';
import type { BasicBlock } from '../../core/ir/block';
import { memberOf, type Constant } from '../../core/ir/constants';
import { Flag } from '../../core/ir/flags';
import type { Alloca, CallLike, Instruction, Phi } from '../../core/ir/instruction';
import { isReserved } from '../../core/ir/intrinsics';
import { memberCount, VOID, type Type } from '../../core/ir/types';
import type { Value } from '../../core/ir/values';
import { present } from '../../core/support/invariant';
import { addTo } from '../../core/support/lists';
import { ValueLabels } from '../../core/syntax/value-labels';
import { attributesOfArgument } from '../../interpreter/parameters';
import { promisesOf } from '../../interpreter/promises';
import { encodeAddress } from './address';
import { COUNT_BITS, type Context } from './context';
import { encodeCall, encodeLoad, encodeStore, stopIf } from './effects';
import { underFlags } from './floats';
import { encodeIntrinsic, encodeOperation } from './operations';
import { isNull, keepAssumptions, otherMetadata } from './promises';
import {
  and,
  anyOf,
  chooseLane,
  equal,
  FALSE,
  isSet,
  ite,
  not,
  notCovered,
  number,
  TRUE,
  type Lanes,
  type Term,
} from './terms';

/** The way into a block from one predecessor. */
interface Edge {
  readonly from: BasicBlock;
  readonly taken: Term;
  readonly count: Term;
  readonly slots: ReadonlyMap<Value, Lanes>;
}

export function argumentsOf(cx: Context, wellDefined: readonly boolean[]): Lanes[] {
  return cx.fn.args.map(({ type, index }) =>
    cx.input(`argument ${index}`, type, [], wellDefined[index]),
  );
}

/** Fills in the context's undefined behaviour, effects and endings. */
export function encodeFunction(cx: Context, args: readonly Lanes[]): void {
  new FunctionEncoder(cx).encode(args);
}

class FunctionEncoder {
  private readonly values = new Map<Value, Lanes>();
  private readonly edges = new Map<BasicBlock, Edge[]>();
  private readonly labels: ValueLabels;
  /** What each `alloca` holds at the current instruction. */
  private slots = new Map<Value, Lanes>();

  constructor(private readonly cx: Context) {
    this.labels = new ValueLabels(cx.fn.module);
  }

  encode(args: readonly Lanes[]): void {
    const { cx } = this;
    const { postorder, backEdges } = searchBlocks(cx.fn);
    if (backEdges.length > 0) notCovered('loops');
    for (const arg of cx.fn.args) {
      const given = cx.script.renewed(args[arg.index], 'undef');
      this.define(arg, keepAssumptions(cx, promisesOf([arg.attributes]), given, arg.type));
    }
    for (const block of postorder.toReversed()) {
      if (!block.isEntry) this.enter(block);
      for (const inst of block.instructions) {
        const lanes = this.instruction(inst);
        if (lanes && inst.type !== VOID) this.define(inst, lanes);
      }
    }
  }

  private shortened(lanes: Lanes, type: Type): Lanes {
    const { cx } = this;
    return cx.scalarsOf(type).map((scalar, index) => ({
      bits: cx.script.bits(lanes[index].bits, cx.widthOf(scalar)),
      poison: cx.script.truth(lanes[index].poison),
    }));
  }

  private define(value: Value, lanes: Lanes): void {
    this.values.set(value, this.shortened(lanes, value.type));
  }

  private use(value: Value): Lanes {
    const lanes = this.values.get(value);
    return lanes ? this.cx.script.renewed(lanes, 'undef') : this.constant(value);
  }

  private constant(value: Value): Lanes {
    const { cx } = this;
    const each = (bits: (width: number) => Term, poison = FALSE): Lanes =>
      cx.scalarsOf(value.type).map((scalar) => ({ bits: bits(cx.widthOf(scalar)), poison }));
    switch (value.kind) {
      case 'int':
        return each((width) => number(value.value, width));
      case 'float':
        return each((width) => number(value.bits, width));
      case 'zero':
      case 'poison':
        return each((width) => number(0, width), value.kind === 'zero' ? FALSE : TRUE);
      case 'undef':
        return this.undef(value.type);
      case 'aggregate':
      case 'splat':
      case 'bytes':
        return cx.scalarsOf(value.type).length === 0 ? [] : this.members(value);
      case 'function':
      case 'variable': {
        const lanes = cx.input(this.labels.of(value), value.type, [], true);
        if (value.properties.linkage !== 'extern_weak') {
          cx.script.add(`(assert ${not(isNull(cx, lanes[0].bits, value.type))})`);
        }
        return lanes;
      }
      default:
        return notCovered(
          value.kind === 'expression' ? 'constant expressions' : `${value.kind} operands`,
        );
    }
  }

  private members(constant: Constant): Lanes {
    return Array.from({ length: memberCount(constant.type) }, (_, index) => {
      return this.constant(present(memberOf(constant, index), 'a member of a constant'));
    }).flat();
  }

  private undef(type: Type): Lanes {
    const { cx } = this;
    return cx.scalarsOf(type).map((scalar) => {
      return { bits: cx.script.variable('undef', cx.widthOf(scalar), 'any'), poison: FALSE };
    });
  }

  private edgesInto(block: BasicBlock): Edge[] {
    return present(this.edges.get(block), 'the edges into a block');
  }

  private merged(block: BasicBlock, type: Type, along: (edge: Edge) => Lanes): Lanes {
    const [first, ...others] = this.edgesInto(block);
    return others.reduce((otherwise, edge) => {
      const lanes = along(edge).map((lane, index) =>
        chooseLane(edge.taken, lane, otherwise[index]),
      );
      return this.shortened(lanes, type);
    }, along(first));
  }

  private enter(block: BasicBlock): void {
    const { cx } = this;
    const edges = this.edgesInto(block);
    cx.reached = cx.script.truth(anyOf(edges.map(({ taken }) => taken)));
    cx.count = edges.reduce((otherwise, { taken, count }) => {
      return cx.script.bits(ite(taken, count, otherwise), COUNT_BITS);
    }, edges[0].count);
    this.slots = new Map();
    for (const slot of edges[0].slots.keys()) {
      // One that some edge lacks does not dominate this block, and is never used again.
      if (!edges.every(({ slots }) => slots.has(slot))) continue;
      const { elementType } = (slot as Alloca).details;
      this.slots.set(
        slot,
        this.merged(block, elementType, ({ slots }) => slots.get(slot) ?? []),
      );
    }
  }

  private leave(from: BasicBlock, to: BasicBlock, condition: Term): void {
    const { cx, slots } = this;
    const taken = cx.script.truth(and(cx.reached, condition));
    addTo(this.edges, to, { from, taken, count: cx.count, slots });
  }

  private instruction(inst: Instruction): Lanes | void {
    const { cx } = this;
    if (inst.isTerminator) return this.terminator(inst);
    if (inst.opcode === 'phi') return this.phi(inst);
    if (inst.opcode === 'alloca') return this.alloca(inst);
    if (inst.opcode === 'call') return this.call(inst);
    if (inst.opcode === 'load' || inst.opcode === 'store') {
      const held = this.slots.get(inst.pointer);
      if (held && inst.opcode === 'store') {
        return void this.slots.set(inst.pointer, this.use(inst.value));
      }
      if (held) {
        return keepAssumptions(
          cx,
          promisesOf([], inst),
          cx.script.renewed(held, 'undef'),
          inst.type,
        );
      }
    } else if (otherMetadata(inst).length > 0) {
      notCovered(`the metadata on ${this.labels.of(inst)}`);
    }
    const operands = inst.operands.map((operand) => this.use(operand));
    if (inst.opcode === 'load') return encodeLoad(cx, inst, operands[0]);
    if (inst.opcode === 'store') return encodeStore(cx, inst, operands);
    if (inst.opcode === 'getelementptr') return encodeAddress(cx, inst, operands);
    return encodeOperation(cx, inst, operands);
  }

  private phi(phi: Phi): Lanes {
    const lanes = this.merged(phi.block, phi.type, ({ from }) => this.use(phi.valueFrom(from)));
    return this.flagged(phi, lanes);
  }

  private flagged({ type, flags }: Instruction, lanes: Lanes): Lanes {
    const { cx } = this;
    return cx.scalarsOf(type).map((scalar, index) => underFlags(cx, flags, scalar, lanes[index]));
  }

  /** An `alloca` that is only loaded and stored whole is a variable. */
  private alloca(inst: Alloca): void {
    const { elementType, align } = inst.details;
    const count = inst.operand(0);
    const isVariable = inst.uses.every(({ user, index }) => {
      if (user.kind !== 'instruction' || (user.opcode !== 'load' && user.opcode !== 'store')) {
        return false;
      }
      const isWhole =
        user.opcode === 'load'
          ? user.type === elementType
          : user.value.type === elementType && index === 1;
      const isPlain =
        !user.has(Flag.volatile) && otherMetadata(user).every((key) => key.startsWith('!tbaa '));
      return isWhole && isPlain && user.details.align <= align;
    });
    if (!isVariable || count.kind !== 'int' || count.value !== 1n) {
      notCovered(`local memory such as ${this.labels.of(inst)}`);
    }
    if (inst.uses.length > 0) this.slots.set(inst, this.undef(elementType));
  }

  private call(call: CallLike): Lanes {
    const { cx } = this;
    if (call.details.bundles.length > 0) notCovered('operand bundles');
    const callee = call.calledFunction;
    const args = call.args.map((arg, index) => {
      const promises = promisesOf(attributesOfArgument(callee, call, index));
      return keepAssumptions(cx, promises, this.use(arg), arg.type);
    });
    const result = isReserved(call.callee)
      ? this.intrinsic(call, args)
      : this.outsideCall(call, args);
    const sets = [call.details.attributes.result, ...(callee ? [callee.attributes.result] : [])];
    return call.type === VOID ? [] : keepAssumptions(cx, promisesOf(sets, call), result, call.type);
  }

  private outsideCall(call: CallLike, args: readonly Lanes[]): Lanes {
    const lanes = encodeCall(this.cx, call, [...args, this.use(call.callee)]);
    return call.type === VOID ? lanes : this.flagged(call, lanes);
  }

  private intrinsic(call: CallLike, args: readonly Lanes[]): Lanes {
    const { cx } = this;
    const name = (call.intrinsic ?? notCovered(call.callee.name)).slice('llvm.'.length);
    const { fn, parameters } = call.details.attributes;
    if (otherMetadata(call).length > 0 || parameters.some((set) => set.has('returned'))) {
      notCovered(`what is promised of llvm.${name}`);
    }
    if (name === 'trap') stopIf(cx, TRUE, number(2, COUNT_BITS));
    if (fn.has('noreturn')) cx.undefinedIf(TRUE);
    if (name === 'assume') cx.undefinedIf(not(isSet(cx.wellDefined(args[0][0]))));
    return ['trap', 'assume', 'donothing'].includes(name)
      ? []
      : encodeIntrinsic(cx, call, name, args);
  }

  private terminator(inst: Instruction): void {
    const { cx } = this;
    const { block, successors } = inst;
    switch (inst.opcode) {
      case 'unreachable':
        return cx.undefinedIf(TRUE);
      case 'ret': {
        const { attributes, functionType } = cx.fn;
        if (attributes.fn.has('noreturn')) cx.undefinedIf(TRUE);
        const promises = promisesOf([attributes.result]);
        const value =
          inst.returnValue &&
          keepAssumptions(cx, promises, this.use(inst.returnValue), functionType.result);
        cx.endings.push({
          reached: cx.reached,
          count: cx.count,
          how: number(0, COUNT_BITS),
          value,
        });
        return undefined;
      }
      case 'br': {
        if (!inst.condition) return this.leave(block, successors[0], TRUE);
        const condition = isSet(cx.wellDefined(this.use(inst.condition)[0]));
        this.leave(block, successors[0], condition);
        return this.leave(block, successors[1], not(condition));
      }
      case 'switch': {
        const bits = cx.wellDefined(this.use(inst.condition)[0]);
        const matches = inst.cases.map(({ value, block: to }) => {
          const isEqual = equal(bits, number(value.value, value.type.width));
          this.leave(block, to, isEqual);
          return isEqual;
        });
        return this.leave(block, inst.defaultBlock, not(anyOf(matches)));
      }
      default:
        return notCovered(inst.opcode);
    }
  }
}
