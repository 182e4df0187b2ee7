/** Comparisons and switch cases whose outcome the ranges settle. */
import { isDeadEnd } from '../../../core/analysis/block-shape';
import { withOtherSignedness } from '../../../core/analysis/values/comparison';
import { integerOfType, type ConstantInt } from '../../../core/ir/constants';
import { createUnreachable } from '../../../core/ir/create';
import { setDetails, setFlags, setOperand } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import type { Compare, IntegerCompare, Switch } from '../../../core/ir/instruction';
import {
  inverseIntegerPredicate,
  isEqualityPredicate,
  isSignedPredicate,
} from '../../../core/ir/predicates';
import { scalarType } from '../../../core/ir/types';
import { isConstant } from '../../../core/ir/values';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { removePredecessor } from '../../../core/transform/phis';
import { removeCases, removeUnordered } from '../../../core/transform/switch-cases';
import { addBlock, setSuccessor } from '../../../core/transform/terminators';
import { why, type Reason } from '../../reason';
import { foldConstantTerminator } from '../../shared/constant-branches';
import { knownValues, testBehind } from '../../shared/range-reasons';
import { haveSameSign, operandsOf, type Context } from './context';

export function simplifyCompare(compare: Compare, cx: Context): void {
  const { left, right, details, operands } = compare;
  const outcome = cx.values.outcomeAt(details.predicate, left, right, compare);
  const states = operands.map((operand) => cx.values.alreadyKnownAt(operand, compare));
  const known = (): Reason => knownValues(operands, states, compare, cx);
  if (outcome !== undefined) {
    const isPlain = states.every(({ kind }) => kind !== 'overdefined');
    const cause = isPlain ? known() : why`it is so on every way into ${compare.block}`;
    return cx.rewrite(why`${compare} is always ${String(outcome)}, because ${cause}`, () =>
      replaceAndErase(compare, integerOfType(compare.type, outcome)),
    );
  }
  if (compare.opcode !== 'icmp' || scalarType(left.type).kind !== 'integer') return;
  if (!isConstant(left) && states.every(({ kind }) => kind === 'range')) {
    cx.missed(why`${compare} stays: ${known()}, which leaves both outcomes open`);
  }
  forgetSigns(compare, cx);
}

/** Where both signs are known, an unsigned comparison can stand for a signed one. */
function forgetSigns(compare: IntegerCompare, cx: Context): void {
  const { predicate } = compare.details;
  const isSigned = isSignedPredicate(predicate);
  if (isEqualityPredicate(predicate) || (!isSigned && compare.has(Flag.samesign))) return;
  const known = operandsOf(compare, 2, cx);
  const unsigned = isSigned ? withOtherSignedness(predicate) : predicate;
  if (haveSameSign(known.ranges)) {
    const change = isSigned ? why`${compare} is now ${unsigned} and` : why`Marked ${compare}`;
    cx.rewrite(why`${change} samesign, because ${known.because()}`, () => {
      setDetails(compare, { predicate: unsigned });
      setFlags(compare, compare.flags | Flag.samesign);
    });
  } else if (isSigned && known.ranges.every((range) => range.isNegative || range.isNonNegative)) {
    const opposite = inverseIntegerPredicate(unsigned);
    cx.rewrite(why`${compare} is now ${opposite}, because ${known.because()}`, () =>
      setDetails(compare, { predicate: opposite }),
    );
  }
}

export function simplifySwitch(inst: Switch, cx: Context): void {
  const { block, fn } = inst;
  const { version } = fn;
  const { dead, certain } = judgeCases(inst, cx);
  const { condition } = inst;
  const evidence = dead.length > 0 || certain ? testBehind(condition, inst, cx) : '';
  if (dead.length > 0) {
    cx.rewrite(
      why`Removed the cases for ${dead}, which ${condition} cannot be here${evidence}`,
      () => removeCases(inst, dead),
    );
  }
  if (certain) {
    cx.rewrite(why`${condition} is always ${certain} at the end of ${block}${evidence}`, () =>
      setOperand(inst, 0, certain),
    );
  } else closeDefault(inst, cx);
  if (fn.version !== version) foldConstantTerminator(block, { ...cx, keepsConditions: true });
}

/** The dead cases are in the order of their removal: a case that moves into a gap comes next. */
function judgeCases(inst: Switch, cx: Context): { dead: ConstantInt[]; certain?: ConstantInt } {
  const keys = inst.cases.map(({ value }) => value);
  const range = cx.values.rangeAtUse(inst.operandUses[0]);
  const dead: ConstantInt[] = [];
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index];
    const isTaken = range.has(key.value) && cx.values.outcomeAt('eq', inst.condition, key, inst);
    if (isTaken) return { dead, certain: key };
    if (isTaken === undefined) continue;
    dead.push(key);
    removeUnordered(keys, index--);
  }
  return { dead };
}

function closeDefault(inst: Switch, cx: Context): void {
  const { block, defaultBlock, keys } = inst;
  if (keys.length < 2 || isDeadEnd(defaultBlock)) return;
  const known = operandsOf(inst, 1, cx);
  if (known.ranges[0].size > keys.length) return;
  const reason = why`The default of ${block} is never taken: ${known.because()}, and each of those
    values has a case`;
  cx.rewrite(reason, () => {
    const trap = addBlock('default.unreachable', block.fn, defaultBlock, createUnreachable());
    removePredecessor(defaultBlock, block);
    setSuccessor(inst, 0, trap);
  });
}
