/** Intrinsics that check for what cannot happen, and arguments that cannot be null. */

import { Builder } from '../../../core/ir/builder';
import {
  constantAggregate,
  integerOfType,
  nullValue,
  poison,
  TRUE,
} from '../../../core/ir/constants';
import { setOperand } from '../../../core/ir/edit';
import { argumentAttribute, bundleTagAt } from '../../../core/ir/effects';
import { Flag } from '../../../core/ir/flags';
import type { CallLike } from '../../../core/ir/instruction';
import { operatorOf } from '../../../core/ir/operation';
import { isConstant, type Value } from '../../../core/ir/values';
import { signedMin } from '../../../core/numeric/integer';
import { checkedOperation, type CheckedOperation } from '../../../core/numeric/integer-intrinsics';
import { declareIntrinsic } from '../../../core/syntax/intrinsic-declarations';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { addArgumentAttributes } from '../../../core/transform/memory-calls';
import { why } from '../../reason';
import { testBehind } from '../../shared/range-reasons';
import { addNoWrapFlags, neverOverflows } from './arithmetic';
import { mayStandFor } from '../../shared/equal-pointers';
import { haveSameSign, operandsOf, rebuild, replaceBy, type Context } from './context';

export function simplifyCall(call: CallLike, cx: Context): void {
  const name = operatorOf(call);
  switch (name) {
    case 'abs':
      return simplifyAbsolute(call, cx);
    case 'scmp':
    case 'ucmp':
      return simplifyThreeWay(call, name === 'scmp', cx);
    case 'smin':
    case 'smax':
    case 'umin':
    case 'umax':
      return simplifyExtremum(call, name, cx);
    default: {
      const checked = checkedOperation(name.replace(/(?<=add|sub)\.sat$/, '.with.overflow'));
      if (checked) return dropOverflowCheck(call, checked, cx);
      foldDeoptimizationState(call, cx);
      markNonNull(call, cx);
    }
  }
}

function simplifyAbsolute(call: CallLike, cx: Context): void {
  const [value, isLeastPoison] = call.args;
  const known = operandsOf(call, 1, cx, isLeastPoison === TRUE ? 0 : -1);
  const [range] = known.ranges;
  const least = signedMin(range.width);
  // The least value is its own absolute value.
  if (range.isEmpty || range.bounds('unsigned')[1] <= least)
    return replaceBy(call, value, known, cx);
  if (range.bounds('signed')[1] <= 0n) {
    const flags = isLeastPoison === TRUE ? Flag.nsw : 0;
    const reason = why`${call} is the negation of ${value}, because ${known.because()}`;
    const negation = cx.rewrite(reason, () => {
      const result = new Builder(call).negate(value, call.name, flags);
      replaceAndErase(call, result);
      return result;
    });
    addNoWrapFlags(negation, cx);
  } else if (isLeastPoison !== TRUE && !range.has(least)) {
    const reason = why`${call} need not allow for the least integer, because ${known.because()}`;
    cx.rewrite(reason, () => setOperand(call, 1, TRUE));
  }
}

function simplifyThreeWay(call: CallLike, isSigned: boolean, cx: Context): void {
  const known = operandsOf(call, 2, cx);
  const [a, b] = known.ranges;
  const answer = (result: number): void =>
    replaceBy(call, integerOfType(call.type, result), known, cx);
  if (a.compare(isSigned ? 'sgt' : 'ugt', b)) answer(1);
  else if (a.compare(isSigned ? 'slt' : 'ult', b)) answer(-1);
  else if (a.compare('eq', b)) answer(0);
}

function simplifyExtremum(call: CallLike, name: `${'s' | 'u'}${'min' | 'max'}`, cx: Context): void {
  const known = operandsOf(call, 2, cx);
  const [a, b] = known.ranges;
  const { args, type } = call;
  const winsOrTies = name.endsWith('max') ? 'ge' : 'le';
  const predicate = `${name.startsWith('s') ? 's' : 'u'}${winsOrTies}` as const;
  if (a.compare(predicate, b)) return replaceBy(call, args[0], known, cx);
  if (b.compare(predicate, a)) return replaceBy(call, args[1], known, cx);
  if (name.startsWith('u') || !haveSameSign(known.ranges)) return;
  const unsigned = name === 'smin' ? 'llvm.umin' : 'llvm.umax';
  rebuild(
    call,
    why`${call} now calls ${unsigned}, because ${known.because()}`,
    (builder) => builder.call(declareIntrinsic(call.fn.module, unsigned, [type]), args),
    cx,
  );
}

/** For `sadd.with.overflow`, `usub.sat` and their kin. */
function dropOverflowCheck(call: CallLike, checked: CheckedOperation, cx: Context): void {
  const { operation, signedness } = checked;
  const known = operandsOf(call, 2, cx);
  if (!neverOverflows(operation, known.ranges, signedness)) {
    return cx.missed(why`${call} still checks for overflow: ${known.because()}`);
  }
  const { type, args, name } = call;
  const reason = why`${call} is a plain ${operation}: ${known.because()}, so it cannot overflow`;
  const result = cx.rewrite(reason, (): Value => {
    const builder = new Builder(call);
    const flag = signedness === 'signed' ? Flag.nsw : Flag.nuw;
    const plain = builder.binary(operation, args[0], args[1], name, flag);
    if (type.kind !== 'struct') {
      replaceAndErase(call, plain);
    } else {
      const pair = constantAggregate(type, [poison(plain.type), nullValue(type.fields[1])]);
      replaceAndErase(call, builder.insertValue(pair, plain, [0]));
    }
    return plain;
  });
  addNoWrapFlags(result, cx);
}

/** A constant in a `"deopt"` bundle keeps no register alive. */
function foldDeoptimizationState(call: CallLike, cx: Context): void {
  for (let index = call.argumentCount; index < call.operandCount - 1; index++) {
    const value = call.operand(index);
    if (bundleTagAt(call, index) !== 'deopt' || isConstant(value)) continue;
    const constant = value.type.kind !== 'vector' && cx.values.constantAt(value, call);
    if (!constant || !mayStandFor(constant, value, cx)) continue;
    cx.rewrite(why`${value} is ${constant} when ${call} runs${testBehind(value, call, cx)}`, () =>
      setOperand(call, index, constant),
    );
  }
}

function markNonNull(call: CallLike, cx: Context): void {
  for (const [index, value] of call.args.entries()) {
    if (value.type.kind !== 'pointer' || isConstant(value)) continue;
    if (argumentAttribute(call, index, 'nonnull')) continue;
    const test = { predicate: 'eq', value, bound: nullValue(value.type) } as const;
    if (cx.values.outcomeOnArrival(test, call) !== false) continue;
    cx.rewrite(
      why`Marked ${value} nonnull in ${call}: it cannot be null there${testBehind(value, call, cx)}`,
      () => addArgumentAttributes(call, index, { name: 'nonnull' }),
    );
  }
}
