/** A load and a store, or a small `memcpy`, that together copy a stretch of memory. */
import {
  baseOf,
  signedConstant,
  type Expression,
} from '../../../core/analysis/scalar-evolution/expressions';
import { isAvailable } from '../../../core/facts/library';
import { numberAttribute } from '../../../core/ir/attributes';
import type { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { integerValue } from '../../../core/ir/constants';
import { erase } from '../../../core/ir/edit';
import { isSimpleAccess } from '../../../core/ir/effects';
import { is, type Instruction } from '../../../core/ir/instruction';
import { Access } from '../../../core/ir/memory-effects';
import { storeSize } from '../../../core/ir/type-layout';
import type { Value } from '../../../core/ir/values';
import { Expander } from '../../../core/transform/expander';
import {
  addArgumentAttributes,
  alignmentOfArgument,
  callMemoryCopy,
} from '../../../core/transform/memory-calls';
import { mergeMetadata } from '../../../core/transform/merge-metadata';
import { why, type Reason } from '../../reason';
import { formula } from '../../shared/evolution-reasons';
import {
  describeSweep,
  intruderOn,
  steppingStores,
  sweepOf,
  wouldGrowCode,
  type Site,
  type Sweep,
} from './sweep';

/** For a call, the writer is the reader too. */
interface Copy {
  readonly writer: Instruction;
  readonly reader: Instruction;
  readonly pointers: readonly [target: Value, source: Value];
  readonly aligns: readonly (number | undefined)[];
  readonly size: bigint;
}

export function replaceCopies(site: Site, block: BasicBlock): void {
  for (const writer of steppingStores(site, block)) {
    const reader = writer.value;
    if (!is(reader, 'load') || !isSimpleAccess(reader)) continue;
    const aligns = [writer.details.align, reader.details.align];
    replaceCopy(site, {
      writer,
      reader,
      pointers: [writer.pointer, reader.pointer],
      aligns,
      size: storeSize(site.se.layout, reader.type),
    });
  }
}

export function replaceCopyCalls(site: Site, block: BasicBlock): void {
  for (const call of block.instructions) {
    if (
      !is(call, 'call') ||
      call.intrinsic !== 'llvm.memcpy' ||
      integerValue(call.operand(3)) !== 0n
    )
      continue;
    const [target, source, length] = call.args;
    const size = integerValue(length);
    const aligns = [0, 1].map((index) => alignmentOfArgument(call, index));
    if (size)
      replaceCopy(site, { writer: call, reader: call, pointers: [target, source], aligns, size });
  }
}

function replaceCopy(site: Site, copy: Copy): void {
  const { se, cx, preheader } = site;
  const { writer, reader, pointers } = copy;
  const [to, from] = pointers.map((pointer) =>
    sweepOf(site, pointer, se.constant(copy.size, se.widthOf(pointer))),
  );
  if (!to || !from || to.goesDown !== from.goesDown || !isAvailable('memcpy', se.fn)) return;
  const expander = new Expander(se, { name: 'loop-idiom' });
  const parts: Expression[] = [to.start, from.start, to.length];
  if (!parts.every((part) => expander.canExpand(part))) return;
  const name = chooseCall(site, copy, to, from);
  const obstacle = typeof name === 'string' ? wouldGrowCode(site) : name;
  if (obstacle || typeof name !== 'string') {
    cx.missed(
      why`The copy from ${pointers[1]} to ${pointers[0]} stays in the loop: ${obstacle ?? ''}`,
    );
    return;
  }
  const reason = why`The loop copies ${formula(to.length)} bytes from ${formula(from.start)} to ${formula(to.start)}, which one ${name} now does before it`;
  cx.rewrite(reason, () => {
    const args = parts.map((part) => expander.expand(part, preheader.terminator));
    const builder = new Builder(preheader.terminator);
    builder.debugLocation = writer.debugLocation;
    const call = callMemoryCopy(builder, `llvm.${name}`, args);
    for (const [index, align] of copy.aligns.entries())
      if (align) addArgumentAttributes(call, index, numberAttribute('align', align));
    mergeMetadata(writer, reader, true);
    describeSweep(call, writer, to);
    erase(writer);
  });
}

/** The stretches may overlap if each byte is read before the loop gets round to writing it: that is `memmove`. */
function chooseCall(
  site: Site,
  { writer, reader, size }: Copy,
  to: Sweep,
  from: Sweep,
): 'memcpy' | 'memmove' | Reason {
  const { se } = site;
  const intruder =
    intruderOn(site, to, Access.readwrite, [writer, reader]) ??
    intruderOn(site, from, Access.write, [writer]);
  if (intruder) return why`${intruder} may touch the same memory`;
  if (!intruderOn(site, from, Access.write, [])) return 'memcpy';
  const lead =
    baseOf(to.start) === baseOf(from.start)
      ? signedConstant(se.minus(from.start, to.start))
      : undefined;
  const readsAhead = lead !== undefined && (to.goesDown ? -lead : lead) >= size;
  return readsAhead && (reader === writer || reader.hasOneUse)
    ? 'memmove'
    : why`it may read what an earlier iteration has written`;
}
