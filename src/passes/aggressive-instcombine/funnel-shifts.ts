/**
 * C cannot shift by the whole width, so a rotate is often written with a branch around an amount of 0.
 * The intrinsic needs none.
 *
 *   n == 0 ? x : (x << n) | (y >>u (32 - n))     =>     fshl(x, y, n)
 */
import { dominatorTree } from '../../core/analysis/dominators';
import { isNeverPoison } from '../../core/analysis/poison';
import { Builder } from '../../core/ir/builder';
import { is, type Phi } from '../../core/ir/instruction';
import { scalarWidth } from '../../core/ir/types';
import { isInstruction, type Value } from '../../core/ir/values';
import { isPowerOfTwo } from '../../core/numeric/integer';
import { match } from '../../core/pattern/match';
import { buildFormula } from '../../core/rules/formula';
import { present } from '../../core/support/invariant';
import type { PassContext } from '../pass';
import { why } from '../reason';
import { replaceIdiom, type Idiom } from './idiom';

const FUNNELS = [
  ['fshl', '(x << n) | (y >>u (C - n))'],
  ['fshr', '(x << (C - n)) | (y >>u n)'],
] as const;

export const unguardFunnelShift: Idiom = (phi, cx) => {
  if (!is(phi, 'phi') || phi.operandCount !== 2 || !phi.block.firstInsertionPoint) return false;
  return [0, 1].some((at) => FUNNELS.some((funnel) => unguard(phi, at, funnel, cx)));
};

/** Entry `at` of the phi is the one with the shifts. */
function unguard(
  phi: Phi,
  at: number,
  [name, pattern]: (typeof FUNNELS)[number],
  cx: PassContext<unknown>,
): boolean {
  const [shifted, plain] = [phi.incoming[at], phi.incoming[1 - at]];
  const parts = shifted.value.hasOneUse && match(shifted.value, pattern);
  if (!parts || parts.C !== BigInt(scalarWidth(phi.type)) || !isPowerOfTwo(parts.C)) return false;
  const { x, y, n } = parts;
  if (plain.value !== (name === 'fshl' ? x : y)) return false;
  const guard = plain.block.terminator;
  if (!is(guard, 'br') || !guard.condition || !match(guard.condition, 'n == 0', { n }))
    return false;
  if (guard.successors[0] !== phi.block || guard.successors[1] !== shifted.block) return false;
  const tree = dominatorTree(phi.fn);
  const top = present(phi.block.firstInsertionPoint, 'a place');
  const isThere = (value: Value): boolean =>
    tree.isAvailableAt(value, guard) && !(isInstruction(value) && value.block === phi.block);
  if (![x, y, n].every(isThere)) return false;
  return replaceIdiom(phi, cx, why`${phi} is ${name}, which needs no test of ${n} for 0`, () => {
    const builder = new Builder(top);
    // The branch also kept poison in the other half away from the result.
    const [high, low] = [x, y].map((half) =>
      half === plain.value || isNeverPoison(half) ? half : builder.freeze(half),
    );
    return buildFormula(builder, `${name}(x, y, n)`, { x: high, y: low, n });
  });
}
