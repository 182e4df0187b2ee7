/**
 * Stores of one repeated byte to neighbouring addresses become one `memset`.
 *
 *   a[0] = 0; a[1] = 0; a[2] = 0; a[3] = 0;     =>     memset(a, 0, 16);
 */
import { underlyingObject } from '../../../core/analysis/alias/objects';
import { diesOnUnwind } from '../../../core/analysis/object-visibility';
import { distanceBetween } from '../../../core/analysis/pointers';
import { repeatedByte } from '../../../core/analysis/repeated-byte';
import { basePointer } from '../../../core/ir/base-pointer';
import { Builder } from '../../../core/ir/builder';
import { constantInt, integerValue, isUndefOrPoison } from '../../../core/ir/constants';
import { erase } from '../../../core/ir/edit';
import {
  isSimpleAccess,
  mayThrow,
  mayTouchMemory,
  touchesOnlyInaccessibleMemory,
} from '../../../core/ir/effects';
import { is, isCallLike, type Instruction } from '../../../core/ir/instruction';
import { isMemset, isVolatile } from '../../../core/ir/memory-operations';
import { isScalable, storeSize, isNonIntegral } from '../../../core/ir/type-layout';
import { I64 } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { greater } from '../../../core/numeric/range';
import { countLeading } from '../../../core/support/bisect';
import type { DataLayout } from '../../../core/target/data-layout';
import { alignmentOfArgument, callMemset } from '../../../core/transform/memory-calls';
import { why } from '../../reason';
import { accessWords } from '../../shared/access-words';
import type { State } from './state';

/** Writes that leave no gap between them. Offsets are from the pointer of the first write found. */
interface Run {
  readonly begin: bigint;
  readonly end: bigint;
  /** Those of the write that starts at `begin`. */
  readonly pointer: Value;
  readonly align: number | undefined;
  readonly writes: Instruction[];
}

function byteWritten(inst: Instruction, layout: DataLayout): Value | undefined {
  if (!is(inst, 'store'))
    return isMemset(inst) && !isVolatile(inst) && inst.operand(2).kind === 'int'
      ? inst.operand(1)
      : undefined;
  const { type } = inst.value;
  return isSimpleAccess(inst) && !isScalable(type) && !isNonIntegral(layout, type)
    ? repeatedByte(inst.value, layout)
    : undefined;
}

function pointerOf(write: Instruction): Value {
  return is(write, 'store') ? write.pointer : basePointer(write.operand(0));
}

function runOf(write: Instruction, begin: bigint, layout: DataLayout): Run {
  const size = is(write, 'store')
    ? storeSize(layout, write.value.type)
    : (integerValue(write.operand(2)) ?? 0n);
  const align = isCallLike(write)
    ? alignmentOfArgument(write, 0)
    : is(write, 'store')
      ? write.details.align
      : undefined;
  return { begin, end: begin + size, pointer: pointerOf(write), align, writes: [write] };
}

/** The runs stay in order, and those that touch become one. */
function addRun(runs: Run[], added: Run): void {
  const from = countLeading(runs, ({ end }) => end < added.begin);
  const to = countLeading(runs, ({ begin }) => begin <= added.end);
  const [first, ...rest] = runs.slice(from, to);
  if (from === to) runs.splice(from, 0, added);
  else {
    const { writes } = first;
    for (const run of [added, ...rest]) for (const write of run.writes) writes.push(write);
    const lowest = added.begin < first.begin ? added : first;
    runs.splice(from, to - from, { ...lowest, end: greater(added.end, runs[to - 1].end), writes });
  }
}

/** A code generator turns a short `memset` back into stores, so it must need fewer of them. */
function isWorthIt({ begin, end, writes }: Run, { nativeWidths }: DataLayout): boolean {
  const size = Number(end - begin);
  if (writes.length < 2) return false;
  if (writes.length >= 4 || size >= 16 || writes.some(isMemset)) return true;
  const word = Math.max(8, ...nativeWidths) >> 3;
  return writes.length > 2 && writes.length > Math.floor(size / word) + (size % word);
}

/** After a change, gives the last new `memset`. */
export function joinIntoMemset(first: Instruction, state: State): Instruction | undefined {
  const { layout } = state;
  let byte = byteWritten(first, layout);
  const runs: Run[] = [];
  let stop = first.next;
  for (; byte && stop && !stop.isTerminator; stop = stop.next) {
    if (!is(stop, 'store') && !isMemset(stop)) {
      // The stores will be made later than they were, so nothing may look at them on the way.
      if (mayTouchMemory(stop) && !touchesOnlyInaccessibleMemory(stop)) break;
      if (!mayThrow(stop) || diesOnUnwind(underlyingObject(pointerOf(first)))) continue;
      state.notes.set(
        stop,
        why`Unlike opt, irlab delays no store past ${accessWords(stop)} to make a memset: if that throws, the caller would miss the store`,
      );
      break;
    }
    const own = byteWritten(stop, layout);
    const offset = distanceBetween(layout, pointerOf(first), pointerOf(stop));
    if (
      !own ||
      offset === undefined ||
      (own !== byte && !(isUndefOrPoison(byte) && is(stop, 'store')))
    )
      break;
    byte = own;
    addRun(runs, runOf(stop, offset, layout));
  }
  if (!byte || !stop || runs.length === 0) return undefined;
  addRun(runs, runOf(first, 0n, layout));
  let last: Instruction | undefined;
  for (const run of runs) if (isWorthIt(run, layout)) last = fillRun(run, byte, stop, state);
  return last;
}

function fillRun(
  { begin, end, pointer, align, writes }: Run,
  byte: Value,
  place: Instruction,
  state: State,
): Instruction {
  const reason = why`${writes.length} writes set the ${end - begin} bytes at ${pointer} to ${byte}, so they become one memset`;
  return state.cx.rewrite(reason, () => {
    const builder = new Builder(place);
    builder.debugLocation = writes[0].debugLocation;
    const fill = callMemset(builder, pointer, byte, constantInt(I64, end - begin), align);
    state.assignments.merge(fill, writes);
    for (const write of writes) erase(write);
    return fill;
  });
}
