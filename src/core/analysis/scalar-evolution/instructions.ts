/** The expression that an instruction computes, in terms of those of its operands. */
import { addressSteps, fieldOffsetOf, strideOf } from '../../ir/address';
import { argumentAttribute } from '../../ir/effects';
import { Flag, NO_WRAP } from '../../ir/flags';
import { is, isCallLike, type CallLike, type GetElementPtr } from '../../ir/instruction';
import { operationOf, type Operation } from '../../ir/operation';
import { isScalable } from '../../ir/type-layout';
import type { Value } from '../../ir/values';
import { allOnes, bitLength, countTrailingZeros, signedMin } from '../../numeric/integer';
import { poisonIsUndefinedBehaviour } from '../poison';
import { knownBits } from '../values/known-bits';
import { queryAnywhere } from '../values/query';
import { checkedArithmetic, isGuardedByOverflowBit } from './checked-arithmetic';
import type { Expression } from './expressions';
import { EXTREMA } from './extrema';
import type { ScalarEvolution } from './index';
import { buildRemainder } from './products';
import { expressionOfSelect } from './selects';

// prettier-ignore
const MODELLED = new Set([
  'add', 'sub', 'mul', 'udiv', 'urem', 'sdiv', 'srem', 'shl', 'lshr', 'ashr', 'and', 'or', 'xor',
  'trunc', 'zext', 'sext', 'ptrtoint', 'bitcast', 'getelementptr', 'select',
]);

/** The values whose expressions that of `value` is built from. */
export function modelledOperands(value: Value): readonly Value[] {
  const operation = operationOf(value);
  if (operation && MODELLED.has(operation.opcode)) return operation.operands;
  return (
    checkedArithmetic(value, 0)?.call.args ??
    (is(value, 'call') && value.intrinsic ? value.args : [])
  );
}

/**
 * One expression stands for all the instructions that compute it. So the flags of one may go on the
 * expression only if it runs whenever its operands have their values, and must not be poison.
 */
function trustedFlags(se: ScalarEvolution, value: Value, flags: number): number {
  if (flags === 0 || value.kind !== 'instruction' || !poisonIsUndefinedBehaviour(value)) return 0;
  return se.isSureToRun(
    value,
    value.operands.map((operand) => se.of(operand)),
  )
    ? flags
    : 0;
}

export function expressionOfOperation(se: ScalarEvolution, value: Value): Expression | undefined {
  if (isCallLike(value)) return expressionOfCall(se, value);
  const checked = checkedArithmetic(value, 0);
  if (checked) {
    const isExact =
      checked.operation !== 'mul' && isGuardedByOverflowBit(checked.call, se.dominators);
    const flags = isExact ? trustedFlags(se, checked.call, checked.flag) : 0;
    const [a, b] = checked.call.args.map((argument) => se.of(argument));
    return checked.operation === 'sub'
      ? se.minus(a, b, flags)
      : se[checked.operation]([a, b], flags);
  }
  const operation = operationOf(value);
  if (!operation || !MODELLED.has(operation.opcode)) return undefined;
  const [first] = operation.operands;
  const width = se.widthOf(value);
  switch (operation.opcode) {
    case 'trunc':
    case 'zext':
      return se.resize('unsigned', se.of(first), width);
    case 'sext':
      return signExtended(se, first, width);
    case 'bitcast':
      return first.type === value.type ? se.of(first) : undefined;
    case 'ptrtoint': {
      const address = se.asInteger(se.of(first));
      return address && se.resize('unsigned', address, width);
    }
    case 'getelementptr':
      return expressionOfAddress(se, value, operation);
    case 'select':
      return expressionOfSelect(se, operation.operands);
    default:
      return expressionOfArithmetic(se, value, operation) ?? expressionOfBits(se, operation, width);
  }
}

/** `sext (a - b)` with `nsw` is `sext a - sext b`. As a sum with a negation it would lose the flag. */
function signExtended(se: ScalarEvolution, value: Value, width: number): Expression {
  if (!is(value, 'sub') || !value.has(Flag.nsw)) return se.resize('signed', se.of(value), width);
  const [a, b] = value.operands.map((operand) => se.resize('signed', se.of(operand), width));
  return se.minus(a, b, Flag.nsw);
}

function expressionOfArithmetic(
  se: ScalarEvolution,
  value: Value,
  { opcode, operands, flags }: Operation,
): Expression | undefined {
  const [a, b] = operands.map((operand) => se.of(operand));
  const promised = (given = flags & NO_WRAP): number => trustedFlags(se, value, given);
  const hasNoSigns = (): boolean => se.isNonNegative(a) && se.isNonNegative(b);
  switch (opcode) {
    case 'add':
    case 'mul':
      return se[opcode]([b, a], promised());
    case 'or':
      return flags & Flag.disjoint ? se.add([b, a], promised(NO_WRAP)) : undefined;
    case 'sub':
      return se.minus(a, b, promised());
    case 'udiv':
    case 'sdiv':
      return opcode === 'udiv' || hasNoSigns() ? se.udiv(a, b) : undefined;
    case 'urem':
    case 'srem':
      return opcode === 'urem' || hasNoSigns() ? buildRemainder(se, a, b) : undefined;
    case 'shl': {
      const [, amount] = operands;
      if (amount.kind !== 'int' || amount.value >= a.width) return undefined;
      // A shift into the sign bit multiplies by a negative number, which `nsw` did not speak of.
      const isPlain = amount.value < a.width - 1 || flags & Flag.nuw;
      const kept = promised(flags & (isPlain ? NO_WRAP : Flag.nuw));
      return se.mul([se.constant(1n << amount.value, a.width), a], kept);
    }
    default:
      return undefined;
  }
}

