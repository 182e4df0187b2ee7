/**
 * A flag such as `nsz` says that the sign of a zero does not matter. Neither does it if the only user
 * cannot tell: an `fcmp` takes -0.0 for 0.0. The rules for such a flag then apply without it.
 */
import { callsIntrinsic } from '../../../../core/facts/intrinsics';
import { integerValue } from '../../../../core/ir/constants';
import { argumentAttribute } from '../../../../core/ir/effects';
import { Flag } from '../../../../core/ir/flags';
import { isCallLike, type Instruction } from '../../../../core/ir/instruction';
import { applyTo, operatorOf, type Operator } from '../../../../core/ir/operation';
import type { Use } from '../../../../core/ir/use';
import { FloatClass } from '../../../../core/numeric/float-class';
import { applyRule } from '../../../../core/rules/apply';
import { why } from '../../../reason';
import { ruleReason } from '../../../shared/rule-reasons';
import { flatten, type Combines } from '../../combine';

/** They read no sign of a zero or of a NaN in their first operand. */
const BLIND: readonly Operator[] = ['fcmp', 'fptosi', 'fptoui', 'fabs', 'copysign'];

/** These may give a NaN of either sign. */
// prettier-ignore
const COMPUTING: readonly Operator[] = [
  'fadd', 'fsub', 'fmul', 'fdiv', 'frem', 'fptrunc', 'fpext', 'canonicalize', 'fma', 'fmuladd',
  'sqrt', 'pow', 'powi', 'fptoui.sat', 'fptosi.sat', 'is.fpclass', 'vp.is.fpclass',
];

function isBlind(user: Instruction, index: number): boolean {
  return BLIND.includes(operatorOf(user)) && (index === 0 || user.opcode === 'fcmp');
}

function ignoresSignOfZero(user: Instruction, { index }: Use): boolean {
  if (user.has(Flag.nsz) || isBlind(user, index)) return true;
  if (!operatorOf(user).endsWith('is.fpclass')) return false;
  const zeros = Number(integerValue(user.operand(1))) & FloatClass.zero;
  return zeros === 0 || zeros === FloatClass.zero;
}

function ignoresSignOfNan(user: Instruction, { index }: Use): boolean {
  if (user.has(Flag.nnan) || isBlind(user, index)) return true;
  if (COMPUTING.includes(operatorOf(user)) || callsIntrinsic(user, 'floatExtremum')) return true;
  const excluded = isCallLike(user)
    ? argumentAttribute(user, index, 'nofpclass')
    : user.opcode === 'ret' && user.fn.attributes.result.get('nofpclass');
  return !!excluded && (Number(excluded.numbers?.[0]) & FloatClass.nan) === FloatClass.nan;
}

/** `allowed` are those of `nsz` and `nnan` that the rules need for the sake of a sign alone. */
export function whereSignsAreUnseen(allowed: number, formulas: Combines): Combines {
  return () =>
    flatten(formulas).map((plain) => ({
      ...plain,
      apply(inst, cx) {
        if (plain.apply(inst, cx)) return true;
        const use = inst.hasOneUse ? inst.firstUse : undefined;
        const user = use?.user;
        if (!plain.rule || !use || user?.kind !== 'instruction') return false;
        const unseen =
          (ignoresSignOfZero(user, use) ? Flag.nsz : 0) |
          (ignoresSignOfNan(user, use) ? Flag.nnan : 0);
        const flags = inst.flags | (unseen & allowed);
        if (flags === inst.flags) return false;
        const operation = { ...applyTo(inst, inst.operands), flags };
        const application = applyRule(plain.rule(), inst, { operation, query: cx.query });
        if (!application) return false;
        const reason = why`${ruleReason(inst, plain.rule(), application)}: ${user} cannot see the signs that differ`;
        return cx.replace(inst, reason, (builder) => application.build(builder));
      },
    }));
}
