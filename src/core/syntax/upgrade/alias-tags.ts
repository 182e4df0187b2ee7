/** An old `!tbaa` tag was just a type. Now it is a base type, an accessed type and an offset. */
import { constantInt } from '../../ir/constants';
import { setMetadata } from '../../ir/edit';
import { ValueAsMetadata, type MDNode } from '../../ir/metadata';
import type { Module } from '../../ir/module';
import { I64 } from '../../ir/types';

export function upgradeAliasTags(module: Module, tags: Iterable<MDNode>): void {
  if (![...tags].some(isOld)) return;
  const pool = module.metadata;
  const offset = new ValueAsMetadata(constantInt(I64, 0));
  for (const inst of module.definitions.flatMap((fn) => fn.instructions)) {
    const tag = inst.metadata('tbaa');
    if (!tag || !isOld(tag)) continue;
    const hasConstantFlag = tag.operands.length === 3;
    const type = hasConstantFlag ? pool.tuple(tag.operands.slice(0, 2)) : tag;
    const flag = hasConstantFlag ? [tag.operands[2]] : [];
    setMetadata(inst, 'tbaa', pool.tuple([type, type, offset, ...flag]));
  }
}

function isOld(tag: MDNode): boolean {
  return tag.operands.length > 0 && (!tag.nodeAt(0) || tag.operands.length < 3);
}
