/** Minima and maxima in canonical form. */
import { limitsOf } from '../../numeric/range';
import { isNeverPoison } from '../poison';
import type { Extremum } from '../values/extremum';
import { flattened, isPointer, leavesOf, partsOf, type Expression } from './expressions';
import type { ScalarEvolution } from './index';
import { sorted } from './order';

export const EXTREMA: readonly Extremum[] = ['umax', 'smax', 'umin', 'smin'];

const AT_LEAST_AS_GOOD = { umax: 'uge', smax: 'sge', umin: 'ule', smin: 'sle' } as const;

export function buildExtremum(
  se: ScalarEvolution,
  kind: Extremum,
  operands: readonly Expression[],
): Expression {
  const { width } = operands[0];
  const predicate = AT_LEAST_AS_GOOD[kind];
  const beats = (left: Expression, right: Expression): boolean =>
    se.isEvident({ predicate, left, right });
  const kept: Expression[] = [];
  for (const operand of sorted(se, [...new Set(flattened(kind, operands))])) {
    const last = kept.at(-1);
    if (last && beats(last, operand)) continue;
    if (last && beats(operand, last)) kept.pop();
    kept.push(operand);
  }
  const limits = limitsOf(width, kind.startsWith('s') ? 'signed' : 'unsigned');
  const winner = se.constant(limits[kind.endsWith('max') ? 1 : 0], width);
  if (kept.includes(winner) && !isPointer(operands[0])) return winner;
  return kept.length === 1 ? kept[0] : se.pool.intern(kind, kept[0], kept);
}

/** Where a later operand is poison only if an earlier one is, the order no longer matters. */
export function buildSequentialMinimum(
  se: ScalarEvolution,
  operands: readonly Expression[],
): Expression {
  const zero = se.constant(0n, operands[0].width);
  if (operands.includes(zero)) return zero;
  const kept: Expression[] = [];
  for (const operand of new Set(flattened('umin_seq', operands))) {
    const last = kept.at(-1);
    if (
      last &&
      (isPoisonOnlyWith(operand, last) ||
        se.isEvident({ predicate: 'ne', left: last, right: zero }))
    ) {
      kept[kept.length - 1] = se.extremum('umin', [last, operand]);
    } else if (!last || !se.isEvident({ predicate: 'ule', left: last, right: operand })) {
      kept.push(operand);
    }
  }
  return kept.length === 1 ? kept[0] : se.pool.intern('umin_seq', kept[0], kept);
}

function isPoisonOnlyWith(later: Expression, earlier: Expression): boolean {
  const shared = leavesOf(earlier);
  return [...partsOf(later)].every(
    ({ kind, value, operands }) =>
      (kind !== 'udiv' || Boolean(operands[1].constant)) &&
      (!value || shared.has(value) || isNeverPoison(value)),
  );
}
