/**
 * Computes the whole expression under a `trunc` in a narrower type. Unlike `instcombine`, it lets a
 * part be used twice within the expression, and stops at any width that is enough.
 *
 *   trunc(t * t) where t = zext(x) + 15     =>     u * u where u = x + 15
 */
import { foldConstant, foldOperation } from '../../core/analysis/fold';
import { knownBits } from '../../core/analysis/values/known-bits';
import { queryAt, type Query } from '../../core/analysis/values/query';
import { signBitCount } from '../../core/analysis/values/sign-bits';
import { BasicBlock } from '../../core/ir/block';
import { Builder } from '../../core/ir/builder';
import { castExpression } from '../../core/ir/constant-expression';
import { poison } from '../../core/ir/constants';
import { createPhi } from '../../core/ir/create';
import { addIncoming, dropOperands, erase, takeName } from '../../core/ir/edit';
import { Flag } from '../../core/ir/flags';
import {
  is,
  isBinary,
  newInstruction,
  type CastInstruction,
  type Instruction,
  type Phi,
  isResize,
} from '../../core/ir/instruction';
import { plainOperation } from '../../core/ir/operation';
import { integerType, scalarWidth, withScalarType, type Type } from '../../core/ir/types';
import { Use } from '../../core/ir/use';
import { isConstant, isInstruction, type Value } from '../../core/ir/values';
import { bitLength } from '../../core/numeric/integer';
import { spendFuel } from '../../core/support/fuel';
import { present } from '../../core/support/invariant';
import { leavesFirst } from '../../core/support/leaves-first';
import type { DataLayout } from '../../core/target/data-layout';
import { replaceAndErase } from '../../core/transform/dead-code';
import { copyMetadata } from '../../core/transform/merge-metadata';
import type { PassContext } from '../pass';
import { why } from '../reason';

const MODULAR = new Set('add sub mul and or xor shl lshr ashr udiv urem'.split(' '));

/** The operands that narrow along with it, or nothing if it cannot narrow. A cast is a leaf. */
function narrowingOperands(value: Value): readonly Value[] | undefined {
  if (isConstant(value) || isResize(value)) return [];
  if (value.kind !== 'instruction') return undefined;
  const { opcode, operands } = value;
  if (MODULAR.has(opcode) || opcode === 'phi') return operands;
  if (opcode === 'select') return operands.slice(1);
  if (opcode === 'insertelement') return operands.slice(0, 2);
  return opcode === 'extractelement' ? operands.slice(0, 1) : undefined;
}

/** Its instructions, each after its operands but for those of phis. */
function expressionUnder(root: CastInstruction): Instruction[] | undefined {
  let isWhole = true;
  const values = leavesFirst([root.value], (value) => {
    spendFuel();
    const operands = isWhole ? narrowingOperands(value) : undefined;
    isWhole &&= operands !== undefined;
    return operands?.toReversed() ?? [];
  });
  return isWhole ? values.filter(isInstruction) : undefined;
}

/** Shifts and divisions look at high bits, so all of those that matter must be kept. */
function bitsNeededBy(inst: Instruction, query: Query): number {
  if (!isBinary(inst)) return 0;
  const size = (value: Value): number => bitLength(knownBits(value, query).possibleOnes);
  const { opcode, left, right, type } = inst;
  if (opcode === 'udiv' || opcode === 'urem') {
    // What is known further down would come too late to keep the divisor from zero.
    const sizeHere = (value: Value): number =>
      bitLength(knownBits(value, queryAt(inst)).possibleOnes);
    return Math.max(sizeHere(left), sizeHere(right));
  }
  if (opcode !== 'shl' && opcode !== 'lshr' && opcode !== 'ashr') return 0;
  const places = Number(knownBits(right, query).possibleOnes) + 1;
  if (opcode === 'shl') return places;
  const kept = opcode === 'lshr' ? size(left) : scalarWidth(type) - signBitCount(left, query) + 1;
  return Math.max(places, kept);
}

function narrowestWidth(root: CastInstruction, parts: readonly Instruction[]): number | undefined {
  const [wide, narrow] = [scalarWidth(root.value.type), scalarWidth(root.type)];
  const query = queryAt(root);
  const needed = parts.reduce((most, inst) => Math.max(most, bitsNeededBy(inst, query)), narrow);
  const { nativeWidths } = query.layout;
  if (root.type.kind === 'vector') return needed === narrow ? narrow : undefined;
  if (needed > narrow) {
    const fitting = nativeWidths.filter((width) => width >= needed && width < wide);
    return fitting.length > 0 ? Math.min(...fitting) : undefined;
  }
  const isWorse = narrow > 1 && nativeWidths.includes(wide) && !nativeWidths.includes(narrow);
  return isWorse ? undefined : narrow;
}

