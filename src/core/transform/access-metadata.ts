/** What stays true of a part of an access. */
import { constantInt } from '../ir/constants';
import { setMetadata } from '../ir/edit';
import type { Instruction } from '../ir/instruction';
import { accessedType } from '../ir/memory-operations';
import { ValueAsMetadata, type MDNode, type MDOperand } from '../ir/metadata';
import { storeSize } from '../ir/type-layout';
import { I64 } from '../ir/types';
import { copyMetadata } from './merge-metadata';

export const LOOP_METADATA = ['llvm.mem.parallel_loop_access', 'llvm.access.group'];
export const ALIAS_METADATA = ['tbaa', 'alias.scope', 'noalias'];

/** For `part`, which does what `whole` did from `offset` bytes on. */
export function describePart(whole: Instruction, part: Instruction, offset: number): void {
  if (whole.attachments.length === 0) return;
  copyMetadata(part, whole, ...ALIAS_METADATA);
  const { layout, metadata } = part.fn.module;
  const fields = fieldsFrom(whole.metadata('tbaa.struct'), offset);
  if (part.opcode === 'load' || part.opcode === 'store') {
    copyMetadata(part, whole, ...LOOP_METADATA);
    const first = fields.at(0);
    const isField =
      first?.start === 0 && BigInt(first.size) === storeSize(layout, accessedType(part));
    if (isField && !part.metadata('tbaa')) setMetadata(part, 'tbaa', first.tag);
  } else if (fields.length > 0) {
    const number = (value: number): MDOperand => new ValueAsMetadata(constantInt(I64, value));
    const operands = fields.flatMap(({ start, size, tag }) => [number(start), number(size), tag]);
    setMetadata(part, 'tbaa.struct', metadata.tuple(operands));
  }
}

interface Field {
  readonly start: number;
  readonly size: number;
  readonly tag: MDNode;
}

/** The fields that a `!tbaa.struct` lists, as seen from `offset`. */
function fieldsFrom(list: MDNode | undefined, offset: number): Field[] {
  const fields: Field[] = [];
  for (let at = 0; list && at < list.operands.length; at += 3) {
    const begin = Number(list.integerAt(at)) - offset;
    const end = begin + Number(list.integerAt(at + 1));
    const start = Math.max(begin, 0);
    const tag = list.nodeAt(at + 2);
    if (tag && end > 0) fields.push({ start, size: end - start, tag });
  }
  return fields;
}
