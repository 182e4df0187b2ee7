/** Addresses that start from a phi or a select. */
import { foldConstant } from '../../../core/analysis/fold';
import { Builder } from '../../../core/ir/builder';
import { copyInstruction, createPhi } from '../../../core/ir/create';
import { insert, setFlags, setOperand } from '../../../core/ir/edit';
import { is, type GetElementPtr } from '../../../core/ir/instruction';
import { isConstant } from '../../../core/ir/values';
import { chainOf } from '../../../core/transform/address-offset';
import { why } from '../../reason';
import { combine } from '../combine';
import { selectLike } from '../shared/into-select';
import { hasConstantIndices, stepsOf } from './address-form';

const DIFFERENT = -2;

/** The one operand in which the addresses differ: -1 for none, and `DIFFERENT` if they are unlike. */
function varyingOperand([first, ...others]: readonly GetElementPtr[]): number {
  let varying = -1;
  for (const other of others) {
    if (other.details.elementType !== first.details.elementType) return DIFFERENT;
    if (other.operandCount !== first.operandCount) return DIFFERENT;
    for (const [at, operand] of first.operands.entries()) {
      if (operand === other.operand(at)) continue;
      const picksField = at > 1 && stepsOf(first)[at - 1].struct !== undefined;
      if (varying >= 0 || picksField || operand.type !== other.operand(at).type) return DIFFERENT;
      varying = at;
    }
  }
  return varying;
}

/** A phi of like addresses becomes one address, next to this one, with which it may then merge. */
export const ADDRESS_OF_PHI = combine(['getelementptr'], (inst, cx) => {
  const phi = inst.pointer;
  if (!is(phi, 'phi') || !is(phi.operandUses.at(0)?.value, 'getelementptr')) return false;
  const sources = phi.operands;
  if (!sources.every((source) => is(source, 'getelementptr')) || sources.includes(inst)) {
    return false;
  }
  const varying = varyingOperand(sources);
  const top = inst.block.firstInsertionPoint;
  if (varying === DIFFERENT || (varying >= 0 && !phi.hasOneUse) || !top) return false;
  return cx.change(inst, why`Every entry of ${phi} takes a like step, which now follows it`, () => {
    const step = copyInstruction(sources[0]);
    setFlags(step, chainOf(sources).flags);
    if (varying >= 0) {
      const incoming = phi.incomingBlocks.map((block, at) => {
        return { value: sources[at].operand(varying), block };
      });
      setOperand(step, varying, new Builder(phi).add(createPhi(incoming[0].value.type, incoming)));
    }
    setOperand(inst, 0, insert(step, { above: top }));
    cx.worklist.passOver(step);
  });
});

/** A constant step from either of two constants is either of two constants. */
export const ADDRESS_OF_SELECT = combine(['getelementptr'], (inst, cx) => {
  const { pointer: select, indices, details, flags } = inst;
  if (!is(select, 'select') || !hasConstantIndices(inst) || inst.type.kind === 'vector')
    return false;
  if (!isConstant(select.trueValue) || !isConstant(select.falseValue)) return false;
  return cx.replace(inst, why`Moved ${inst} into the arms of ${select}, where it folds`, (b) => {
    const [ifTrue, ifFalse] = [select.trueValue, select.falseValue].map((arm) => {
      const address = b.address(details.elementType, arm, indices, '', flags);
      return isConstant(address) ? foldConstant(address, cx.layout) : address;
    });
    return selectLike(b, select, ifTrue, ifFalse);
  });
});
