/**
 * A select on one bit, between values that differ in one bit, only moves that bit.
 *
 *   (x & 4) == 0 ? y : y | 1    =>    y | ((x & 4) >>u 2)
 */
import { bitTestOf } from '../../../core/analysis/values/bit-test';
import { knownBits } from '../../../core/analysis/values/known-bits';
import type { Builder } from '../../../core/ir/builder';
import { integerOfType, integerValue } from '../../../core/ir/constants';
import { Flag } from '../../../core/ir/flags';
import { is, isBinary, type Select } from '../../../core/ir/instruction';
import { isEqualityPredicate } from '../../../core/ir/predicates';
import { haveSameShape, scalarType, scalarWidth, type Type } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { bitLength, computeInteger, isPowerOfTwo } from '../../../core/numeric/integer';
import { uniformInteger } from '../../../core/pattern/match';
import { why } from '../../reason';
import { combine, rules } from '../combine';
import type { Combiner } from '../combiner';

interface TestedBit {
  readonly source: Value;
  readonly mask: bigint;
  /** Whether `source` may have other bits set. */
  readonly needsMask: boolean;
  readonly ifClear: Value;
  readonly ifSet: Value;
}

function testedBit(
  { condition, trueValue, falseValue }: Select,
  cx: Combiner,
): TestedBit | undefined {
  const test = bitTestOf(condition);
  if (test?.expected !== 0n) return undefined;
  const [ifClear, ifSet] = test.isEqual ? [trueValue, falseValue] : [falseValue, trueValue];
  let { subject: source, mask } = test;
  let needsMask = true;
  if (is(condition, 'trunc')) needsMask = !condition.has(Flag.nuw);
  else if (is(condition, 'icmp') && isEqualityPredicate(condition.details.predicate)) {
    if (source === condition.left || !is(condition.left, 'and')) return undefined;
    [source, needsMask] = [condition.left, false];
  } else mask &= knownBits(source, cx.query).possibleOnes;
  return isPowerOfTwo(mask) ? { source, mask, needsMask, ifClear, ifSet } : undefined;
}

function isolated(builder: Builder, { source, mask, needsMask }: TestedBit): Value {
  return needsMask ? builder.binary('and', source, integerOfType(source.type, mask)) : source;
}

/** The instructions that it takes to turn the tested bit into `target`, or into zero if `inverts`. */
function costOfMove(bit: TestedBit, target: bigint, type: Type, inverts: boolean): number {
  return [bit.needsMask, bit.mask !== target, bit.source.type !== type, inverts].filter(Boolean)
    .length;
}

function moved(
  builder: Builder,
  bit: TestedBit,
  target: bigint,
  type: Type,
  inverts: boolean,
): Value {
  const distance = bitLength(target) - bitLength(bit.mask);
  let value = isolated(builder, bit);
  if (distance < 0) value = builder.binary('lshr', value, integerOfType(value.type, -distance));
  value = builder.resize('zext', value, type);
  if (distance > 0) value = builder.binary('shl', value, integerOfType(type, distance));
  return inverts ? builder.binary('xor', value, integerOfType(type, target)) : value;
}

type Maker = (builder: Builder) => Value;

function betweenConstants({ type, condition }: Select, bit: TestedBit): Maker | undefined {
  const [clear, set] = [integerValue(bit.ifClear), integerValue(bit.ifSet)];
  if (clear === undefined || set === undefined) return undefined;
  if (clear === 0n || set === 0n) {
    const [target, inverts] = [clear | set, set === 0n];
    const saved = condition.hasOneUse ? 2 : 1;
    if (!isPowerOfTwo(target) || costOfMove(bit, target, type, inverts) > saved) return undefined;
    return (builder) => moved(builder, bit, target, type, inverts);
  }
  if (bit.source.type !== type || (bit.needsMask && !condition.hasOneUse)) return undefined;
  const opcode = (['or', 'xor', 'add', 'sub'] as const).find(
    (each) => computeInteger(each, clear, bit.mask, scalarWidth(type)) === set,
  );
  return opcode && ((builder) => builder.binary(opcode, bit.ifClear, isolated(builder, bit)));
}

const UNCHANGED_BY_ZERO = ['add', 'sub', 'or', 'xor', 'shl', 'lshr', 'ashr'];

function betweenOperations({ type, condition }: Select, bit: TestedBit): Maker | undefined {
  for (const inverts of [false, true]) {
    const [changed, plain] = inverts ? [bit.ifClear, bit.ifSet] : [bit.ifSet, bit.ifClear];
    if (!isBinary(changed) || changed.left !== plain) continue;
    const target = uniformInteger(changed.right) ?? 0n;
    if (!isPowerOfTwo(target) || !UNCHANGED_BY_ZERO.includes(changed.opcode)) continue;
    const saved = Number(condition.hasOneUse) + Number(changed.hasOneUse);
    if (costOfMove(bit, target, type, inverts) > saved) continue;
    return (builder) =>
      builder.binary(
        changed.opcode,
        plain,
        moved(builder, bit, target, type, inverts),
        '',
        changed.flags,
      );
  }
  return undefined;
}

export const MOVE_TESTED_BIT = combine(['select'], (inst, cx) => {
  const { type, condition } = inst;
  if (scalarType(type).kind !== 'integer' || !haveSameShape(type, condition.type)) return false;
  const bit = testedBit(inst, cx);
  const make = bit && (betweenConstants(inst, bit) ?? betweenOperations(inst, bit));
  return make && cx.replace(inst, why`${inst} only moves the bit that ${condition} tests`, make);
});

export const MASK_TESTS = rules(`
  // Both tests ask whether any of some bits is set.
  {{x & y} == 0} ? {x & 1} : 1 = zext((x & (y | 1)) != 0)
  {{x & y} == 0} ? {{x >>u K} & 1} : 1 = zext((x & (y | (1 << K))) != 0)
    if K <u width(x) and K is never poison

  // The shift loses all the bits that are not tested.
  ((x & C) == 0) ?[commuted] 0 : t@(x << D) = unflagged(t)    if C == (-1 >>u D) and D <u width(x)

  // The two shifts agree where x is not negative.
  (x <s C) ?[commuted] t@(x >>s y) : u@(x >>u y) = x >>s[exact?] y    if C >=s 0

  (x >s K) ? u@(x >>u y) : t@(x >>s y) = x >>s[exact?] y    if K >=s -1
  (x <s K) ? t@(x >>s y) : u@(x >>u y) = x >>s[exact?] y    if K >=s 0
  (x <u 2) ?[commuted] -x : -1 = sext(x != 0)`);

export const SET_OR_CLEAR_BITS = rules(`
  c ? t@(x & C) : {x | D} = t | (c ? 0 : D)    if C == ~D
  c ? {x | D} : t@(x & C) = t | (c ? D : 0)    if C == ~D`);
