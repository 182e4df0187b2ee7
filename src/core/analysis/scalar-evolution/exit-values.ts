/** What an expression comes to once the loops that it varies in have ended. */
import { addressExpression } from '../../ir/constant-expression';
import { constantInt, type Constant } from '../../ir/constants';
import { is, type Instruction, type Phi } from '../../ir/instruction';
import { applyTo } from '../../ir/operation';
import { I8, integerType } from '../../ir/types';
import { isConstant, type Value } from '../../ir/values';
import { foldOperation } from '../fold';
import type { Loop } from '../loops';
import { isRecurrence, NO_SELF_WRAP, type Expression } from './expressions';
import type { ScalarEvolution } from './index';
import { endsOf } from './phis';
import { atIteration } from './recurrences';
import { simulatedValue } from './simulation';

const FOLDABLE = new Set([
  'binary',
  'cast',
  'compare',
  'select',
  'getelementptr',
  'load',
  'call',
  'extractvalue',
]);

/** `scope` is the loop that it is seen from, or nothing for outside all loops. */
export function computeSeenFrom(
  se: ScalarEvolution,
  expression: Expression,
  scope: Loop | undefined,
): Expression {
  const { value, operands } = expression;
  if (value?.kind === 'instruction') return opaqueSeenFrom(se, value, scope) ?? expression;
  const parts = operands.map((part) => se.seenFrom(part, scope));
  const isSame = parts.every((part, at) => part === operands[at]);
  const flags = expression.loop ? expression.flags & NO_SELF_WRAP : expression.flags;
  const seen = isSame ? expression : se.rebuild(expression, parts, flags);
  if (!isRecurrence(expression) || !isRecurrence(seen, expression.loop)) return seen;
  const count = scope && seen.loop.has(scope.header) ? undefined : se.countsOf(seen.loop).exact;
  return count ? atIteration(se, seen, count) : seen;
}

function opaqueSeenFrom(
  se: ScalarEvolution,
  inst: Instruction,
  scope: Loop | undefined,
): Expression | undefined {
  const loop = inst.parent && se.forest.loopOf(inst.parent);
  if (!inst.parent || (scope && loop?.has(scope.header))) return undefined;
  if (is(inst, 'phi')) {
    const last =
      loop?.header === inst.block && loop.parent === scope
        ? lastValueOf(se, inst, loop)
        : undefined;
    return last && se.of(last);
  }
  if (!FOLDABLE.has(inst.info.form)) return undefined;
  const operands: Value[] = [];
  for (const operand of inst.operands) {
    const isFixed = isConstant(operand) || !se.has(operand);
    const known = isFixed ? operand : asConstant(se.seenFrom(se.of(operand), scope));
    if (!known || !isConstant(known)) return undefined;
    operands.push(known);
  }
  const folded = foldOperation(applyTo(inst, operands), se.layout, inst.fn);
  return folded && se.of(folded);
}

/** A number, or a fixed place in a global. */
function asConstant({ kind, constant, width, value, operands }: Expression): Constant | undefined {
  if (constant !== undefined) return constantInt(integerType(width), constant);
  if (value) return isConstant(value) ? value : undefined;
  const [offset, base] = kind === 'add' && operands.length === 2 ? operands.map(asConstant) : [];
  return offset && base?.type.kind === 'pointer'
    ? addressExpression(base, [offset], { elementType: I8, flags: 0 })
    : undefined;
}

function lastValueOf(se: ScalarEvolution, phi: Phi, loop: Loop): Value | undefined {
  const { exact } = se.countsOf(loop);
  const ends = endsOf(phi, loop);
  if (!exact || !ends) return undefined;
  if (exact.constant === 0n) return ends.start;
  if (loop.isInvariant(ends.next) && se.isNonZero(exact)) return ends.next;
  return exact.constant === undefined ? undefined : simulatedValue(loop, phi, exact.constant);
}
