/**
 *   pre:  br label %loop                          pre:  br i1 %c, label %exit, label %loop
 *   loop: br i1 %c, label %exit, label %body  =>  loop: br label %body
 *
 * If the condition is `%c or %varying`, the loop is skipped where `%c` holds, and keeps its test.
 */
import type { ConditionalBranch } from '../../../core/analysis/block-shape';
import type { Loop } from '../../../core/analysis/loops';
import { FALSE, TRUE } from '../../../core/ir/constants';
import { copyInstruction, createJump } from '../../../core/ir/create';
import { replaceUsesIf, setOperand } from '../../../core/ir/edit';
import { isInstruction } from '../../../core/ir/values';
import { replaceTerminator } from '../../../core/transform/edges';
import { splitInLoop } from '../../../core/transform/loop-edges';
import { setSuccessor } from '../../../core/transform/terminators';
import { why } from '../../reason';
import {
  conditionOf,
  invariantLeaves,
  junctionOf,
  replaceWithHoisted,
  testLeaves,
} from './conditions';
import { settle, shareExit, variantPhi } from './exits';
import type { Context } from './options';

export function unswitchExitBranch(branch: ConditionalBranch, loop: Loop, cx: Context): boolean {
  const { block: from, successors } = branch;
  const { preheader } = loop;
  const condition = conditionOf(branch);
  const isWhole = loop.isInvariant(condition);
  const invariants = isWhole ? [condition] : invariantLeaves(condition, loop);
  const exitEdge = successors.findIndex((next) => !loop.has(next));
  if (!preheader || invariants.length === 0 || exitEdge < 0) return false;
  const exit = successors[exitEdge];
  const junction = exitEdge === 0 ? 'or' : 'and';
  if (!isWhole && junctionOf(condition) !== junction) return false;
  const phi = variantPhi(from, exit, loop);
  if (phi) {
    cx.missed(why`The test of ${invariants} cannot just move out of ${from}: on its way out,
      ${phi} takes a value that the loop computes`);
    return false;
  }

  const reason = why`The loop at ${loop.header} cannot change ${invariants}, and does nothing before
    it leaves for ${exit}, so that test is now made once, in ${preheader}`;
  const entrance = cx.rewrite(reason, () => {
    const open = splitInLoop(preheader.terminator, cx.forest);
    const settled = shareExit(exit, { from, preheader, areKept: !isWhole }, cx.forest);
    if (isWhole) {
      const hoisted = copyInstruction(branch);
      replaceWithHoisted(preheader, hoisted);
      setOperand(hoisted, 0, condition);
      setSuccessor(hoisted, exitEdge, settled);
      setSuccessor(hoisted, 1 - exitEdge, open);
      replaceTerminator(from, createJump(successors[1 - exitEdge]));
    } else testLeaves(preheader, invariants, junction, { settled, open }, branch);
    const known = exitEdge === 0 ? FALSE : TRUE;
    for (const invariant of invariants) {
      replaceUsesIf(invariant, known, ({ user }) => isInstruction(user) && loop.has(user.block));
    }
    return open;
  });
  if (isWhole) settle(loop, entrance, cx);
  return true;
}
