/** An exit test on an extended counter is made on the counter itself, so that the loop has a count. */
import { isRecurrence } from '../../../../core/analysis/scalar-evolution/expressions';
import { Builder } from '../../../../core/ir/builder';
import { clearFlags, setDetails, setOperand } from '../../../../core/ir/edit';
import { Flag } from '../../../../core/ir/flags';
import { is } from '../../../../core/ir/instruction';
import { isEqualityPredicate, isSignedPredicate } from '../../../../core/ir/predicates';
import { allOnes } from '../../../../core/numeric/integer';
import { why } from '../../../reason';
import { asUnsigned } from '../comparisons';
import type { Site } from '../site';
import { ownExits } from './exit';

export function canonicalizeExitTests(site: Site): void {
  const { se, cx, loop } = site;
  for (const { condition: test } of ownExits(site)) {
    if (!is(test, 'icmp') || !test.hasOneUse || isEqualityPredicate(test.details.predicate))
      continue;
    const at = loop.isInvariant(test.right) ? 0 : 1;
    const [extended, bound] = [test.operand(at), test.operand(1 - at)];
    if (!is(extended, 'zext') || !loop.isInvariant(bound)) continue;
    const narrow = extended.value;
    if (
      se.bounds(se.guardsOf(loop).apply(se.of(bound)), 'unsigned')[1] > allOnes(se.widthOf(narrow))
    )
      continue;
    if (isSignedPredicate(test.details.predicate)) {
      cx.rewrite(why`Neither side of ${test} is ever negative, so it is unsigned`, () =>
        setDetails(test, { predicate: asUnsigned(test.details.predicate) }),
      );
    }
    if (loop.isInvariant(extended) || !(extended.hasOneUse || isRecurrence(se.of(narrow))))
      continue;
    cx.rewrite(why`${test} now tests ${narrow} itself: ${bound} fits its type`, () => {
      const builder = new Builder(site.preheader.terminator);
      builder.debugLocation = undefined;
      setOperand(test, at, narrow);
      setOperand(test, 1 - at, builder.cast('trunc', bound, narrow.type));
      clearFlags(test, Flag.samesign);
    });
    site.unneeded.push(extended);
    se.forgetLoop(loop);
  }
}
