/**
 * Removes the cases that the condition's known bits rule out, and the default if no value is left.
 *
 *   %x = and i8 %y, 1
 *   switch i8 %x, label %d [ i8 0, label %a  i8 1, label %b  i8 2, label %c ]   ; %c, %d are dead
 */
import { isDeadEnd } from '../../../../core/analysis/block-shape';
import { knownBits } from '../../../../core/analysis/values/known-bits';
import { queryAt } from '../../../../core/analysis/values/query';
import { signBitCount } from '../../../../core/analysis/values/sign-bits';
import { isUndefOrPoison, type ConstantInt } from '../../../../core/ir/constants';
import { createUnreachable } from '../../../../core/ir/create';
import { is, type Switch } from '../../../../core/ir/instruction';
import type { Value } from '../../../../core/ir/values';
import { countOnes, fitsSigned } from '../../../../core/numeric/integer';
import { spendFuel } from '../../../../core/support/fuel';
import { setWeights, weightsOf } from '../../../../core/transform/branch-weights';
import { removePredecessor } from '../../../../core/transform/phis';
import { addBlock, setSuccessor } from '../../../../core/transform/terminators';
import { why } from '../../../reason';
import { fitsRegister } from '../costs';
import type { Context } from '../options';
import { appendCase, removeCases } from '../../../../core/transform/switch-cases';

const MAX_LISTED_VALUES = 4;

export function removeDeadCases(inst: Switch, cx: Context): boolean {
  const { block, condition, defaultBlock, cases } = inst;
  const query = queryAt(inst);
  const known = knownBits(condition, query);
  const significant = known.width - signBitCount(condition, query) + 1;
  const listed = possibleValues(condition);
  const isPossible = (value: ConstantInt): boolean =>
    known.admits(value.value) &&
    fitsSigned(value.signed, significant) &&
    (listed?.has(value) ?? true);
  const values = cases.map(({ value }) => value);
  const dead = values.filter((value) => !isPossible(value));
  if (dead.length > 0) {
    cx.rewrite(
      why`${condition} can never be ${dead}, so the switch in ${block} need not test for that`,
      () => {
        removeCases(inst, dead);
      },
    );
    return true;
  }
  if (isDeadEnd(defaultBlock)) return false;

  const freeBits = known.width - countOnes(known.zero | known.one);
  const uncovered = 2 ** freeBits - cases.length;
  if (uncovered === 0 || listed?.size === cases.length) {
    cx.rewrite(
      why`The cases in ${block} cover every value of ${condition}, so the default is never taken`,
      () => {
        removePredecessor(defaultBlock, block);
        retireDefault(inst);
      },
    );
    return true;
  }
  if (uncovered !== 1 || freeBits < 2 || !fitsRegister(block.fn.module, known.width)) return false;
  // Each bit is set in an even number of all the possible values, so they cancel out.
  const missing = values.reduce((bits, { value }) => bits ^ value, 0n);
  cx.rewrite(why`Only ${missing} reaches the default in ${block}, so it became a case`, () => {
    const weights = weightsOf(inst);
    appendCase(inst, missing, defaultBlock);
    retireDefault(inst);
    if (weights) setWeights(inst, [0n, ...weights.slice(1), weights[0]]);
  });
  return true;
}

function retireDefault(inst: Switch): void {
  const { block, fn, defaultBlock } = inst;
  setSuccessor(
    inst,
    0,
    addBlock(`${block.name}.unreachabledefault`, fn, defaultBlock, createUnreachable()),
  );
}

/** The few constants that a web of phis and selects chooses from. To switch on undef is undefined
 * behaviour, so that does not count. */
function possibleValues(root: Value): Set<Value> | undefined {
  const constants = new Set<Value>();
  const web = new Set([root]);
  for (const value of web) {
    spendFuel();
    if (value.kind === 'int') constants.add(value);
    else if (is(value, 'select')) web.add(value.trueValue).add(value.falseValue);
    else if (is(value, 'phi')) for (const operand of value.operands) web.add(operand);
    else if (!isUndefOrPoison(value)) return undefined;
    if (constants.size > MAX_LISTED_VALUES) return undefined;
  }
  return constants;
}
