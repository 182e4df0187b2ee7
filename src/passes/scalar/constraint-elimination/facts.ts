/** Where facts come from: branches, assumptions, intrinsics and accesses to memory. */
import { isConditional } from '../../../core/analysis/block-shape';
import { dominatorTree } from '../../../core/analysis/dominators';
import { sizeOfWhole } from '../../../core/analysis/object-extent';
import { asAddress, isNullPointerValid } from '../../../core/analysis/pointers';
import { isNeverPoison } from '../../../core/analysis/poison';
import { comparisonOf } from '../../../core/analysis/values/comparison';
import type { BasicBlock } from '../../../core/ir/block';
import { integerOfType, TRUE } from '../../../core/ir/constants';
import { Flag } from '../../../core/ir/flags';
import {
  is,
  type CallLike,
  type Instruction,
  type Load,
  type Store,
} from '../../../core/ir/instruction';
import { operatorOf } from '../../../core/ir/operation';
import { isScalable, storeSize } from '../../../core/ir/type-layout';
import { scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import type { IntegerPredicate } from '../../../core/numeric/integer';
import { logicalOperands } from '../../../core/pattern/match';
import { why, type Reason } from '../../reason';
import type { Fact } from './knowledge';
import { isNotNegative, partsOfAddress } from './linear';

/** A fact that holds in all that `block` dominates. */
export interface BlockFact {
  readonly block: BasicBlock;
  readonly fact: Fact;
}

/** The comparisons that are settled by `condition` having this outcome. */
export function factsOfCondition(condition: Value, holds: boolean, origin: Reason): Fact[] {
  const facts: Fact[] = [];
  const seen = new Set([condition]);
  const pending = [condition];
  for (let part = pending.pop(); part; part = pending.pop()) {
    const comparison = is(part, 'icmp') ? comparisonOf(part, holds) : undefined;
    if (comparison) facts.push({ ...comparison, origin });
    const sides = logicalOperands(part, holds ? 'and' : 'or') ?? [];
    for (const side of sides.toReversed()) {
      if (!seen.has(side)) pending.push(side);
      seen.add(side);
    }
  }
  return facts;
}

export function factsOfEdges(from: BasicBlock): BlockFact[] {
  const { terminator } = from;
  const tree = dominatorTree(from.fn);
  const onEdge = (block: BasicBlock, facts: (origin: Reason) => Fact[]): BlockFact[] => {
    if (!tree.edgeDominates(from, block, block)) return [];
    return facts(why`${from} went to ${block}`).map((fact) => ({ block, fact }));
  };
  if (is(terminator, 'switch')) {
    const left = terminator.condition;
    return terminator.cases.flatMap(({ value: right, block }) =>
      onEdge(block, (origin) => [{ predicate: 'eq', left, right, origin }]),
    );
  }
  if (!isConditional(terminator)) return [];
  return from.successors.flatMap((block, edge) =>
    onEdge(block, (origin) => factsOfCondition(terminator.condition, edge === 0, origin)),
  );
}

/** What must hold for `inst` to be free of undefined behaviour. */
export function requirementOf(inst: Instruction): Fact | undefined {
  if (inst.opcode === 'load' || inst.opcode === 'store') return boundOfIndex(inst);
  if (!is(inst, 'call') || inst.intrinsic !== 'llvm.assume') return undefined;
  const comparison = is(inst.operand(0), 'icmp') ? comparisonOf(inst.operand(0)) : undefined;
  return comparison && { ...comparison, origin: why`it is assumed` };
}

/** An access to `array[i]` lies within the array. */
function boundOfIndex(access: Load | Store): Fact | undefined {
  const { fn, pointer } = access;
  const { layout } = fn.module;
  const type = access.opcode === 'load' ? access.type : access.value.type;
  const address = is(pointer, 'getelementptr') && !access.has(Flag.volatile) && asAddress(pointer);
  const parts = address && partsOfAddress(layout, address);
  if (!parts || !(parts.flags & Flag.nuw) || parts.indices.size !== 1 || isScalable(type))
    return undefined;
  const [[index, stride]] = parts.indices;
  const nullIsUnknown = isNullPointerValid(pointer.type, fn);
  const size = sizeOfWhole(parts.base, { fn, choice: 'exact', nullIsUnknown });
  if (size === undefined || parts.constant < 0n || scalarWidth(index.type) !== parts.width)
    return undefined;
  const room = size - parts.constant - storeSize(layout, type);
  if (room < 0n) return undefined;
  const origin = why`${access} stays within ${parts.base}`;
  return { predicate: 'ule', left: index, right: integerOfType(index.type, room / stride), origin };
}

/** How the result of each compares with its operands. */
export const EXTREMA: Partial<Record<string, IntegerPredicate>> = {
  umin: 'ule',
  umax: 'uge',
  smin: 'sle',
  smax: 'sge',
};

/** How the result of an intrinsic relates to its operands. */
export function factsOfIntrinsic(call: CallLike): Fact[] {
  const name = operatorOf(call);
  const origin = why`it is the result of ${name}`;
  const relate = (predicate: IntegerPredicate, others: readonly Value[]): Fact[] =>
    others.map((right) => ({ predicate, left: call, right, origin }));
  const { args } = call;
  if (name === 'abs') {
    const bound = relate('sge', args.slice(0, 1));
    return args[1] === TRUE ? [{ ...isNotNegative(call), origin }, ...bound] : bound;
  }
  const predicate = EXTREMA[name] ?? (name === 'uadd.sat' ? 'uge' : name === 'usub.sat' && 'ule');
  // A fact about poison says nothing, and must not link two values that are not poison.
  if (!predicate || !isNeverPoison(call)) return [];
  return relate(predicate, name === 'usub.sat' ? args.slice(0, 1) : args);
}
