/** `max(max(a, b), c)` becomes `max(max(a, c), b)` or `max(max(b, c), a)`, for all four extrema. */
import { asExtremum } from '../../../core/analysis/values/extremum';
import { Builder } from '../../../core/ir/builder';
import { setName } from '../../../core/ir/edit';
import type { Instruction } from '../../../core/ir/instruction';
import { isInstruction, type Value } from '../../../core/ir/values';
import { declareIntrinsic } from '../../../core/syntax/intrinsic-declarations';
import { explainReuse, type Available, type Regrouping } from './available';

export function regroupExtremum(inst: Instruction, available: Available): Regrouping | undefined {
  const parts = inst.type.kind === 'integer' ? asExtremum(inst) : undefined;
  if (!parts) return undefined;
  const { evolution } = available;
  const { kind, left, right } = parts;

  for (const [inner, outer] of [
    [left, right],
    [right, left],
  ]) {
    const nested = isInstruction(inner) && servesOnly(inner, inst) ? asExtremum(inner) : undefined;
    if (nested?.kind !== kind) continue;
    for (const [paired, rest] of [
      [nested.left, nested.right],
      [nested.right, nested.left],
    ]) {
      if (evolution.of(rest) === evolution.of(outer)) continue;
      const wanted = evolution.extremum(kind, [evolution.of(paired), evolution.of(outer)]);
      const reuse = available.find(wanted, inst);
      if (!reuse) continue;
      const build = (): Instruction => {
        const callee = declareIntrinsic(inst.fn.module, `llvm.${kind}`, [inst.type]);
        const args =
          compareComplexity(rest, reuse.earlier) > 0
            ? [rest, reuse.earlier]
            : [reuse.earlier, rest];
        const result = new Builder(inst).call(callee, args);
        setName(result, `${inst.name}.nary`);
        return result;
      };
      return { reuse, build, reason: explainReuse(inst, reuse, rest) };
    }
  }
  return undefined;
}

/**
 * In the long form, the inner value is used twice: by the select, and by the select's comparison.
 */
function servesOnly(inner: Instruction, outer: Instruction): boolean {
  if (inner.firstUse?.next?.next) return false;
  return inner.users.every((user) => {
    return user === outer || (user.hasUses && user.users.every((next) => next === outer));
  });
}

const MAX_COMPARISON_DEPTH = 2;

/**
 * The order in which LLVM writes the two operands: instructions, then arguments, then constants.
 */
function compareComplexity(a: Value, b: Value, depth = 0): number {
  if (a === b || depth > MAX_COMPARISON_DEPTH) return 0;
  if (a.kind === 'argument' && b.kind === 'argument') return a.index - b.index;
  const rank = (value: Value): number => {
    if (value.kind === 'instruction') return 1 + value.info.number;
    return value.kind === 'argument' ? 1 : 0;
  };
  if (!isInstruction(a) || !isInstruction(b) || a.opcode !== b.opcode) return rank(a) - rank(b);
  if (a.operandCount !== b.operandCount) return a.operandCount - b.operandCount;
  for (const { index, value } of a.operandUses) {
    const order = compareComplexity(value, b.operand(index), depth + 1);
    if (order !== 0) return order;
  }
  return 0;
}
