/**
 * Runs the one instruction of a side block before the branch, and picks the results by selects.
 * Unlike `phi-to-select.ts`, this works when other paths lead to the join too.
 *
 *   head: br i1 %c, label %side, label %join            head: %y = add i32 %x, 1
 *   side: %y = add i32 %x, 1                      =>          %s = select i1 %c, i32 %y, i32 %x
 *   join: phi [ %y, %side ], [ %x, %head ], ...         join: phi [ %s, %side ], [ %s, %head ], ...
 */
import { Cost, costOf } from '../../core/analysis/cost';
import { isSafeToSpeculate } from '../../core/analysis/speculation';
import type { BasicBlock } from '../../core/ir/block';
import { setOperand } from '../../core/ir/edit';
import type { Branch } from '../../core/ir/instruction';
import { why } from '../reason';
import { hoistBody, selectLike } from './hoisting';
import type { Context } from './options';

export function speculateSideBlock(head: BasicBlock, cx: Context): boolean {
  const branch = head.terminator;
  if (!cx.options.speculateBlocks || branch.opcode !== 'br' || !branch.condition) return false;
  const [ifTrue, ifFalse] = branch.successors;
  const [side, join] = ifTrue.singlePredecessor ? [ifTrue, ifFalse] : [ifFalse, ifTrue];
  if (!side.singlePredecessor || side.singleSuccessor !== join) return false;
  if (side.terminator.opcode !== 'br') return false;

  const budget = cx.options.speculationBudget;
  const body = side.instructions.slice(0, -1);
  if (body.length > 1 || !body.every((inst) => isSafeToSpeculate(inst) && costOf(inst) <= budget)) {
    return false;
  }
  const phis = join.phis.filter((phi) => phi.valueFrom(side) !== phi.valueFrom(head));
  if (phis.length === 0 || phis.length * Cost.basic > budget) return false;

  const work = body.length > 0 ? why`Ran ${body} before the branch in ${head}, and chose` : 'Chose';
  cx.rewrite(why`${work} the value of ${phis} by a select, so that ${side} is not needed`, () => {
    hoistBody(side, branch);
    for (const phi of phis) {
      const values = sourcesOf(branch, side).map((source) => phi.valueFrom(source));
      const select = selectLike(branch, values, 'spec.select');
      for (const source of [head, side])
        setOperand(phi, phi.incomingBlocks.indexOf(source), select);
    }
  });
  return true;
}

/** Where control enters the join from, when the condition is true and when it is false. */
function sourcesOf(branch: Branch, side: BasicBlock): BasicBlock[] {
  return branch.successors.map((next) => (next === side ? side : branch.block));
}
