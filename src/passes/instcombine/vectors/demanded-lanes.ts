/**
 * Demanded lanes: where only some lanes of a vector are used, the others may as well be poison, and
 * the work that went into them can go.
 *
 *   %a = insertelement <2 x i8> %v, i8 %x, i64 1
 *   %b = add <2 x i8> %a, <i8 3, i8 4>                  %b = add <2 x i8> %v, <i8 3, i8 poison>
 *   %r = shufflevector %b, poison, <0, 0>         =>    %r = shufflevector %b, poison, <0, 0>
 *
 * The demand goes down from a user to its operands, and what is known to be poison comes back up.
 */
import { dominatorTree } from '../../../core/analysis/dominators';
import {
  constantAggregate,
  isAllOnes,
  isNullValue,
  memberOf,
  membersOf,
  poison,
  type Constant,
} from '../../../core/ir/constants';
import { setDetails, setOperand } from '../../../core/ir/edit';
import {
  intrinsicOf,
  is,
  isBinary,
  type BinaryInstruction,
  type CallLike,
  type GetElementPtr,
  type Instruction,
} from '../../../core/ir/instruction';
import { isCommutative, type Operator } from '../../../core/ir/operation';

import { isConstant, type Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { combine, type Combine } from '../combine';
import type { Combiner } from '../combiner';
import { laneIndex, mindsPoisonLanes } from './build';
import { areSameMask, isUnary, laneCount, laneNamedBy, POISON_LANE, type Shuffle } from './masks';

/** Whether each lane of a vector belongs to the set. */
type LaneSet = readonly boolean[];

const MAX_DEPTH = 10;

function lanesWhere(vector: Value, test: (lane: number) => boolean): boolean[] {
  return Array.from({ length: laneCount(vector) }, (_, lane) => test(lane));
}

const allLanes = (vector: Value): LaneSet => lanesWhere(vector, () => true);
const noLanes = (vector: Value): LaneSet => lanesWhere(vector, () => false);

/** The lanes in which a vector of conditions may have this value. */
function lanesThatMayBe(outcome: boolean, conditions: Value, among: LaneSet): LaneSet {
  return among.map((isAmong, lane) => {
    const own = isConstant(conditions) ? memberOf(conditions, lane) : undefined;
    return isAmong && !(own && (outcome ? isNullValue(own) : isAllOnes(own)));
  });
}

/** The lanes of its operand number `side` that these lanes of a shuffle come from. */
function lanesTaken(shuffle: Shuffle, side: number, demanded: LaneSet): LaneSet {
  const source = shuffle.operand(side);
  const taken = new Set(shuffle.details.positions.filter((_, lane) => demanded[lane]));
  return lanesWhere(source, (lane) => taken.has(lane + side * laneCount(source)));
}

/** One walk down from a user. Each method gives the lanes that it knows to be poison. */
class Demand {
  private hasChanged = false;

  constructor(private readonly cx: Combiner) {}

  /** Tells whether anything has changed. If so, the instruction that it began at is visited again. */
  finish(root: Instruction): boolean {
    if (this.hasChanged) this.cx.worklist.push(root);
    return this.hasChanged;
  }

  /** Only `demanded` of this operand matters to `user`. */
  ofOperand(user: Instruction, index: number, demanded: LaneSet, depth = 0): LaneSet {
    const value = user.operand(index);
    if (value.kind === 'poison' || laneCount(value) === 0) return allLanes(value);
    if (!demanded.includes(true)) {
      const reason = why`${user} needs no lane of ${value}`;
      this.hasChanged = this.cx.change(user, reason, () =>
        setOperand(user, index, poison(value.type)),
      );
      return allLanes(value);
    }
    if (isConstant(value)) return this.ofConstant(user, index, value, demanded);
    const isOwn = value.kind === 'instruction' && value.hasOneUse && depth < MAX_DEPTH;
    return isOwn ? this.of(value, demanded, depth) : noLanes(value);
  }

  private ofConstant(
    user: Instruction,
    index: number,
    constant: Constant,
    demanded: LaneSet,
  ): LaneSet {
    const lanes = demanded.includes(false) ? membersOf(constant) : undefined;
    if (!lanes) return noLanes(constant);
    const kept = lanes.map((own, lane) => (demanded[lane] ? own : poison(own.type)));
    const fewer = constantAggregate(constant.type, kept);
    if (fewer !== constant) {
      const reason = why`Some lanes of ${constant} do not matter to ${user}, so they may be poison`;
      this.hasChanged = this.cx.change(user, reason, () => setOperand(user, index, fewer));
    }
    return kept.map(({ kind }) => kind === 'poison');
  }

  /** Only `demanded` matters to any user of `inst`. */
  of(inst: Instruction, demanded: LaneSet, depth = 0): LaneSet {
    const poisoned = this.within(inst, demanded, depth + 1);
    if (inst.hasUses && !poisoned.includes(false)) {
      const reason = why`Every lane of ${inst} that matters is poison`;
      this.hasChanged = this.cx.replace(inst, reason, () => poison(inst.type));
    }
    return poisoned;
  }

  private bypass(inst: Instruction, other: Value): void {
    const reason = why`${inst} equals ${other} in the lanes that are used`;
    this.hasChanged = this.cx.replace(inst, reason, () => other);
  }

  private within(inst: Instruction, demanded: LaneSet, depth: number): LaneSet {
    if (isBinary(inst)) return this.ofBinary(inst, demanded, depth);
    switch (inst.opcode) {
      case 'insertelement':
        return this.ofInsertion(inst, demanded, depth);
      case 'shufflevector':
        return this.ofShuffle(inst, demanded, depth);
      case 'select': {
        if (inst.condition.type.kind === 'vector') this.ofOperand(inst, 0, demanded, depth);
        const [ifTrue, ifFalse] = [true, false].map((outcome, arm) =>
          this.ofOperand(inst, arm + 1, lanesThatMayBe(outcome, inst.condition, demanded), depth),
        );
        return ifTrue.map((isPoison, lane) => isPoison && ifFalse[lane]);
      }
      case 'getelementptr':
        return this.ofAddress(inst, demanded, depth);
      case 'bitcast':
        return this.ofBitcast(inst, demanded, depth);
      case 'fptrunc':
      case 'fpext':
        return this.ofOperand(inst, 0, demanded, depth);
      case 'call':
        return this.ofMaskedLoad(inst, demanded, depth);
      default:
        return noLanes(inst);
    }
  }

  private ofBinary(inst: BinaryInstruction, demanded: LaneSet, depth: number): LaneSet {
    if (mindsPoisonLanes(inst.opcode)) return noLanes(inst);
    const twin = demanded.lastIndexOf(true) === 0 && twinOnSplat(inst);
    if (twin) {
      this.bypass(inst, twin);
      return noLanes(inst);
    }
    const [left, right] = [0, 1].map((side) => this.ofOperand(inst, side, demanded, depth));
    return left.map((isPoison, lane) => isPoison && right[lane]);
  }

  private ofInsertion(inst: Instruction, demanded: LaneSet, depth: number): LaneSet {
    const [element, lane] = [inst.operand(1), laneNamedBy(inst)];
    if (lane === undefined) {
      this.ofOperand(inst, 0, demanded, depth);
      return noLanes(inst);
    }
    const others = demanded.with(lane, false);
    const isMoved = is(element, 'extractelement') && laneNamedBy(element) === lane;
    if (isMoved && !others.includes(true) && element.operand(0).type === inst.type) {
      this.bypass(inst, element.operand(0));
      return noLanes(inst);
    }
    const poisoned = this.ofOperand(inst, 0, others, depth);
    if (!demanded[lane]) this.bypass(inst, inst.operand(0));
    return poisoned.with(lane, false);
  }

  private ofShuffle(shuffle: Shuffle, demanded: LaneSet, depth: number): LaneSet {
    const mask = shuffle.details.positions;
    const length = laneCount(shuffle.operand(0));
    if (length === 0) return noLanes(shuffle);
    const ofSources = [0, 1].flatMap((side) =>
      this.ofOperand(shuffle, side, lanesTaken(shuffle, side, demanded), depth),
    );
    const same = shuffle.operands.find((_, side) =>
      mask.every((position, lane) => !demanded[lane] || position === lane + side * length),
    );
    if (same?.type === shuffle.type) {
      this.bypass(shuffle, same);
      return noLanes(shuffle);
    }
    const fewer = mask.map((position, lane) =>
      demanded[lane] && !ofSources[position] ? position : POISON_LANE,
    );
    if (!this.insertOnlyConstant(shuffle, fewer) && !areSameMask(mask, fewer)) {
      const reason = why`Some lanes of ${shuffle} are not used, or are poison anyway`;
      this.hasChanged = this.cx.change(shuffle, reason, () =>
        setDetails(shuffle, { positions: fewer }),
      );
    }
    return fewer.map((position) => position === POISON_LANE);
  }

  /** A shuffle that takes one lane from a constant, and leaves the others in place, inserts it. */
  private insertOnlyConstant(shuffle: Shuffle, mask: readonly number[]): boolean {
    const length = laneCount(shuffle.operand(0));
    const side = shuffle.operands.findLastIndex(({ kind }) => kind === 'aggregate');
    if (side < 0 || mask.length !== length) return false;
    const [constant, other] = [shuffle.operand(side), shuffle.operand(1 - side)];
    const moved = mask.flatMap((position, lane) =>
      position < 0 || position === lane + (1 - side) * length ? [] : lane,
    );
    const [lane] = moved;
    const element =
      moved.length === 1 &&
      constant.kind === 'aggregate' &&
      constant.operands[mask[lane] - side * length];
    if (!element) return false;
    const reason = why`${shuffle} only puts ${element} in lane ${lane} of ${other}`;
    return (this.hasChanged = this.cx.replace(shuffle, reason, (b) =>
      b.insertElement(other, element, laneIndex(lane)),
    ));
  }

  private ofAddress(address: GetElementPtr, demanded: LaneSet, depth: number): LaneSet {
    // An index into a struct must be the same in all lanes.
    let type = address.details.elementType;
    for (let at = 2; at < address.operandCount; at++) {
      if (type.kind !== 'array' && type.kind !== 'vector') return noLanes(address);
      type = type.element;
    }
    for (let at = 0; at < address.operandCount; at++) this.ofOperand(address, at, demanded, depth);
    return noLanes(address);
  }

  private ofBitcast(cast: Instruction, demanded: LaneSet, depth: number): LaneSet {
    const source = cast.operand(0);
    const [from, to] = [laneCount(source), demanded.length];
    if (from === 0 || Math.max(from, to) % Math.min(from, to) !== 0) return noLanes(cast);
    const overlapping = (set: LaneSet, lane: number, count: number): LaneSet =>
      set.slice(
        Math.floor((lane * set.length) / count),
        Math.ceil(((lane + 1) * set.length) / count),
      );
    const needed = lanesWhere(source, (lane) => overlapping(demanded, lane, from).includes(true));
    const poisoned = this.ofOperand(cast, 0, needed, depth);
    return lanesWhere(cast, (lane) => !overlapping(poisoned, lane, to).includes(false));
  }

  /** The mask stays as it is: it says which addresses are read, and not only which lanes come out. */
  private ofMaskedLoad(call: CallLike, demanded: LaneSet, depth: number): LaneSet {
    const name = intrinsicOf(call);
    if ((name !== 'llvm.masked.load' && name !== 'llvm.masked.gather') || wantsDefinedLanes(call))
      return noLanes(call);
    const mask = call.operand(1);
    if (name === 'llvm.masked.gather')
      this.ofOperand(call, 0, lanesThatMayBe(true, mask, allLanes(call)), depth);
    this.ofOperand(call, 2, lanesThatMayBe(false, mask, demanded), depth);
    return noLanes(call);
  }
}

function wantsDefinedLanes({ details: { attributes } }: CallLike): boolean {
  return [attributes.result, ...attributes.parameters].some((set) => set.has('noundef'));
}

/** The same operation further up, but on a splat of one operand's first lane. They agree in that lane. */
function twinOnSplat(inst: BinaryInstruction): Value | undefined {
  for (const side of [0, 1]) {
    const [spread, other] = [inst.operand(side), inst.operand(1 - side)];
    if (isConstant(other) || spread.hasOneUse) continue;
    const isSplatOfIt = (value: Value): boolean =>
      isUnary(value) &&
      value.operand(0) === spread &&
      value.details.positions.every((position) => position === 0);
    const twin = other.users.find((user) => {
      if (!is(user, inst.opcode) || (user.flags & ~inst.flags) !== 0) return false;
      const fits = (at: number): boolean =>
        isSplatOfIt(user.operand(at)) && user.operand(1 - at) === other;
      return (
        (fits(side) || (isCommutative(inst) && fits(1 - side))) &&
        dominatorTree(inst.fn).isAvailableAt(user, inst)
      );
    });
    if (twin) return twin;
  }
  return undefined;
}

/** For a user that is no vector itself, such as a masked store. */
export function demandLanesOf(
  call: CallLike,
  index: number,
  conditions: Value,
  cx: Combiner,
): boolean {
  if (wantsDefinedLanes(call)) return false;
  const demand = new Demand(cx);
  demand.ofOperand(call, index, lanesThatMayBe(true, conditions, allLanes(conditions)));
  return demand.finish(call);
}

/** Even if all its own lanes are used, each of these may need only some lanes of its operands. */
export function demandedLanes(operators: readonly Operator[]): Combine {
  return combine(operators, (inst, cx) => {
    if (laneCount(inst) === 0) return false;
    const demand = new Demand(cx);
    demand.of(inst, allLanes(inst));
    return demand.finish(inst);
  });
}

/** The lanes of a vector that any of its users reads. */
function lanesRead(vector: Value): LaneSet {
  const read = [...noLanes(vector)];
  for (let use = vector.firstUse; use; use = use.next) {
    const { user, index } = use;
    const lane = is(user, 'extractelement') ? laneNamedBy(user) : undefined;
    if (lane !== undefined) read[lane] = true;
    else if (is(user, 'shufflevector') && laneCount(user) > 0)
      lanesTaken(user, index, allLanes(user)).forEach((isTaken, at) => (read[at] ||= isTaken));
    else return allLanes(vector);
  }
  return read;
}

export const EXTRACTED_LANES = combine(['extractelement'], (inst, cx) => {
  const vector = inst.operand(0);
  if (vector.kind !== 'instruction' || laneNamedBy(inst) === undefined) return false;
  const read = lanesRead(vector);
  if (!read.includes(false)) return false;
  const demand = new Demand(cx);
  demand.of(vector, read);
  return demand.finish(inst);
});
