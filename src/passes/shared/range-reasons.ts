/** Puts what lazy value info knows into words, with the test that it rests on. */
import { describeState, type LatticeValue } from '../../core/analysis/lattice/value';
import { evidenceFor, type Evidence } from '../../core/analysis/lazy-values/evidence';
import type { Instruction } from '../../core/ir/instruction';
import { isConstant, type Value } from '../../core/ir/values';
import type { PassContext } from '../pass';
import { why, type Reason } from '../reason';

/** "%x is from 0 to 9 (%entry branches to %small on %c)" */
function knownValue(
  value: Value,
  known: LatticeValue,
  at: Instruction,
  cx: PassContext<unknown>,
): Reason {
  if (cx.isQuiet) return why``;
  return why`${value} is ${describeState(known, (constant) => why`${constant}`)}${testBehind(value, at, cx)}`;
}

/** The same for each of the values that is no constant. */
export function knownValues(
  values: readonly Value[],
  states: readonly LatticeValue[],
  at: Instruction,
  cx: PassContext<unknown>,
): Reason {
  const parts = values.flatMap((value, index) =>
    isConstant(value) ? [] : [knownValue(value, states[index], at, cx)],
  );
  if (parts.length === 0) return why`its operands are constants`;
  return parts.reduce((first, second) => why`${first} and ${second}`);
}

/** The nearest test that narrows the value, in brackets, or nothing. */
export function testBehind(value: Value, at: Instruction, cx: PassContext<unknown>): Reason {
  const evidence = cx.isQuiet ? undefined : evidenceFor(value, at).at(0);
  return evidence ? why` (${describeTest(evidence)})` : why``;
}

function describeTest({ test, target }: Evidence): Reason {
  if (!target) return why`${test.operand(0)} is assumed`;
  return why`${test.block} went to ${target} on ${test.operand(0)}`;
}
