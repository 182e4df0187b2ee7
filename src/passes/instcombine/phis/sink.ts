/**
 * If every incoming value is the same operation, and serves only the phi, that operation can run
 * once, after a phi of its operands.
 *
 *   %p = phi [ x + 1, %a ], [ y + 1, %b ]    =>    %p = (phi [ x, %a ], [ y, %b ]) + 1
 */
import { copyInstruction, createPhi } from '../../../core/ir/create';
import {
  clearFlags,
  insert,
  setAttachments,
  setDetails,
  setFlags,
  setName,
} from '../../../core/ir/edit';
import { callEffects, mayWriteMemory } from '../../../core/ir/effects';
import { Flag } from '../../../core/ir/flags';
import { foldCast } from '../../../core/ir/fold';
import {
  is,
  isBinary,
  isCallLike,
  isCast,
  isCompare,
  type GetElementPtr,
  type Instruction,
  type Load,
  type Phi,
} from '../../../core/ir/instruction';
import { Access, effectsOn } from '../../../core/ir/memory-effects';
import type { Use } from '../../../core/ir/use';
import { isConstant, isInstruction, type Value } from '../../../core/ir/values';
import { isSwiftError } from '../../../core/transform/fixed-operands';
import {
  isSameOperation,
  keepCommonPromises,
  mergeLocations,
} from '../../../core/transform/merge-instructions';
import { differingOperands, type Row } from '../../../core/transform/sinking';
import { why } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';
import { isOnlyUser } from '../shared/into-select';
import { mayChangeWidth } from '../shared/widths';

function rowOf(phi: Phi): Row | undefined {
  const first = phi.operand(0);
  const fits = phi.operandUses.every(
    ({ value }) =>
      first.kind === 'instruction' && is(value, first.opcode) && isOnlyUser(phi, value),
  );
  return fits ? phi.operands.filter(isInstruction) : undefined;
}

/** The operands that need a phi, if the row is to become one instruction. */
function operandsToMerge(row: Row, phi: Phi, cx: Combiner): number[] | undefined {
  const [first] = row;
  if (is(first, 'load'))
    return canSinkLoads(row as Load[], phi) ? differingOperands(row) : undefined;
  if (!row.every((inst) => isSameOperation(first, inst))) return undefined;
  const differing = differingOperands(row);
  if (is(first, 'insertvalue') || is(first, 'extractvalue')) return differing;
  if (is(first, 'getelementptr'))
    return canSinkAddresses(row as GetElementPtr[], differing) ? differing : undefined;
  if (isCast(first)) {
    const [from, to] = [phi.type, first.value.type];
    const areIntegers = from.kind === 'integer' && to.kind === 'integer';
    return !areIntegers || mayChangeWidth(cx.query.layout, from.width, to.width)
      ? differing
      : undefined;
  }
  if (!isBinary(first) && !isCompare(first)) return undefined;
  // Two phis in the place of one need more registers, and a constant operand is worth keeping.
  return differing.length < 2 && !(differing[0] === 1 && isConstant(first.right))
    ? differing
    : undefined;
}

/** An address at a fixed offset costs next to nothing where it is. */
function canSinkAddresses(row: readonly GetElementPtr[], differing: readonly number[]): boolean {
  const [index = 0] = differing;
  if (row.filter((inst) => inst.operand(index) !== row[0].operand(index)).length > 1) return false;
  if (
    differing.length > 1 ||
    (differing.length > 0 && row.some((inst) => isConstant(inst.operand(index))))
  )
    return false;
  return !row
    .slice(1)
    .every(
      ({ pointer, indices }) =>
        is(pointer, 'alloca') && indices.every((each) => each.kind === 'int'),
    );
}

/** A variable on the stack is better loaded from directly, as it may yet become a register. */
function isStackSlot(pointer: Value): boolean {
  const isStatic = (value: Value): boolean =>
    is(value, 'alloca') && value.block.isEntry && value.operand(0).kind === 'int';
  if (is(pointer, 'getelementptr'))
    return isStatic(pointer.pointer) && pointer.indices.every((index) => index.kind === 'int');
  return (
    isStatic(pointer) &&
    pointer.users.every(
      (user) => is(user, 'load') || (is(user, 'store') && user.pointer === pointer),
    )
  );
}

