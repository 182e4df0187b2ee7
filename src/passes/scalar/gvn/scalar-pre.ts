/**
 * Partial redundancy elimination: what all predecessors but one have computed is computed in that
 * one too, and a phi takes the place of the original.
 *
 *   left:   %a = mul i32 %x, %y          left:   %a = mul i32 %x, %y
 *   right:                         =>    right:  %.pre = mul i32 %x, %y
 *   join:   %b = mul i32 %x, %y          join:   %b = phi i32 [ %a, %left ], [ %.pre, %right ]
 */
import type { Edge } from '../../../core/analysis/address-translation';
import { isSafeToSpeculate } from '../../../core/analysis/speculation';
import { copyInstruction, createPhi } from '../../../core/ir/create';
import { insert, setDebugLocation, setName } from '../../../core/ir/edit';
import { mayHaveSideEffects, mayReadMemory } from '../../../core/ir/effects';
import { is, isCompare, type Instruction } from '../../../core/ir/instruction';
import { isInstruction, type Value } from '../../../core/ir/values';
import { present } from '../../../core/support/invariant';
import { canSplitEdge, isCriticalEdge } from '../../../core/transform/critical-edges';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { keepCommonPromises, mayBeMerged } from '../../../core/transform/merge-instructions';
import { why } from '../../reason';
import { exitAtOrAbove, type State } from './state';
import { isUnlikeCall } from './value-table';

function isCandidate(inst: Instruction): boolean {
  // The code generator wants a comparison next to its branch, and an address next to its access.
  if (isCompare(inst) || is(inst, 'getelementptr')) return false;
  if (is(inst, 'alloca') || is(inst, 'phi') || inst.isTerminator) return false;
  if (inst.type.kind === 'void' || inst.type.kind === 'token' || !mayBeMerged(inst)) return false;
  if (is(inst, 'call') && inst.callee.kind === 'asm') return false;
  return !mayReadMemory(inst) && !mayHaveSideEffects(inst);
}

/** Gives the edge that must be split first, if that is all that stands in the way. */
export function removePartialRedundancy(inst: Instruction, state: State): Edge | undefined {
  const { table, order, cx } = state;
  const to = inst.block;
  if (!isCandidate(inst)) return undefined;
  const sources = to.predecessors;
  const position = order.get(to) ?? -1;
  if (sources.some((from) => (order.get(from) ?? Infinity) >= position)) return undefined;
  const before = (value: Value, from: Edge['from']): Value | undefined =>
    table.leaderIn(from, table.translate(table.numberOf(value), { from, to }));
  const values = sources.map((from) => before(inst, from));
  const lacking = sources.filter((_, index) => !values[index]);
  if (lacking.length === sources.length || values.includes(inst)) return undefined;
  if (values.some((value) => isUnlikeCall(value, inst))) return undefined;
  if (lacking.length > 1) {
    const price = why`each of ${lacking} would need a copy`;
    state.nearMisses.set(inst, why`${inst} is already computed on some paths, but ${price}`);
    return undefined;
  }

  const from = lacking.at(0);
  const operands = inst.operands.flatMap((operand) =>
    from && isInstruction(operand) ? (before(operand, from) ?? []) : operand,
  );
  if (from) {
    if (!isSafeToSpeculate(inst) && exitAtOrAbove(inst)) return undefined;
    if (isCriticalEdge(from, to)) return canSplitEdge(from, to) ? { from, to } : undefined;
    const isReady = operands.length === inst.operandCount && !operands.includes(from.terminator);
    if (!isReady || from.terminator.info.pad) return undefined;
  }
  const paths = from ? why`but that from ${from}, so it is computed only there` : why`into ${to}`;
  cx.rewrite(why`${inst} is already computed on every path ${paths}`, () => {
    const copy = from && insert(copyInstruction(inst, operands), from.terminator);
    if (copy) {
      setName(copy, '.pre');
      table.addLeader(table.numberOf(copy), copy, copy.block);
    }
    for (const value of values) {
      if (value && isInstruction(value)) keepCommonPromises(value, inst, false);
    }
    const incoming = sources.map((block, index) => ({
      block,
      value: present(values[index] ?? copy, 'a value from each predecessor'),
    }));
    const phi = insert(createPhi(inst.type, incoming), { above: to.first ?? inst });
    setName(phi, `${inst.name}.pre-phi`);
    setDebugLocation(phi, inst.debugLocation);
    table.assign(phi, table.numberOf(inst));
    table.addLeader(table.numberOf(inst), phi, to);
    replaceAndErase(inst, phi);
  });
  return undefined;
}
