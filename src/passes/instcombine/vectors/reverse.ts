/** `llvm.vector.reverse`, which does for a vector of any length what a shuffle does for a fixed one. */
import { isSafeToSpeculate } from '../../../core/analysis/speculation';
import { operatorsWith } from '../../../core/facts/intrinsics';
import { constantAggregate, isAllOnes, membersOf } from '../../../core/ir/constants';
import { is, isBinary, isCallLike, type Instruction } from '../../../core/ir/instruction';
import { isConstant, type Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { combine, needing, type Combines } from '../combine';
import type { Combiner } from '../combiner';
import { isOnlyUser } from '../shared/into-select';
import { applyLike, callIntrinsic, permute } from './build';
import { BINARY_OPCODES, inputsOf } from './lane-wise';
import { isSplat, laneCount, maskOf, unreversed } from './masks';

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
  return cx.replace(inst, why`Moved ${inst} above ${goes}, as it treats all lanes alike`, (b) => {
    const [result, length] = [applyLike(b, inst, inputs), laneCount(inst)];
    const isByShuffle = length > 0 && (isCallLike(inst) || is(inst, 'fneg'));
    return isByShuffle
      ? permute(
          b,
          result,
          maskOf(length, (lane) => length - 1 - lane),
        )
      : callIntrinsic(b, 'llvm.vector.reverse', inst.type, [result]);
  });
}

/** `llvm.experimental.vp.reverse` with no lane masked off. It reverses `length` lanes, and the rest are poison. */
function partialReversalOf(value: Value): { source: Value; length: Value } | undefined {
  if (!is(value, 'call') || value.intrinsic !== 'llvm.experimental.vp.reverse') return undefined;
  const [source, mask, length] = value.args;
  return isAllOnes(mask) ? { source, length } : undefined;
}

function sinkPartialReversal(inst: Instruction, cx: Combiner): boolean {
  const goes = inst.operands.find((input) => partialReversalOf(input) && isOnlyUser(inst, input));
  if (!goes || !is(goes, 'call') || !isSafeToSpeculate(inst)) return false;
  const [, mask, length] = goes.args;
  const inputs = inst.operands.map((input) => {
    const reversal = partialReversalOf(input);
    return reversal?.length === length ? reversal.source : isSplat(input) ? input : undefined;
  });
  if (!inputs.every((input) => input !== undefined)) return false;
  return cx.replace(inst, why`Moved ${inst} above ${goes}, as it treats all lanes alike`, (b) =>
    callIntrinsic(b, 'llvm.experimental.vp.reverse', inst.type, [
      applyLike(b, inst, inputs),
      mask,
      length,
    ]),
  );
}

const PARTLY_REVERSED_TWICE = combine(['experimental.vp.reverse'], (call, cx) => {
  const outer = partialReversalOf(call);
  const negation =
    outer && is(outer.source, 'fneg') && outer.source.hasOneUse ? outer.source : undefined;
  const inner = outer && partialReversalOf(negation?.operand(0) ?? outer.source);
  if (!inner || inner.length !== outer.length) return false;
  return cx.replace(call, why`${call} undoes the reversal of ${inner.source}`, (b) =>
    negation ? applyLike(b, negation, [inner.source]) : inner.source,
  );
});

export const BINARY_OF_REVERSALS = needing(
  ['call'],
  combine(
    BINARY_OPCODES,
    (inst, cx) =>
      inst.type.kind === 'vector' && (sinkReversal(inst, cx) || sinkPartialReversal(inst, cx)),
  ),
);

export const REVERSALS: Combines = [
  needing(['call'], combine(['icmp', 'fcmp', 'select', 'fneg'], sinkReversal)),
  combine(operatorsWith('laneWise'), sinkReversal),
  PARTLY_REVERSED_TWICE,
];
