/**
 * Writes that are overwritten in part. Several parts may add up to the whole, a narrow constant can
 * be merged into a wide one, and a `memset` or `memcpy` can leave out an end that is covered.
 *
 *   store i32 0, ptr %p
 *   store i8 1, ptr %p       =>      store i32 1, ptr %p
 */
import { locationOf } from '../../../core/analysis/alias/location';
import { dominatorTree } from '../../../core/analysis/dominators';
import { intrinsicSet } from '../../../core/facts/intrinsics';
import { AttributeSet, numberAttribute } from '../../../core/ir/attributes';
import { Builder } from '../../../core/ir/builder';
import { constantInt, integerOfType, integerValue } from '../../../core/ir/constants';
import { createGetElementPtr } from '../../../core/ir/create';
import { setDetails, setOperand } from '../../../core/ir/edit';
import { isUnorderedAccess } from '../../../core/ir/effects';
import { INBOUNDS } from '../../../core/ir/flags';
import { is, type CallLike, type Store } from '../../../core/ir/instruction';
import { isMemoryIntrinsic } from '../../../core/ir/memory-operations';
import { alignUp } from '../../../core/ir/type-layout';
import { I8 } from '../../../core/ir/types';
import { allOnes } from '../../../core/numeric/integer';
import { greater, lesser } from '../../../core/numeric/range';
import { present } from '../../../core/support/invariant';
import { addArgumentAttributes, alignmentOfArgument } from '../../../core/transform/memory-calls';
import { shiftOfBytes } from '../../../core/transform/reinterpret';
import { why } from '../../reason';
import { accessWords, accessWordsFrom } from '../../shared/access-words';
import { isUnwrittenBetween } from './between';
import { exactSize, type Span } from './coverage';
import { describeLostBytes } from './lost-bytes';
import type { State } from './state';
import type { Killer, Write } from './writes';

/** Spans that touch become one, and they stay in order. */
function withSpan(spans: readonly Span[], added: Span): Span[] {
  const touching = [
    added,
    ...spans.filter(({ begin, end }) => begin <= added.end && end >= added.begin),
  ];
  const joined = {
    begin: touching.map(({ begin }) => begin).reduce(lesser),
    end: touching.map(({ end }) => end).reduce(greater),
  };
  return [
    ...spans.filter(({ end }) => end < added.begin),
    joined,
    ...spans.filter(({ begin }) => begin > added.end),
  ];
}

/** Nothing reads `write` before `killer` overwrites the span. If the two are merged, the killer is gone. */
export function coverPart(
  write: Write,
  killer: Killer,
  span: Span,
  state: State,
): 'merged' | undefined {
  const { inst } = write;
  const size = present(exactSize(write.location), 'the size of a write that is covered in part');
  const spans = withSpan(state.covered.get(inst) ?? [], span);
  state.covered.set(inst, spans);
  if (spans[0].begin <= 0n && spans[0].end >= size) {
    state.remove(
      inst,
      why`Deleted ${accessWords(inst)}: ${accessWordsFrom(killer.inst, inst)} and others overwrite all its bytes between them, before anything can read it`,
    );
    return undefined;
  }
  const isWithin = span.begin >= 0n && span.end <= size;
  const isMerged =
    isWithin &&
    is(inst, 'store') &&
    is(killer.inst, 'store') &&
    mergeConstants(inst, killer.inst, span.begin, state);
  return isMerged ? 'merged' : undefined;
}

function mergeConstants(wide: Store, narrow: Store, offset: bigint, state: State): boolean {
  const [whole, part] = [wide.value, narrow.value];
  if (whole.kind !== 'int' || part.kind !== 'int' || whole.type.width % 8 || part.type.width % 8)
    return false;
  if (!isUnorderedAccess(narrow) || !dominatorTree(state.fn).isAvailableAt(wide, narrow))
    return false;
  if (!isUnwrittenBetween(wide, narrow, locationOf(narrow), state)) return false;
  const shift = shiftOfBytes(state.fn.module.layout, whole.type, part.type, offset);
  const merged = constantInt(
    whole.type,
    (whole.value & ~(allOnes(part.type.width) << shift)) | (part.value << shift),
  );
  state.covered.delete(wide);
  state.remove(
    narrow,
    why`Merged ${accessWords(narrow)} into ${accessWordsFrom(wide, narrow)}, which now stores ${merged}`,
    () => setOperand(wide, 0, merged),
  );
  return true;
}

const FILLS = intrinsicSet('llvm.memset', 'llvm.memset.element.unordered.atomic');
const COPIES = intrinsicSet('llvm.memcpy', 'llvm.memcpy.element.unordered.atomic');

export function trimCoveredEnds(state: State): void {
  for (const [call, spans] of state.covered) {
    if (
      !call.parent ||
      !is(call, 'call') ||
      !(FILLS.has(call.intrinsic) || COPIES.has(call.intrinsic))
    )
      continue;
    const size = integerValue(call.operand(2)) ?? 0n;
    // What is left keeps its alignment, at both ends.
    const align = alignmentOfArgument(call, 0) ?? 1;
    const [first, last] = [spans[0], spans[spans.length - 1]];
    const end = last.end >= size ? lesser(alignUp(last.begin, align), size) : size;
    if (end < size) trim(call, { begin: 0n, end }, state);
    const begin = first.begin <= 0n ? first.end - (first.end % BigInt(align)) : 0n;
    const length = integerValue(call.operand(2)) ?? 0n;
    if (begin > 0n && FILLS.has(call.intrinsic)) trim(call, { begin, end: length }, state);
  }
}

function trim(call: CallLike, kept: Span, state: State): void {
  const [pointer, , length, unit] = call.args;
  const [size, left] = [integerValue(length) ?? 0n, kept.end - kept.begin];
  if (!isMemoryIntrinsic(call) && left % (integerValue(unit) ?? 1n) !== 0n) return;
  const lost = kept.begin > 0n ? { begin: 0n, end: kept.begin } : { begin: kept.end, end: size };
  const reason = why`Shortened ${accessWords(call)}: its ${kept.begin > 0n ? 'first' : 'last'} ${size - left} bytes are overwritten before anything can read them`;
  state.cx.rewrite(reason, () => {
    setOperand(call, 2, integerOfType(length.type, left));
    addArgumentAttributes(call, 0, numberAttribute('align', alignmentOfArgument(call, 0) ?? 1));
    describeLostBytes(call, lost, state);
    if (kept.begin === 0n) return;
    const start = createGetElementPtr(
      I8,
      pointer,
      [integerOfType(length.type, kept.begin)],
      INBOUNDS,
    );
    setOperand(call, 0, new Builder(call).add(start));
    const { attributes } = call.details;
    const stillTrue = attributes
      .parameter(0)
      .all.filter(({ name }) => ['align', 'nonnull', 'noundef'].includes(name));
    setDetails(call, { attributes: attributes.withParameter(0, AttributeSet.of(stillTrue)) });
  });
}