/** The index of a lane keeps its type, and so does the operand of a cast at a leaf. */
function narrowsWithUser({ user, index }: Use): boolean {
  if (is(user, 'insertelement')) return index < 2;
  return is(user, 'extractelement') ? index === 0 : !isResize(user);
}

/** Nothing may be computed twice. An extension from just the new width needs no narrow copy. */
function leavesNoCopy(root: Instruction, parts: readonly Instruction[], width: number): boolean {
  const inside = new Set<Value>(parts);
  return parts.every(
    (inst) =>
      ((is(inst, 'zext') || is(inst, 'sext')) && scalarWidth(inst.value.type) === width) ||
      inst.uses.every((use) => use.user === root || (inside.has(use.user) && narrowsWithUser(use))),
  );
}

/** Within a rewrite: makes the narrow copy of each part, next to it. */
function buildNarrow(
  parts: readonly Instruction[],
  scalar: Type,
  layout: DataLayout,
): (value: Value) => Value {
  const made = new Map<Value, Value>();
  const typeOf = (value: Value): Type => withScalarType(value.type, scalar);
  const narrowed = (value: Value): Value => {
    if (!isConstant(value)) return present(made.get(value), 'a narrow part');
    return foldConstant(castExpression('trunc', value, typeOf(value)), layout);
  };
  const copy = (inst: Instruction): Value => {
    const builder = new Builder(inst);
    if (isResize(inst))
      return builder.resize(is(inst, 'sext') ? 'sext' : 'zext', inst.value, typeOf(inst));
    const own = narrowingOperands(inst) ?? [];
    const from = is(inst, 'select') ? 1 : 0;
    const operands = inst.operands.toSpliced(from, own.length, ...own.map(narrowed));
    if (isBinary(inst))
      return builder.binary(inst.opcode, operands[0], operands[1], '', inst.flags & Flag.exact);
    const folded = foldOperation(plainOperation(inst.opcode, typeOf(inst), operands), layout);
    if (folded) return folded;
    const narrow = builder.add(newInstruction(inst.opcode, typeOf(inst), operands));
    copyMetadata(narrow, inst, 'prof', 'unpredictable');
    return narrow;
  };
  const phis = parts.filter((inst) => is(inst, 'phi'));
  for (const phi of phis) made.set(phi, new Builder(phi).add(createPhi(typeOf(phi))));
  // With the phis out of the way, no cycle is left.
  const operandsOf = (value: Value): readonly Value[] =>
    is(value, 'phi') ? [] : (narrowingOperands(value) ?? []);
  for (const inst of leavesFirst<Value>(parts, operandsOf).filter(isInstruction)) {
    const narrow = made.get(inst) ?? copy(inst);
    made.set(inst, narrow);
    const isNew = narrow.kind === 'instruction' && !(isResize(inst) && narrow === inst.value);
    if (isNew) takeName(narrow, inst);
  }
  for (const phi of phis)
    for (const { value, block } of phi.incoming)
      addIncoming(made.get(phi) as Phi, narrowed(value), block);
  return narrowed;
}

/** Gives the new casts at the leaves, under which more may narrow. */
function narrow(root: CastInstruction, cx: PassContext<unknown>): Value[] {
  const parts = expressionUnder(root);
  const width = parts && narrowestWidth(root, parts);
  if (!parts || !width || !leavesNoCopy(root, parts, width)) return [];
  const leaves: Value[] = [];
  cx.rewrite(why`Computed ${root.value} in ${width} bits, which is all that ${root} needs`, () => {
    const narrowed = buildNarrow(parts, integerType(width), root.fn.module.layout);
    leaves.push(...parts.filter(isResize).map(narrowed));
    const whole = narrowed(root.value);
    const result = new Builder(root).resize('zext', whole, root.type);
    if (result !== whole && isInstruction(result)) takeName(result, root);
    replaceAndErase(root, result);
    const unused = parts.filter((inst) => !isResize(inst));
    for (const inst of unused) dropOperands(inst);
    for (const inst of unused) replaceAndErase(inst, poison(inst.type));
    for (const inst of parts.filter(isResize).reverse()) if (!inst.hasUses) erase(inst);
  });
  return leaves;
}

export function narrowExpressions(blocks: readonly BasicBlock[], cx: PassContext<unknown>): void {
  const pending: Value[] = blocks.flatMap((block) => [...block.instructions]);
  for (let value = pending.pop(); value; value = pending.pop()) {
    if (is(value, 'trunc') && value.parent) pending.push(...narrow(value, cx));
  }
}
