/** Stores of one repeated byte, and small `memset`s, that together fill a stretch of memory. */
import { repeatedByte } from '../../../core/analysis/repeated-byte';
import {
  baseOf,
  signedConstant,
  type Expression,
} from '../../../core/analysis/scalar-evolution/expressions';
import { isAvailable } from '../../../core/facts/library';
import type { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { FALSE, integerOfType, integerValue } from '../../../core/ir/constants';
import { erase } from '../../../core/ir/edit';
import { is, type CallLike, type Instruction, type Store } from '../../../core/ir/instruction';
import { Access } from '../../../core/ir/memory-effects';
import { storeSize } from '../../../core/ir/type-layout';
import { numberAttribute } from '../../../core/ir/attributes';
import { I8, PTR } from '../../../core/ir/types';
import { isPowerOfTwo } from '../../../core/numeric/integer';
import { declareIntrinsic } from '../../../core/syntax/intrinsic-declarations';
import { isConstant, type Value } from '../../../core/ir/values';
import { groupedBy } from '../../../core/support/lists';
import { Expander } from '../../../core/transform/expander';
import {
  addArgumentAttributes,
  alignmentOfArgument,
  callMemset,
} from '../../../core/transform/memory-calls';
import { mergeMetadata } from '../../../core/transform/merge-metadata';
import { why } from '../../reason';
import { formula } from '../../shared/evolution-reasons';
import {
  describeSweep,
  intruderOn,
  steppingStores,
  sweepOf,
  wouldGrowCode,
  type Site,
} from './sweep';

interface Fill {
  readonly writers: readonly Instruction[];
  readonly pointer: Value;
  /** One byte, or a longer pattern. */
  readonly byte: Value;
  /** Of what one iteration writes. */
  readonly size: Expression;
  readonly align: number | undefined;
}

export function replaceFills(site: Site, block: BasicBlock): void {
  const { se, loop } = site;
  const byteOf = (store: Store): Value | undefined => {
    const byte = isAvailable('memset', se.fn) ? repeatedByte(store.value, se.layout) : undefined;
    return byte && loop.isInvariant(byte) ? byte : patternOf(store);
  };
  const stores = steppingStores(site, block).filter(byteOf);
  for (const group of groupedBy(stores, ({ pointer }) => baseOf(se.of(pointer))).values()) {
    for (const run of adjacentRuns(site, group, byteOf)) {
      const [first] = run;
      const size = run.reduce((sum, { value }) => sum + storeSize(se.layout, value.type), 0n);
      const byte = byteOf(first);
      if (!byte) continue;
      replaceFill(site, {
        writers: run,
        pointer: first.pointer,
        byte,
        size: se.constant(size, se.widthOf(first.pointer)),
        align: first.details.align,
      });
    }
  }
}

/** Apple's C library can also repeat a constant of up to 16 bytes. */
function patternOf({ value, pointer, fn }: Store): Value | undefined {
  const { layout } = fn.module;
  const size = storeSize(layout, value.type);
  const fits =
    isConstant(value) &&
    value.kind !== 'expression' &&
    value.type !== I8 &&
    isPowerOfTwo(size) &&
    size <= 16n;
  return fits && pointer.type === PTR && !layout.bigEndian && isAvailable('memset_pattern16', fn)
    ? value
    : undefined;
}

/** The fields of a struct, or the copies of an unrolled body, are each too small for the stride. */
function adjacentRuns(
  { se }: Site,
  stores: readonly Store[],
  byteOf: (store: Store) => Value | undefined,
): Store[][] {
  const sizeOf = ({ value }: Store): bigint => storeSize(se.layout, value.type);
  const at = new Map(stores.map((store) => [se.of(store.pointer), store]));
  const following = new Map<Store, Store>();
  for (const store of stores) {
    const address = se.of(store.pointer);
    const stride = signedConstant(address.operands[1]) ?? 0n;
    const next = at.get(se.add([se.constant(sizeOf(store), address.width), address]));
    const isWhole = stride === sizeOf(store) || -stride === sizeOf(store);
    if (!isWhole && next && next !== store && byteOf(next) === byteOf(store))
      following.set(store, next);
  }
  const later = new Set(following.values());
  return stores
    .filter((store) => !later.has(store))
    .map((first) => {
      const run = new Set([first]);
      for (const store of run) run.add(following.get(store) ?? store);
      return [...run];
    });
}

export function replaceFillCalls(site: Site, block: BasicBlock): void {
  const { se, loop } = site;
  for (const call of isAvailable('memset', se.fn) ? block.instructions : []) {
    if (
      !is(call, 'call') ||
      call.intrinsic !== 'llvm.memset' ||
      integerValue(call.operand(3)) !== 0n
    )
      continue;
    const [pointer, byte, length] = call.args;
    if (pointer.type !== PTR && length.kind !== 'int') continue;
    if (!loop.isInvariant(byte) || !se.isInvariant(se.of(length), loop)) continue;
    replaceFill(
      site,
      { writers: [call], pointer, byte, size: se.of(length), align: alignmentOfArgument(call, 0) },
      true,
    );
  }
}

function callPatternFill(
  builder: Builder,
  start: Value,
  { writers, byte, align }: Fill,
  trips: Value,
): CallLike {
  const count =
    writers.length === 1
      ? trips
      : builder.binary('mul', trips, integerOfType(trips.type, writers.length));
  const callee = declareIntrinsic(builder.fn.module, 'llvm.experimental.memset.pattern', [
    start.type,
    byte.type,
    count.type,
  ]);
  const call = builder.call(callee, [start, byte, count, FALSE]);
  if (align) addArgumentAttributes(call, 0, numberAttribute('align', align));
  return call;
}

function replaceFill(site: Site, fill: Fill, isCall = false): void {
  const { writers, pointer, byte, size, align } = fill;
  const { se, cx, preheader } = site;
  const [first] = writers;
  const sweep = sweepOf(site, pointer, size);
  const expander = new Expander(se, { name: 'loop-idiom' });
  if (!sweep) {
    if (!isCall)
      cx.missed(
        why`${first} through ${pointer} is no memset: it does not move on by the ${formula(size)} bytes that it writes`,
      );
    return;
  }
  if (!expander.canExpand(sweep.start) || !expander.canExpand(sweep.length)) return;
  const intruder = intruderOn(site, sweep, Access.readwrite, writers);
  const obstacle = intruder
    ? why`${intruder} may touch the same memory`
    : isCall
      ? undefined
      : wouldGrowCode(site);
  if (obstacle) {
    cx.missed(why`${first} through ${pointer} did not become a memset: ${obstacle}`);
    return;
  }
  cx.rewrite(
    why`The loop fills ${formula(sweep.length)} bytes from ${formula(sweep.start)} with ${byte}, which one memset now does before it`,
    () => {
      const [start, amount] = [sweep.start, byte.type === I8 ? sweep.length : sweep.trips].map(
        (each) => expander.expand(each, preheader.terminator),
      );
      const builder = new Builder(preheader.terminator);
      builder.debugLocation = first.debugLocation;
      for (const other of writers.slice(1)) mergeMetadata(first, other, true);
      const call =
        byte.type === I8
          ? callMemset(builder, start, byte, amount, align)
          : callPatternFill(builder, start, fill, amount);
      describeSweep(call, first, sweep);
      for (const writer of writers) erase(writer);
    },
  );
}
