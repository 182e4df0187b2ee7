/** The special blocks and terminators that several rewrites make or must look out for. */
import { BasicBlock } from '../../../core/ir/block';
import { createJump } from '../../../core/ir/create';
import { insert, insertBlock } from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';

/** A fuzzer measures its progress by the branches that it reaches. */
export function keepsBranches(fn: IRFunction): boolean {
  return fn.attributes.fn.has('optforfuzzing');
}

/** Stands in for an empty block that, once entered, would branch to itself for ever. */
export function addEndlessLoop(fn: IRFunction): BasicBlock {
  const block = insertBlock(new BasicBlock('infloop'), fn);
  insert(createJump(block), block);
  return block;
}