const HIDDEN_MEMORY = effectsOn('inaccessiblemem', Access.readwrite);

function isOverwrittenBelow(load: Load): boolean {
  for (let inst = load.next; inst; inst = inst.next) {
    const isHidden = isCallLike(inst) && (callEffects(inst) & ~HIDDEN_MEMORY) === 0;
    if (mayWriteMemory(inst) && !isHidden) return true;
  }
  return false;
}

function canSinkLoads(row: readonly Load[], phi: Phi): boolean {
  const [first] = row;
  return row.every((load, at) => {
    const { pointer, block } = load;
    if (load.details.ordering || load.flags !== first.flags || pointer.type !== first.pointer.type)
      return false;
    // A volatile load must still happen on the paths that do not lead to the phi.
    if (load.has(Flag.volatile) && block.successors.length !== 1) return false;
    return (
      block === phi.incomingBlocks[at] &&
      !isSwiftError(pointer) &&
      !isStackSlot(pointer) &&
      !isOverwrittenBelow(load)
    );
  });
}

function phiOf(phi: Phi, values: readonly Value[], name: string): Phi {
  const incoming = phi.incomingBlocks.map((block, at) => ({ block, value: values[at] }));
  const made = insert(createPhi(values[0].type, incoming), phi);
  setName(made, name);
  return made;
}

function nameOfOperandPhi(first: Instruction, index: number, phi: Phi): string {
  const keepsOperand =
    isCast(first) ||
    is(first, 'load') ||
    ((isBinary(first) || isCompare(first)) && isConstant(first.right));
  return keepsOperand ? `${phi.name}.in` : `${first.operand(index).name}.pn`;
}

export const SINK_OPERATION = combine(['phi'], (phi, cx) => {
  const position = phi.operandCount > 1 ? phi.block.firstInsertionPoint : undefined;
  const row = position && rowOf(phi);
  const differing = row && operandsToMerge(row, phi, cx);
  if (!position || !row || !differing) return false;
  const [first, ...others] = row;
  // What is shared must not be the phi itself, or anything else that the block defines anew.
  const isStale = ({ value, index }: Use): boolean =>
    !differing.includes(index) && value.kind === 'instruction' && value.block === phi.block;
  if (first.operandUses.some(isStale)) return false;

  return cx.replace(
    phi,
    why`Every entry of ${phi} is the same operation, which can follow the phi`,
    () => {
      const operands = first.operands.map((operand, index) =>
        differing.includes(index)
          ? phiOf(
              phi,
              row.map((inst) => inst.operand(index)),
              nameOfOperandPhi(first, index, phi),
            )
          : operand,
      );
      const merged = insert(copyInstruction(first, operands), position);
      if (!is(merged, 'load')) setAttachments(merged, []);
      if (isCast(merged)) setFlags(merged, 0);
      for (const other of others) {
        keepCommonPromises(merged, other, true);
        mergeLocations(merged, other);
        if (is(merged, 'load') && is(other, 'load'))
          setDetails(merged, { align: Math.min(merged.details.align, other.details.align) });
      }
      // The new load is the one volatile access now, so the old ones may go.
      for (const inst of row) clearFlags(inst, Flag.volatile);
      return merged;
    },
  );
});

/** A phi of several extensions and some small constants is the extension of a narrow phi. */
export const SINK_EXTENSIONS = combine(['phi'], (phi, cx) => {
  if (phi.operandCount < 3 || !phi.block.firstInsertionPoint) return false;
  const extensions = phi.operands.filter((value) => is(value, 'zext'));
  if (extensions.length < 2 || extensions.length === phi.operandCount) return false;
  const { type } = extensions[0].value;
  const narrow = phi.operands.map((value) => {
    if (is(value, 'zext'))
      return value.value.type === type && isOnlyUser(phi, value) ? value.value : undefined;
    const short = isConstant(value) ? foldCast('trunc', value, type) : undefined;
    return short && foldCast('zext', short, phi.type) === value ? short : undefined;
  });
  if (!narrow.every((value) => value !== undefined)) return false;
  return cx.replace(phi, why`Every entry of ${phi} fits a narrower type`, (builder) =>
    builder.cast('zext', phiOf(phi, narrow, `${phi.name}.shrunk`), phi.type),
  );
});
