/** A comparison gives the same on extended operands, if they are extended as it reads them. */
import { setOperand } from '../../../../core/ir/edit';
import { Flag } from '../../../../core/ir/flags';
import { signednessOf } from '../../../../core/analysis/scalar-evolution/claims';
import { is, type IntegerCompare } from '../../../../core/ir/instruction';
import type { Signedness } from '../../../../core/numeric/range';
import { why } from '../../../reason';
import type { Site } from '../site';
import { extend, extendsAs, type NarrowUse, type Widened } from './narrow-use';

export function compareWidened(
  site: Site,
  compare: IntegerCompare,
  { narrow, wide }: Widened,
  sign: Signedness,
): void {
  for (const [at, operand] of compare.operands.entries()) {
    setOperand(
      compare,
      at,
      operand === narrow ? wide : extend(site, operand, sign, wide.type, compare),
    );
  }
}

export function widenComparison(site: Site, use: NarrowUse): boolean {
  const { user, narrow, wide } = use;
  if (!is(user, 'icmp')) return false;
  const read = user.has(Flag.samesign) ? use.sign : signednessOf(user.details.predicate);
  if (!extendsAs(use, read)) return false;
  // Two sign extensions in a row become one. Unsigned order survives sign extension too.
  const joinsUp = use.isNeverNegative && is(user.left === narrow ? user.right : user.left, 'sext');
  site.cx.rewrite(why`${user} now compares ${wide}`, () =>
    compareWidened(site, user, use, joinsUp ? 'signed' : read),
  );
  return true;
}
