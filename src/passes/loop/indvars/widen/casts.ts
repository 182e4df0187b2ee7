/** The users that need no arithmetic: extensions go, and whoever needs the narrow value gets a truncation. */
import { Builder } from '../../../../core/ir/builder';
import { createCast, createPhi } from '../../../../core/ir/create';
import { replaceOperand } from '../../../../core/ir/edit';
import { Flag } from '../../../../core/ir/flags';
import { is, type Instruction, type Phi } from '../../../../core/ir/instruction';
import type { Value } from '../../../../core/ir/values';
import { blockOfUse } from '../../../../core/transform/ssa-updater';
import { why } from '../../../reason';
import { supersede, type Site } from '../site';
import { extendsAs, type NarrowUse } from './narrow-use';

function truncationFlags(use: NarrowUse): number {
  return (extendsAs(use, 'unsigned') ? Flag.nuw : 0) | (extendsAs(use, 'signed') ? Flag.nsw : 0);
}

export function replaceExtension(site: Site, use: NarrowUse): boolean {
  const { se } = site;
  const { user, narrow, wide } = use;
  const isSigned = is(user, 'sext') || (is(user, 'zext') && user.has(Flag.nneg));
  if (!((isSigned && extendsAs(use, 'signed')) || (is(user, 'zext') && extendsAs(use, 'unsigned'))))
    return false;
  site.cx.rewrite(why`${user} need not extend ${narrow}: ${wide} is wide already`, () => {
    if (se.widthOf(user) > se.widthOf(wide)) replaceOperand(user, narrow, wide);
    else
      supersede(
        site,
        user,
        new Builder(user).cast('trunc', wide, user.type, '', truncationFlags(use)),
      );
  });
  return true;
}

/** Carries the wide value out of the loop in place of the narrow one. */
export function leaveWide(site: Site, phi: Phi, wide: Value, flags: number): void {
  const top = phi.block.firstInsertionPoint;
  if (!top) return;
  const entries = phi.incomingBlocks.map((block) => ({ value: wide, block }));
  const carried = new Builder(phi).add(createPhi(wide.type, entries), `${phi.name}.wide`);
  supersede(
    site,
    phi,
    new Builder({ above: top }).add(createCast('trunc', carried, phi.type, flags)),
  );
}

export function widenExitPhi(site: Site, use: NarrowUse): void {
  const { user, wide } = use;
  if (!is(user, 'phi') || !user.block.firstInsertionPoint) return;
  site.cx.rewrite(
    why`${wide} leaves the loop in place of ${use.narrow}, and is truncated afterwards`,
    () => leaveWide(site, user, wide, truncationFlags(use)),
  );
}

/** For a phi, that is above all the edges that bring the value, and in the value's own loop. */
function placeFor({ se }: Site, { user, narrow }: NarrowUse): Instruction | undefined {
  if (!is(user, 'phi')) return user;
  const sources = user.operandUses
    .filter(({ value }) => value === narrow)
    .map(blockOfUse)
    .filter((block) => se.dominators.isReachable(block));
  if (sources.length === 0) return undefined;
  let block: (typeof sources)[number] | undefined = sources.reduce((a, b) =>
    se.dominators.nearestCommonDominator(a, b),
  );
  while (block && se.forest.loopOf(block) !== se.forest.loopOf(narrow.block))
    block = se.dominators.parent(block);
  return block?.terminator;
}

export function truncateFor(site: Site, use: NarrowUse): void {
  const { user, narrow, wide } = use;
  const place = placeFor(site, use);
  if (!place || place.info.pad) return;
  site.cx.rewrite(why`${user} needs the narrow value, and now truncates ${wide}`, () =>
    replaceOperand(
      user,
      narrow,
      new Builder(place).cast('trunc', wide, narrow.type, '', truncationFlags(use)),
    ),
  );
}
