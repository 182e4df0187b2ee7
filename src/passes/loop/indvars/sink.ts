/** What the preheader computes only for the code after the loop moves there, and needs no register meanwhile. */
import { move } from '../../../core/ir/edit';
import { mayHaveSideEffects, mayReadMemory } from '../../../core/ir/effects';
import { is } from '../../../core/ir/instruction';
import { blockOfUse } from '../../../core/transform/ssa-updater';
import { why } from '../../reason';
import type { Site } from './site';

export function sinkUnusedInvariants({ cx, loop, preheader }: Site): void {
  const [exit, ...others] = loop.exitTargets;
  if (!exit || others.length > 0) return;
  for (const inst of preheader.instructions.reverse().slice(1)) {
    const place = exit.firstInsertionPoint;
    if (!place || is(inst, 'phi')) return;
    if (mayHaveSideEffects(inst) || mayReadMemory(inst) || inst.info.pad || is(inst, 'alloca'))
      continue;
    if (inst.uses.map(blockOfUse).some((block) => block === preheader || loop.has(block))) continue;
    cx.rewrite(why`${inst} is not needed until after the loop, so it moved to ${exit}`, () =>
      move(inst, { above: place }),
    );
  }
}
