/**
 * The expander turns an expression of scalar evolution back into instructions. It reuses values
 * that compute a part of it, and puts each new instruction outside as many loops as it can.
 */
import { foldConstant } from '../../analysis/fold';
import type { Loop } from '../../analysis/loops';
import type { ScalarEvolution } from '../../analysis/scalar-evolution';
import {
  isRecurrence,
  partsOf,
  type Expression,
} from '../../analysis/scalar-evolution/expressions';
import { annotatedOperands } from '../../analysis/scalar-evolution/reuse';
import { Builder } from '../../ir/builder';
import { constantInt } from '../../ir/constants';
import { erase } from '../../ir/edit';
import { Flag } from '../../ir/flags';
import { is, type Instruction } from '../../ir/instruction';
import { whileListening } from '../../ir/listeners';
import { integerType } from '../../ir/types';
import { isConstant, type Value } from '../../ir/values';
import { closedFor } from '../close-value';
import { isTriviallyDead } from '../dead-code';
import { expandExtremum, expandProduct, expandQuotient, expandSum } from './arithmetic';
import { weaken } from './flags';
import { expandFromCounter, expandWithOwnPhi } from './recurrences';

export interface ExpanderOptions {
  /** New phis are called `NAME.iv`. */
  readonly name: string;
  /** Whether each recurrence gets a phi of its own, instead of a formula on a counter from 0. */
  readonly hasOwnPhis?: boolean;
}

export class Expander {
  /** All that it has added, the oldest first. */
  readonly inserted = new Set<Instruction>();
  /** Inside a later operand of `umin_seq`, which the program may never have computed. */
  isSpeculating = false;
  private readonly done = new Map<Expression, Map<Instruction, Value>>();

  constructor(
    readonly se: ScalarEvolution,
    readonly options: ExpanderOptions,
  ) {}

  /** Whether it cannot divide by zero, and all that it names is there by `place`. */
  canExpand(expression: Expression, place?: Instruction): boolean {
    const { se } = this;
    const needsPreheader = ({ loop }: Expression): boolean => loop !== undefined && !loop.preheader;
    if (!se.isSafeToEvaluate(expression) || expression.anchors.some(needsPreheader)) return false;
    if (!place || se.isAvailableIn(expression, place.block, 'strictly')) return true;
    const isUsedThere = place.operands.some((operand) => operand === expression.value);
    return se.isAvailableIn(expression, place.block) && (place.isTerminator || isUsedThere);
  }

  /** A value of the expression that `place` can use. */
  expand(expression: Expression, place: Instruction): Value {
    const edited = (kind: string, subject: Value): void => {
      if (kind === 'inserted' && subject.kind === 'instruction') this.inserted.add(subject);
    };
    return whileListening(place.fn, { edited }, () => this.valueOf(expression, place));
  }

  /** Takes back what nothing has come to use. */
  eraseUnused(): void {
    for (const inst of [...this.inserted].reverse())
      if (inst.parent && isTriviallyDead(inst)) erase(inst);
  }

  /** @internal */
  valueOf(expression: Expression, user: Instruction): Value {
    if (expression.constant !== undefined)
      return constantInt(integerType(expression.width), expression.constant);
    const place = this.placeFor(expression, user);
    const known = this.done.get(expression) ?? new Map<Instruction, Value>();
    this.done.set(expression, known);
    let value = known.get(place);
    if (!value || (value.kind === 'instruction' && !value.parent)) {
      const made = this.reused(expression, place) ?? this.build(expression, place);
      value = isConstant(made)
        ? foldConstant(made, this.se.layout)
        : closedFor(made, place, this.se.forest);
      known.set(place, value);
    }
    return value;
  }

  /** Outside the loops that it does not change in, or at the top of the one that it recurs in. */
  private placeFor(expression: Expression, user: Instruction): Instruction {
    const { se } = this;
    const mayTrap = [...partsOf(expression)].some(
      ({ kind, operands }) => kind === 'udiv' && !operands[1].constant,
    );
    let place = user;
    for (let loop = mayTrap ? undefined : se.forest.loopOf(user.block); loop; loop = loop.parent) {
      if (se.isInvariant(expression, loop)) {
        place = loop.preheader?.terminator ?? loop.header.firstInsertionPoint ?? place;
        continue;
      }
      if (this.recursIn(expression, loop)) place = loop.header.firstInsertionPoint ?? place;
      while (place !== user && place.next && this.inserted.has(place)) place = place.next;
      break;
    }
    return place;
  }

  private recursIn({ anchors }: Expression, loop: Loop): boolean {
    return anchors.every((anchor) => anchor.loop === loop || this.se.isInvariant(anchor, loop));
  }

  /** An instruction that has the expression and that `place` can use, with those whose flags must go. */
  existing(expression: Expression, place: Instruction): [Instruction, Instruction[]] | undefined {
    const { se } = this;
    if (
      expression.value ||
      (this.options.hasOwnPhis && expression.anchors.some(({ loop }) => loop))
    )
      return undefined;
    for (const holder of se.holdersOf(expression)) {
      if (
        holder.kind !== 'instruction' ||
        !holder.parent ||
        !se.dominators.isAvailableAt(holder, place)
      )
        continue;
      if (
        holder.type !== expression.type ||
        se.forest.loopOf(holder.block)?.has(place.block) === false
      )
        continue;
      const weakened = annotatedOperands(holder, expression);
      if (weakened) return [holder, weakened];
    }
    return undefined;
  }

  private reused(expression: Expression, place: Instruction): Value | undefined {
    const [holder, weakened = []] = this.existing(expression, place) ?? [];
    for (const inst of weakened) weaken(this.se, inst);
    return holder;
  }

  private build(expression: Expression, place: Instruction): Value {
    const { kind, value, operands, type } = expression;
    if (value) return value;
    if (isRecurrence(expression)) {
      const isPlain = !this.options.hasOwnPhis && operands.length === 2;
      return isPlain
        ? expandFromCounter(this, expression, place)
        : expandWithOwnPhi(this, expression);
    }
    switch (kind) {
      case 'add':
        return expandSum(this, expression, place);
      case 'mul':
        return expandProduct(this, expression, place);
      case 'udiv':
        return expandQuotient(this, expression, place);
      case 'ptrtoint':
        return this.addressOf(this.valueOf(operands[0], place), expression, place);
      case 'trunc':
      case 'zext':
      case 'sext': {
        const flags = kind === 'zext' && this.se.isNonNegative(operands[0]) ? Flag.nneg : 0;
        return new Builder(place).cast(kind, this.valueOf(operands[0], place), type, '', flags);
      }
      default:
        return expandExtremum(this, expression, place);
    }
  }

  /** The cast goes right behind the pointer, where every later use can share it. */
  private addressOf(pointer: Value, { type }: Expression, user: Instruction): Value {
    let place = user.fn.entry.first;
    if (pointer.kind === 'instruction') {
      const block = is(pointer, 'invoke') ? pointer.successors[0] : pointer.block;
      place = pointer.isTerminator || is(pointer, 'phi') ? block.firstInsertionPoint : pointer.next;
      while (
        place &&
        place !== user &&
        this.inserted.has(place) &&
        !place.operands.includes(pointer)
      )
        place = place.next;
    }
    if (is(place, 'ptrtoint') && place.value === pointer && place.type === type && place !== user)
      return place;
    const name = pointer.kind === 'instruction' || pointer.kind === 'argument' ? pointer.name : '';
    return new Builder(place ?? user).cast('ptrtoint', pointer, type, name);
  }
}
