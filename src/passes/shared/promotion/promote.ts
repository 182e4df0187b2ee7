/** Promotion of stack slots to values, for every pass that needs it. */
import { simplifyInstruction } from '../../../core/analysis/simplify';
import { erase } from '../../../core/ir/edit';
import { is, type Alloca, type Phi } from '../../../core/ir/instruction';
import { Worklist } from '../../../core/support/worklist';
import { replaceAndErase } from '../../../core/transform/dead-code';
import type { PassContext } from '../../pass';
import { why } from '../../reason';
import { dropHint, hintsOf } from './accesses';
import { blocksNeedingPhis, placePhis, rename } from './phis';
import { promoteSingleBlock, promoteSingleStore } from './shortcuts';
import { Walk } from './walk';

/** Each of the allocas must be promotable. */
export function promote(allocas: readonly Alloca[], cx: PassContext<unknown>): void {
  const waiting = [...allocas];
  const placed = new Map<Alloca, Phi[]>();
  let walk: Walk | undefined;
  while (placed.size < waiting.length) {
    const alloca = waiting[placed.size];
    if (promoteWithoutPhis(alloca, cx)) {
      // The last one takes its turn, as in LLVM. That decides the order of the phis in a block.
      waiting[placed.size] = waiting[waiting.length - 1];
      waiting.pop();
    } else {
      walk ??= new Walk(alloca.fn);
      placed.set(alloca, addEmptyPhis(alloca, walk, cx));
    }
  }
  if (walk) renameAll(placed, walk, cx);
  removeNeedlessPhis([...placed.values()].flat(), cx);
}

function promoteWithoutPhis(alloca: Alloca, cx: PassContext<unknown>): boolean {
  const hints = hintsOf(alloca);
  if (hints.length > 0) {
    cx.rewrite(why`Dropped the hints about ${alloca}, which mean nothing once it is a value`, () =>
      hints.forEach(dropHint),
    );
  }
  if (alloca.hasUses) return promoteSingleStore(alloca, cx) || promoteSingleBlock(alloca, cx);
  cx.rewrite(why`Deleted ${alloca}, which is never used`, () => erase(alloca));
  return true;
}

function addEmptyPhis(alloca: Alloca, walk: Walk, cx: PassContext<unknown>): Phi[] {
  const blocks = blocksNeedingPhis(alloca, walk);
  if (blocks.length === 0) return [];
  return cx.rewrite(
    why`${alloca} needs a phi in ${blocks}, where paths with different stores meet before a load`,
    () => placePhis(alloca, blocks, walk),
  );
}

function renameAll(placed: ReadonlyMap<Alloca, Phi[]>, walk: Walk, cx: PassContext<unknown>): void {
  // The slot that was placed last has the topmost phis.
  for (const [alloca, phis] of [...placed].toReversed()) {
    const reason =
      phis.length === 0
        ? why`${alloca} needs no phi: each load takes the value of the one store that reaches it`
        : why`${alloca} leaves memory: each load takes the value of the last store, or of ${phis}`;
    cx.rewrite(reason, () => rename(alloca, phis, walk));
  }
}

/** Different stores may have stored the same value. */
function removeNeedlessPhis(phis: readonly Phi[], cx: PassContext<unknown>): void {
  const remaining = new Set(phis);
  const worklist = new Worklist(phis.toReversed());
  for (const phi of worklist) {
    const value = remaining.has(phi) && simplifyInstruction(phi);
    if (!value) continue;
    remaining.delete(phi);
    worklist.addAll(phi.users.filter((user) => is(user, 'phi')));
    cx.rewrite(why`${phi} is not needed after all: it can only be ${value}`, () =>
      replaceAndErase(phi, value),
    );
  }
}
