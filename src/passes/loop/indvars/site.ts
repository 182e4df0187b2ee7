/** What the parts of `indvars` share while they work on one loop. */
import type { Loop } from '../../../core/analysis/loops';
import type { ScalarEvolution } from '../../../core/analysis/scalar-evolution';
import type { Expression } from '../../../core/analysis/scalar-evolution/expressions';
import type { BasicBlock } from '../../../core/ir/block';
import { replaceAllUses } from '../../../core/ir/edit';
import { mayHaveSideEffects } from '../../../core/ir/effects';
import { is, type Instruction } from '../../../core/ir/instruction';
import { isInstruction, type Value } from '../../../core/ir/values';
import type { Expander } from '../../../core/transform/expander';
import { CHEAP_EXPANSION_BUDGET, expansionCost } from '../../../core/transform/expander/cost';
import type { PassContext } from '../../pass';
import { eraseDeadSet, eraseUnused } from '../../shared/erase-unused';

export interface Site {
  readonly se: ScalarEvolution;
  readonly cx: PassContext<unknown>;
  readonly expander: Expander;
  readonly loop: Loop;
  readonly preheader: BasicBlock;
  readonly latch: BasicBlock;
  /** What may have lost its last use. It stays until the sweep, as the expander may want it. */
  readonly unneeded: Value[];
}

export function supersede({ se, unneeded }: Site, inst: Instruction, replacement: Value): void {
  se.forget(inst);
  replaceAllUses(inst, replacement);
  unneeded.push(inst);
}

export function isCheap(
  { expander, loop }: Site,
  expressions: readonly Expression[],
  place: Instruction,
  times = 1,
): boolean {
  return expansionCost(expander, expressions, loop, place) <= times * CHEAP_EXPANSION_BUDGET;
}

export function sweep(site: Site): void {
  for (const value of site.unneeded.splice(0).reverse()) {
    if (!isInstruction(value) || !value.parent) continue;
    if (is(value, 'phi')) eraseIfOnlyFeedsItself(value, site.cx);
    else eraseUnused([value], site.cx);
  }
}

export function eraseDeadCounters({ loop, cx }: Pick<Site, 'loop' | 'cx'>): void {
  for (const phi of loop.header.phis) if (phi.parent) eraseIfOnlyFeedsItself(phi, cx);
}

/** Follows single users, until they come round again or end unused. */
function eraseIfOnlyFeedsItself(phi: Instruction, cx: PassContext<unknown>): void {
  const chain = new Set([phi]);
  for (const inst of chain) {
    const [user, ...others] = new Set(inst.users);
    if (others.length > 0 || inst.isTerminator || mayHaveSideEffects(inst)) return;
    if (user?.kind === 'instruction') chain.add(user);
  }
  const operands = [...chain].flatMap((inst) => inst.operands.filter(isInstruction));
  eraseDeadSet([...chain], 'nothing needs it any more', cx);
  eraseUnused(operands, cx);
}
