/**
 * When both sides of a branch hold only the same terminator, that terminator replaces the branch.
 * Where a phi below told the two sides apart, a select now does.
 *
 *   head: br i1 %c, label %a, label %b               head: %x.y = select i1 %c, i32 %x, i32 %y
 *   a:    br label %join                       =>          br label %join
 *   b:    br label %join                             join: phi [ %x.y, %head ], ...
 *   join: phi [ %x, %a ], [ %y, %b ], ...
 */
import { copyInstruction } from '../../core/ir/create';
import { erase, insert, setOperand } from '../../core/ir/edit';
import type { Branch } from '../../core/ir/instruction';
import type { Value } from '../../core/ir/values';
import { eraseDeadChains } from '../../core/transform/dead-code';
import { isIdentical, mergeLocations } from '../../core/transform/merge-instructions';
import { addPredecessorLike } from '../../core/transform/phis';
import { why } from '../reason';
import { selectLike } from './hoisting';
import type { Context } from './options';

export function hoistCommonTerminator(branch: Branch, cx: Context): boolean {
  const sides = branch.successors;
  const [first, second] = sides.map((side) => side.terminator);
  if (sides.some((side) => side.first !== side.last) || !isIdentical(first, second)) return false;
  if (!['br', 'switch', 'ret', 'unreachable'].includes(first.opcode)) return false;

  const { block } = branch;
  cx.rewrite(
    why`${sides} hold nothing but the same ${first.opcode}, so ${block} does it itself`,
    () => {
      chooseBySelects(branch);
      const hoisted = insert(copyInstruction(first), branch);
      mergeLocations(hoisted, second);
      for (const successor of first.successors) addPredecessorLike(successor, block, sides[0]);
      const { operands } = branch;
      erase(branch);
      eraseDeadChains(operands);
    },
  );
  return true;
}

function chooseBySelects(branch: Branch): void {
  const sides = branch.successors;
  const selects = new Map<string, Value>();
  for (const phi of sides[0].successors.flatMap((successor) => successor.phis)) {
    const values = sides.map((side) => phi.valueFrom(side));
    if (values[0] === values[1]) continue;
    const key = values.map(({ id }) => id).join();
    const name = values.map((value) => value.name).join('.');
    const select = selects.get(key) ?? selectLike(branch, values, name, phi.flags);
    selects.set(key, select);
    phi.incomingBlocks.forEach(
      (source, at) => sides.includes(source) && setOperand(phi, at, select),
    );
  }
}
