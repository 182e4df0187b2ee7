/** `llvm.vector.reverse`, which does for a vector of any length what a shuffle does for a fixed one. */
import { operatorsWith } from '../../../core/facts/intrinsics';
import { constantAggregate, membersOf } from '../../../core/ir/constants';
import { is, isBinary, isCallLike, type Instruction } from '../../../core/ir/instruction';
import { isConstant, type Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { combine, needing, type Combines } from '../combine';
import type { Combiner } from '../combiner';
import { isOnlyUser } from '../shared/into-select';
import { applyLike, callIntrinsic } from './build';
import { BINARY_OPCODES, inputsOf } from './lane-wise';
import { isSplat, unreversed } from './masks';

/** What gives this operand when it is reversed, if that costs nothing. */
function beforeReversal(input: Value, inst: Instruction): Value | undefined {
  if (input.type.kind !== 'vector' || isSplat(input)) return input;
  const lanes = isCallLike(inst) && isConstant(input) ? membersOf(input) : undefined;
  return lanes ? constantAggregate(input.type, lanes.toReversed()) : unreversed(input);
}

function sinkReversal(inst: Instruction, cx: Combiner): boolean {
  if (inst.type.kind !== 'vector') return false;
  const goes = inputsOf(inst).find(
    (input) => unreversed(input) && (isBinary(inst) ? isOnlyUser(inst, input) : input.hasOneUse),
  );
  if (!goes) return false;
  const inputs = inputsOf(inst).map((input) => beforeReversal(input, inst));
  if (!inputs.every((input) => input !== undefined)) return false;
  return cx.replace(inst, why`Moved ${inst} above ${goes}, as it treats all lanes alike`, (b) =>
    callIntrinsic(b, 'llvm.vector.reverse', inst.type, [applyLike(b, inst, inputs)]),
  );
}

export const BINARY_OF_REVERSALS = needing(['call'], combine(BINARY_OPCODES, sinkReversal));

const REVERSED_TWICE = combine(['vector.reverse'], (outer, cx) => {
  const between = outer.operand(0);
  const source = is(between, 'fneg') && between.hasOneUse && unreversed(between.operand(0));
  if (!source) return false;
  return cx.replace(outer, why`${outer} undoes the reversal of ${source}`, (b) =>
    applyLike(b, between, [source]),
  );
});

export const REVERSALS: Combines = [
  needing(['call'], combine(['icmp', 'fcmp', 'select'], sinkReversal)),
  combine(operatorsWith('laneWise'), sinkReversal),
  REVERSED_TWICE,
];
