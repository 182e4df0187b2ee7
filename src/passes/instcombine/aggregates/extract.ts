/** Taking a member from an aggregate that was just built, loaded or chosen. */
import { constantOffsetOf } from '../../../core/analysis/pointers';
import { Builder } from '../../../core/ir/builder';
import { constantInt } from '../../../core/ir/constants';
import { createLoad, plainAccess } from '../../../core/ir/create';
import { isSimpleAccess } from '../../../core/ir/effects';
import { INBOUNDS } from '../../../core/ir/flags';
import { is, type InstructionOf, type Load } from '../../../core/ir/instruction';
import { abiAlignment, isScalable } from '../../../core/ir/type-layout';
import { I32 } from '../../../core/ir/types';
import { ALIAS_METADATA } from '../../../core/transform/access-metadata';
import { copyMetadata } from '../../../core/transform/merge-metadata';
import { why } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';
import { foldIntoPhi } from '../shared/into-phi';
import { foldIntoSelect } from '../shared/into-select';

type Extraction = InstructionOf<'extractvalue'>;

function fromInsertion(
  inst: Extraction,
  insertion: InstructionOf<'insertvalue'>,
  cx: Combiner,
): true {
  const [read, written] = [inst.details.positions, insertion.details.positions];
  const [whole, member] = insertion.operands;
  if (read.some((index, at) => at < written.length && index !== written[at])) {
    return cx.replace(inst, why`${insertion} does not touch the member that ${inst} reads`, (b) =>
      b.extractValue(whole, read),
    );
  }
  return cx.replace(inst, why`${inst} reads from what ${insertion} has put in`, (b) => {
    if (read.length > written.length) return b.extractValue(member, read.slice(written.length));
    if (read.length === written.length) return member;
    return b.insertValue(b.extractValue(whole, read), member, written.slice(read.length));
  });
}

function loadMember(inst: Extraction, load: Load, cx: Combiner): boolean {
  if (!load.hasOneUse || !isSimpleAccess(load) || isScalable(load.type)) return false;
  return cx.replace(inst, why`Only ${inst} of ${load} is needed, so only that is loaded`, () => {
    const builder = new Builder(load);
    const indices = [0, ...inst.details.positions].map((index) => constantInt(I32, index));
    const address = builder.address(load.type, load.pointer, indices, '', INBOUNDS);
    const offset =
      constantOffsetOf(cx.layout, {
        elementType: load.type,
        pointer: load.pointer,
        indices,
        flags: 0,
      }) ?? 0n;
    // The member's type may want more alignment than the whole was promised to have.
    const promised = BigInt(load.details.align) | offset;
    const align = Math.min(abiAlignment(cx.layout, inst.type), Number(promised & -promised));
    const part = builder.add(createLoad(inst.type, address, plainAccess(align)));
    copyMetadata(part, load, ...ALIAS_METADATA, 'tbaa.struct');
    return part;
  });
}

export const EXTRACTIONS = combine(['extractvalue'], (inst, cx) => {
  const source = inst.operand(0);
  if (is(source, 'insertvalue')) return fromInsertion(inst, source, cx);
  if (is(source, 'load')) return loadMember(inst, source, cx);
  return foldIntoPhi(inst, source, cx) || foldIntoSelect(inst, source, cx, { mayBeShared: true });
});
