/** Stores of one repeated byte, and small `memset`s, that together fill a stretch of memory. */
import { repeatedByte } from '../../../core/analysis/repeated-byte';
import { baseOf, signedConstant, type Expression } from '../../../core/analysis/scalar-evolution/expressions';
import { isAvailable } from '../../../core/facts/library';
import type { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { integerValue } from '../../../core/ir/constants';
import { erase } from '../../../core/ir/edit';
import { is, type Instruction, type Store } from '../../../core/ir/instruction';
import { Access } from '../../../core/ir/memory-effects';
import { storeSize } from '../../../core/ir/type-layout';
import type { Value } from '../../../core/ir/values';
import { groupedBy } from '../../../core/support/lists';
import { ALIAS_METADATA } from '../../../core/transform/access-metadata';
import { Expander } from '../../../core/transform/expander';
import { alignmentOfArgument, callMemset } from '../../../core/transform/memory-calls';
import { copyMetadata, mergeMetadata } from '../../../core/transform/merge-metadata';
import { why } from '../../reason';
import { formula } from '../../shared/evolution-reasons';
import { intruderOn, steppingStores, sweepOf, wouldGrowCode, type Site } from './sweep';

interface Fill {
  readonly writers: readonly Instruction[];
  readonly pointer: Value;
  readonly byte: Value;
  /** Of what one iteration writes. */
  readonly size: Expression;
  readonly align: number | undefined;
}

export function replaceFills(site: Site, block: BasicBlock): void {
  const { se, loop } = site;
  if (!isAvailable('memset', se.fn)) return;
  const byteOf = ({ value }: Store): Value | undefined => repeatedByte(value, se.layout);
  const stores = steppingStores(site, block).filter((store) => {
    const byte = byteOf(store);
    return byte && loop.isInvariant(byte);
  });
  for (const group of groupedBy(stores, ({ pointer }) => baseOf(se.of(pointer))).values()) {
    for (const run of adjacentRuns(site, group, byteOf)) {
      const [first] = run;
      const size = run.reduce((sum, { value }) => sum + storeSize(se.layout, value.type), 0n);
      const byte = byteOf(first);
      if (!byte) continue;
      replaceFill(site, { writers: run, pointer: first.pointer, byte, size: se.constant(size, se.widthOf(first.pointer)), align: first.details.align });
    }
  }
}

/** The fields of a struct, or the copies of an unrolled body, are each too small for the stride. */
function adjacentRuns({ se }: Site, stores: readonly Store[], byteOf: (store: Store) => Value | undefined): Store[][] {
  const sizeOf = ({ value }: Store): bigint => storeSize(se.layout, value.type);
  const at = new Map(stores.map((store) => [se.of(store.pointer), store]));
  const following = new Map<Store, Store>();
  for (const store of stores) {
    const address = se.of(store.pointer);
    const stride = signedConstant(address.operands[1]) ?? 0n;
    const next = at.get(se.add([se.constant(sizeOf(store), address.width), address]));
    const isWhole = stride === sizeOf(store) || -stride === sizeOf(store);
    if (!isWhole && next && next !== store && byteOf(next) === byteOf(store)) following.set(store, next);
  }
  const later = new Set(following.values());
  return stores.filter((store) => !later.has(store)).map((first) => {
    const run = new Set([first]);
    for (const store of run) run.add(following.get(store) ?? store);
    return [...run];
  });
}

export function replaceFillCalls(site: Site, block: BasicBlock): void {
  const { se, loop } = site;
  for (const call of isAvailable('memset', se.fn) ? block.instructions : []) {
    if (!is(call, 'call') || call.intrinsic !== 'llvm.memset' || integerValue(call.operand(3)) !== 0n) continue;
    const [pointer, byte, length] = call.args;
    if (!loop.isInvariant(byte) || !se.isInvariant(se.of(length), loop)) continue;
    replaceFill(site, { writers: [call], pointer, byte, size: se.of(length), align: alignmentOfArgument(call, 0) }, true);
  }
}

function replaceFill(site: Site, { writers, pointer, byte, size, align }: Fill, isCall = false): void {
  const { se, cx, preheader } = site;
  const [first] = writers;
  const sweep = sweepOf(site, pointer, size);
  const expander = new Expander(se, { name: 'loop-idiom' });
  if (!sweep) {
    if (!isCall) cx.missed(why`${first} through ${pointer} is no memset: it does not move on by the ${formula(size)} bytes that it writes`);
    return;
  }
  if (!expander.canExpand(sweep.start) || !expander.canExpand(sweep.length)) return;
  const intruder = intruderOn(site, sweep, Access.readwrite, writers);
  const obstacle = intruder ? why`${intruder} may touch the same memory` : isCall ? undefined : wouldGrowCode(site);
  if (obstacle) {
    cx.missed(why`${first} through ${pointer} did not become a memset: ${obstacle}`);
    return;
  }
  cx.rewrite(why`The loop fills ${formula(sweep.length)} bytes from ${formula(sweep.start)} with ${byte}, which one memset now does before it`, () => {
    const [start, length] = [sweep.start, sweep.length].map((each) => expander.expand(each, preheader.terminator));
    const builder = new Builder(preheader.terminator);
    builder.debugLocation = first.debugLocation;
    for (const other of writers.slice(1)) mergeMetadata(first, other, true);
    copyMetadata(callMemset(builder, start, byte, length, align), first, ...ALIAS_METADATA);
    for (const writer of writers) erase(writer);
  });
}
