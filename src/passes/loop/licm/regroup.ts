/** Rearranges a computation so that its invariant parts come together, and can be done once. */
import { isKnownNonNegative } from '../../../core/analysis/values/known-bits';
import { queryAt } from '../../../core/analysis/values/query';
import { Builder } from '../../../core/ir/builder';
import { floatOfType } from '../../../core/ir/constants';
import { createBinary } from '../../../core/ir/create';
import { clearFlags } from '../../../core/ir/edit';
import { FAST_MATH, Flag, INBOUNDS, NO_WRAP } from '../../../core/ir/flags';
import { is, type BinaryInstruction, type Instruction } from '../../../core/ir/instruction';
import { isAssociative } from '../../../core/ir/operation';
import type { Value } from '../../../core/ir/values';
import { floatOfInteger } from '../../../core/numeric/float';
import { eraseKeepingDebugInfo, replaceAndErase } from '../../../core/transform/dead-code';
import { why } from '../../reason';
import { joinBounds, moveOffset } from './regroup-tests';
import { variantFirst, type Edit, type Site } from './site';

const RULES = [
  multiplyByReciprocal,
  joinBounds,
  swapIndices,
  moveOffset,
  spreadFactor,
  joinConstants,
];

/** A factor is not spread over more products than this. */
const MAX_PRODUCTS = 5;

export function regroupForHoisting(inst: Instruction, site: Site): void {
  for (const rule of RULES) {
    const edit = rule(inst, site);
    if (!edit) continue;
    const reason = why`Regrouped ${inst}, so that its invariant part is computed once,
      in ${site.preheader}`;
    site.cx.rewrite(reason, () => edit(new Builder(site.preheader.terminator), new Builder(inst)));
    return;
  }
}

/** `x / c` is `x * (1 / c)`, where the flags allow it. */
function multiplyByReciprocal(inst: Instruction, { loop }: Site): Edit | undefined {
  if (!is(inst, 'fdiv') || !inst.has(Flag.arcp) || !loop.isInvariant(inst.right)) return undefined;
  return (before, inside) => {
    before.debugLocation = undefined;
    const one = floatOfType(inst.type, floatOfInteger(1n));
    const reciprocal = before.add(createBinary('fdiv', one, inst.right, inst.flags));
    replaceAndErase(inst, inside.add(createBinary('fmul', inst.left, reciprocal, inst.flags)));
  };
}

/** `(p + i) + c` is `(p + c) + i`. */
function swapIndices(inst: Instruction, { loop }: Site): Edit | undefined {
  if (!is(inst, 'getelementptr') || inst.indices.every(({ kind }) => kind === 'int')) {
    return undefined;
  }
  const { pointer: inner, indices } = inst;
  if (!is(inner, 'getelementptr') || !inner.hasOneUse) return undefined;
  const isInvariant = (value: Value): boolean => loop.isInvariant(value);
  if (![inner.pointer, ...indices].every(isInvariant) || inner.indices.every(isInvariant)) {
    return undefined;
  }
  // With a negative index, the address in between could lie outside the object.
  const isForward = (index: Value): boolean => isKnownNonNegative(index, queryAt(inst));
  const staysInBounds =
    inst.has(INBOUNDS) && inner.has(INBOUNDS) && [...indices, ...inner.indices].every(isForward);
  const flags = staysInBounds ? INBOUNDS : 0;
  return (before, inside) => {
    const { elementType } = inst.details;
    const base = before.address(elementType, inner.pointer, indices, 'invariant.gep', flags);
    replaceAndErase(
      inst,
      inside.address(inner.details.elementType, base, inner.indices, 'gep', flags),
    );
    eraseKeepingDebugInfo(inner);
  };
}

/** `(x + c) + d` is `x + (c + d)`, and so for every associative operation. */
function joinConstants(inst: Instruction, site: Site): Edit | undefined {
  if (!isAssociative(inst)) return undefined;
  const { opcode } = inst;
  const [inner, d] = variantFirst(inst, site) ?? [inst];
  if (!isAssociative(inner) || inner === inst || inner.opcode !== opcode) return undefined;
  const parts = variantFirst(inner, site);
  if (!parts || inner.uses.length > (inst.type.kind === 'integer' ? 1 : 2)) return undefined;
  const shared = inst.flags & inner.flags;
  let flags = shared & (FAST_MATH | Flag.disjoint);
  if (opcode === 'add' && shared & Flag.nuw) flags = shared & NO_WRAP;
  return (before, inside) => {
    const joined = before.binary(opcode, parts[1], d, 'invariant.op', flags);
    replaceAndErase(inst, inside.binary(opcode, parts[0], joined, `${inst.name}.reass`, flags));
    if (!inner.hasUses) eraseKeepingDebugInfo(inner);
  };
}

/** `(x * c + y * d) * k` is `x * (c * k) + y * (d * k)`. */
function spreadFactor(inst: Instruction, site: Site): Edit | undefined {
  if (!isAssociative(inst) || !inst.opcode.endsWith('mul')) return undefined;
  const operands = variantFirst(inst, site);
  if (!operands) return undefined;
  const [whole, factor] = operands;
  const { opcode } = inst;
  const sums: BinaryInstruction[] = [];
  const products: BinaryInstruction[] = [];
  const pending = [whole];
  for (let term = pending.pop(); term; term = pending.pop()) {
    if (!isAssociative(term) || !term.hasOneUse || site.loop.isInvariant(term)) return undefined;
    if (term.opcode.endsWith('add')) {
      sums.push(term);
      pending.push(term.left, term.right);
    } else if (term.opcode === opcode && variantFirst(term, site)) products.push(term);
    else return undefined;
  }
  if (products.length > MAX_PRODUCTS) return undefined;
  return (before) => {
    for (const sum of sums) clearFlags(sum, NO_WRAP);
    for (const product of products) {
      const flags = product.flags & FAST_MATH;
      const [left, right] = product.operands.map((operand) =>
        site.loop.isInvariant(operand)
          ? before.binary(opcode, operand, factor, `factor.op.${opcode}`, flags)
          : operand,
      );
      const scaled = new Builder(product).binary(
        opcode,
        left,
        right,
        `${product.name}.reass`,
        flags,
      );
      replaceAndErase(product, scaled);
    }
    replaceAndErase(inst, inst.operand(inst.left === factor ? 1 : 0));
  };
}
