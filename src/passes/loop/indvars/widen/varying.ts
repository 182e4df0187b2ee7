/** `sext (i + x)` with `nsw` is `wide i + sext x`, even where x changes in the loop. */
import { signednessOf } from '../../../../core/analysis/scalar-evolution/claims';
import { isRecurrence, NO_WRAP_FLAG } from '../../../../core/analysis/scalar-evolution/expressions';
import { is, type BinaryInstruction, type Instruction } from '../../../../core/ir/instruction';
import { isEqualityPredicate } from '../../../../core/ir/predicates';
import { isInstruction } from '../../../../core/ir/values';
import type { Signedness } from '../../../../core/numeric/range';
import { why } from '../../../reason';
import { supersede, type Site } from '../site';
import { leaveWide } from './casts';
import { compareWidened } from './comparisons';
import type { NarrowUse } from './narrow-use';
import { copyInWideType } from './recurrences';

export function widenWithVaryingOperand(site: Site, use: NarrowUse): boolean {
  const { se, loop } = site;
  const { user: inst, narrow, wide, sign } = use;
  if (!(is(inst, 'add') || is(inst, 'sub') || is(inst, 'mul'))) return false;
  const users = [...new Set(inst.users.filter(isInstruction))].filter((user) => user !== narrow);
  const extension = sign === 'signed' ? 'sext' : 'zext';
  const canFollow = (user: Instruction): boolean => {
    if (!loop.has(user.block)) return is(user, 'phi') && user.operandCount === 1;
    if (!is(user, 'icmp')) return is(user, extension) && user.type === wide.type;
    return (
      isEqualityPredicate(user.details.predicate) || signednessOf(user.details.predicate) === sign
    );
  };
  if (!users.every(canFollow)) return false;
  if (!users.some((user) => is(user, extension))) {
    site.unneeded.push(inst);
    return true;
  }
  const otherSign = inst.has(NO_WRAP_FLAG[sign]) ? sign : signOfDecrement(site, use, inst, users);
  if (!otherSign || !isRecurrence(se.of(wide), loop)) return false;
  site.cx.rewrite(
    why`${inst} is only needed in the wide type and does not wrap, so it is now computed there`,
    () => {
      const copy = copyInWideType(site, use, inst, otherSign);
      for (const user of users) if (is(user, extension)) supersede(site, user, copy);
      for (const user of users) if (is(user, 'phi')) leaveWide(site, user, copy, 0);
      for (const user of users)
        if (is(user, 'icmp')) compareWidened(site, user, { narrow: inst, wide: copy, sign }, sign);
    },
  );
  return true;
}

/** `i + -1` is a subtraction. It stays above zero where its users have tested that i does. */
function signOfDecrement(
  { se }: Site,
  { narrow, sign }: NarrowUse,
  inst: BinaryInstruction,
  users: readonly Instruction[],
): Signedness | undefined {
  if (
    inst.opcode !== 'add' ||
    sign !== 'unsigned' ||
    inst.right === narrow ||
    !se.isNegative(se.of(inst.right))
  )
    return undefined;
  const blocks = users
    .map(({ block }) => block)
    .filter((block) => se.dominators.isReachable(block));
  const place = blocks.reduce(
    (a, b) => se.dominators.nearestCommonDominator(a, b),
    blocks[0] ?? inst.block,
  );
  return se.isKnownIn(
    { predicate: 'uge', left: se.of(narrow), right: se.negate(se.of(inst.right)) },
    place,
  )
    ? 'signed'
    : undefined;
}
