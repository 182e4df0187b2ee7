/**
 * Leaves a function with one `ret` and one `resume`, so that the paths to them can be merged too.
 *
 *   a: ret i32 1               a: br label %common.ret
 *   b: ret i32 2        =>     b: br label %common.ret
 *                              common.ret: %common.ret.op = phi i32 [ 1, %a ], [ 2, %b ]
 */
import { BasicBlock } from '../../../../core/ir/block';
import { Builder } from '../../../../core/ir/builder';
import { copyInstruction, createJump, createPhi } from '../../../../core/ir/create';
import { insert, insertBlock } from '../../../../core/ir/edit';
import type { IRFunction } from '../../../../core/ir/function';
import { is, type Instruction } from '../../../../core/ir/instruction';
import { TOKEN } from '../../../../core/ir/types';
import { replaceTerminator } from '../../../../core/transform/edges';
import { mergeLocations } from '../../../../core/transform/merge-instructions';
import { why } from '../../../reason';
import type { Context } from '../options';

export function mergeExits(fn: IRFunction, cx: Context): void {
  const exits = fn.blocks.map((block) => block.terminator).filter(isMergeableExit);
  for (const opcode of new Set(exits.map((exit) => exit.opcode))) {
    const group = exits.filter((exit) => exit.opcode === opcode);
    if (group.length < 2) continue;
    const blocks = group.map((exit) => exit.block);
    cx.rewrite(why`${blocks} now share one ${opcode}`, () => shareExit(group));
  }
}

function isMergeableExit(exit: Instruction): boolean {
  if (exit.opcode !== 'ret' && exit.opcode !== 'resume') return false;
  const above = is(exit.previous, 'bitcast') ? exit.previous.previous : exit.previous;
  return !(above && mustPrecedeReturn(above)) && exit.operands.every(({ type }) => type !== TOKEN);
}

/** Whether it is a call that must stay right in front of its `ret`. */
export function mustPrecedeReturn(inst: Instruction): boolean {
  if (!is(inst, 'call')) return false;
  return inst.details.tail === 'musttail' || inst.intrinsic === 'llvm.experimental.deoptimize';
}

function shareExit(exits: readonly Instruction[]): void {
  const [first] = exits;
  const shared = insertBlock(new BasicBlock(`common.${first.opcode}`), first.fn, first.block);
  const phis = first.operands.map(({ type }, index) => {
    const incoming = exits.map((exit) => ({ value: exit.operand(index), block: exit.block }));
    return new Builder(shared).add(createPhi(type, incoming), `${shared.name}.op`);
  });
  const merged = insert(copyInstruction(first, phis), shared);
  for (const exit of exits) {
    mergeLocations(merged, exit);
    replaceTerminator(exit.block, createJump(shared));
  }
}