function expressionOfBits(
  se: ScalarEvolution,
  { opcode, operands: [left, right] }: Operation,
  width: number,
): Expression | undefined {
  const a = se.of(left);
  const constant = right.kind === 'int' ? right.value : undefined;
  if (opcode === 'xor' && constant === allOnes(width)) return se.not(a);
  if (opcode === 'xor' && (width === 1 || constant === signedMin(width)))
    return se.add([a, se.of(right)]);
  if (width === 1 && (opcode === 'and' || opcode === 'or')) {
    return se.extremum(opcode === 'and' ? 'umin' : 'umax', [a, se.of(right)]);
  }
  if (constant === undefined) return undefined;
  if (opcode === 'and') return masked(se, left, constant);
  if (opcode === 'xor') {
    const flipsAll =
      a.kind === 'zext' && constant === allOnes(a.operands[0].width) && is(left, 'and');
    return flipsAll ? se.resize('unsigned', se.not(a.operands[0]), width) : undefined;
  }
  if (constant >= width) return undefined;
  if (opcode === 'lshr') return se.udiv(a, se.constant(1n << constant, width));
  return opcode === 'ashr' ? shiftedBack(se, left, constant) : undefined;
}

/** A mask of adjacent bits divides, truncates and multiplies again. */
function masked(se: ScalarEvolution, value: Value, mask: bigint): Expression | undefined {
  const whole = se.of(value);
  const { width } = whole;
  if (mask === 0n) return se.constant(0n, width);
  const [low, high] = [countTrailingZeros(mask, width), bitLength(mask)];
  const gaps = allOnes(high) & ~allOnes(low) & ~mask;
  if (gaps !== 0n && gaps & knownBits(value, queryAnywhere(se.layout)).possibleOnes)
    return undefined;

  const scale = whole.kind === 'mul' ? (whole.operands[0].constant ?? 1n) : 1n;
  const shared = Math.min(low, countTrailingZeros(scale, width));
  const unit = (bits: number): Expression => se.constant(1n << BigInt(bits), width);
  const reduced =
    shared === 0
      ? whole
      : se.mul(whole.operands.with(0, se.constant(scale >> BigInt(shared), width)));
  const field = se.resize('unsigned', se.udiv(reduced, unit(low - shared)), high - low);
  return se.mul([unit(low), se.resize('unsigned', field, width)]);
}

/** `(x << 32) >>s 32` sign-extends the low half of x. A constant may be added in between. */
function shiftedBack(se: ScalarEvolution, value: Value, amount: bigint): Expression | undefined {
  if (amount === 0n) return se.of(value);
  const offset = is(value, 'add') && value.right.kind === 'int' ? value.right.value : undefined;
  const shift = is(value, 'add') && offset !== undefined ? value.left : value;
  const width = se.widthOf(value);
  if (!is(shift, 'shl') || shift.right.kind !== 'int') return undefined;
  if (shift.right.value < amount || shift.right.value >= width) return undefined;
  const narrow = width - Number(amount);
  const scale = se.constant(1n << (shift.right.value - amount), narrow);
  const scaled = se.mul([scale, se.resize('unsigned', se.of(shift.left), narrow)]);
  return se.resize(
    'signed',
    se.add([se.constant((offset ?? 0n) >> amount, narrow), scaled]),
    width,
  );
}

function expressionOfCall(se: ScalarEvolution, call: CallLike): Expression | undefined {
  const returned = call.args.find((_, at) => argumentAttribute(call, at, 'returned'));
  if (returned?.type === call.type) return se.of(returned);
  const operands = (): Expression[] => call.args.map((argument) => se.of(argument));
  const kind = EXTREMA.find((each) => call.intrinsic === `llvm.${each}`);
  if (kind) return se.extremum(kind, operands());
  switch (call.intrinsic) {
    case 'llvm.abs':
      return se.extremum('smax', [operands()[0], se.negate(operands()[0])]);
    case 'llvm.usub.sat':
      return se.minus(operands()[0], se.extremum('umin', operands()), Flag.nuw);
    case 'llvm.uadd.sat': {
      const [a, b] = operands();
      return se.add([se.extremum('umin', [a, se.not(b)]), b], Flag.nuw);
    }
    default:
      return undefined;
  }
}

function expressionOfAddress(
  se: ScalarEvolution,
  value: Value,
  { operands: [base, ...indices], details: { elementType }, flags }: Operation,
): Expression | undefined {
  if (!elementType || isScalable(elementType)) return undefined;
  const address = { pointer: base, indices, details: { elementType } };
  const given = indices.map((index) => se.of(index));
  return addressWith(se, address, given, trustedFlags(se, value, flags & (Flag.nusw | Flag.nuw)));
}

/** The address that `address` would compute from these indices in place of its own. */
export function addressWith(
  se: ScalarEvolution,
  address: Pick<GetElementPtr, 'pointer' | 'indices' | 'details'>,
  indices: readonly Expression[],
  addressFlags = 0,
): Expression {
  const base = se.of(address.pointer);
  const { width } = base;
  const flags = (addressFlags & Flag.nusw ? Flag.nsw : 0) | (addressFlags & Flag.nuw);
  const steps = addressSteps(address.details.elementType, address.indices) ?? [];
  const offsets = steps.map((step, at) => {
    const field = fieldOffsetOf(se.layout, step);
    if (field !== undefined) return se.constant(field, width);
    const stride = se.constant(strideOf(se.layout, step), width);
    return se.mul([stride, se.resize('signed', indices[at], width)], flags);
  });
  if (offsets.length === 0) return base;
  const offset = se.add(offsets, flags);
  const goesUp = flags & Flag.nuw || (flags & Flag.nsw && se.isNonNegative(offset));
  return se.add([base, offset], goesUp ? Flag.nuw : 0);
}
