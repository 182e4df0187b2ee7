/**
 * What a call of a library function says about its arguments. A pointer that it must read is not
 * null, and has memory behind it.
 *
 *   call i64 @strlen(ptr %s)     =>     call i64 @strlen(ptr noundef nonnull dereferenceable(1) %s)
 */
import { knownStringLength } from '../../../../core/analysis/constant-strings';
import { isNullPointerValid } from '../../../../core/analysis/pointers';
import type { LibraryName } from '../../../../core/facts/library';
import { numberAttribute, type AttributeSet } from '../../../../core/ir/attributes';
import { integerValue, isNullValue } from '../../../../core/ir/constants';
import { setDetails } from '../../../../core/ir/edit';
import { argumentAttribute, callHas } from '../../../../core/ir/effects';
import { is, type CallLike } from '../../../../core/ir/instruction';
import type { Value } from '../../../../core/ir/values';
import { fitsUnsigned } from '../../../../core/numeric/integer';
import { greater, lesser } from '../../../../core/numeric/range';
import { why } from '../../../reason';
import type { Combiner } from '../../combiner';
import { changeFunctionAttributes } from '../attributes';
import { isNeverZero } from './fold';

/** How many bytes are sure to be behind an argument, and whether the call is sure to touch them. */
interface Coverage {
  readonly bytes: bigint;
  readonly isAccessed: boolean;
}

type Need = (call: CallLike, pointer: Value) => Coverage | undefined;

const SOME_ACCESS = { bytes: 0n, isAccessed: true };
const none: Need = () => undefined;
const first: Need = () => SOME_ACCESS;

/** The first byte, unless the count in that argument may be 0. */
function firstOf(count: number): Need {
  return (call) => (isNeverZero(call.operand(count), call) ? SOME_ACCESS : undefined);
}

function allOf(count: number): Need {
  return (call, pointer) => {
    const length = call.operand(count);
    const choices = is(length, 'select') ? [length.trueValue, length.falseValue] : [length];
    const bytes = choices.map((choice) => integerValue(choice) ?? 0n).reduce(lesser);
    return bytes > 0n ? { bytes, isAccessed: true } : firstOf(count)(call, pointer);
  };
}

/** A string of known length is there as a whole, however little of it is read. */
function whole(need: Need, applies: (call: CallLike) => boolean = () => true): Need {
  return (call, pointer) => {
    const [read, length] = [need(call, pointer), knownStringLength(pointer)];
    if (length === undefined || !applies(call)) return read;
    return { bytes: length + 1n, isAccessed: read !== undefined };
  };
}

const hasFixedCount =
  (at: number) =>
  (call: CallLike): boolean =>
    call.operand(at).kind === 'int';

/** For each function, what it needs of its leading arguments. */
const NEEDS: Partial<Record<LibraryName, readonly Need[]>> = {
  strlen: [first],
  strnlen: [firstOf(1)],
  strchr: [whole(first, (call) => !hasFixedCount(1)(call))],
  strrchr: [first],
  strstr: [first, first],
  strcmp: [whole(first), whole(first)],
  strncmp: [whole(firstOf(2), hasFixedCount(2)), whole(firstOf(2), hasFixedCount(2))],
  strcat: [first, whole(first)],
  strncat: [first, whole(firstOf(2), hasFixedCount(2))],
  strcpy: [first, whole(first)],
  stpcpy: [none, whole(none)],
  strncpy: [firstOf(2), whole(firstOf(2))],
  stpncpy: [firstOf(2), whole(firstOf(2))],
  strlcpy: [firstOf(2), first],
  strndup: [whole(none, hasFixedCount(1))],
  memchr: [firstOf(2)],
  memrchr: [allOf(2)],
  memcmp: [allOf(2), allOf(2)],
  bcmp: [allOf(2), allOf(2)],
  memcpy: [allOf(2), allOf(2)],
  memmove: [allOf(2), allOf(2)],
  memset: [allOf(2)],
  puts: [first],
  printf: [first],
  sprintf: [first, first],
  snprintf: [firstOf(1)],
  __strlen_chk: [whole(none, hasFixedCount(1))],
};

function withCoverage(
  call: CallLike,
  index: number,
  { bytes, isAccessed }: Coverage,
): AttributeSet {
  const has = (name: string): boolean => argumentAttribute(call, index, name) !== undefined;
  let set = call.details.attributes.parameter(index);
  const excludesNull = has('nonnull') || !isNullPointerValid(call.operand(index).type, call.fn);
  for (const name of !isAccessed ? [] : excludesNull ? ['noundef', 'nonnull'] : ['noundef']) {
    if (!has(name)) set = set.with({ name });
  }
  const least = isAccessed ? greater(bytes, 1n) : bytes;
  const known = excludesNull ? greater(least, set.number('dereferenceable_or_null') ?? 0n) : bytes;
  if (known <= (set.number('dereferenceable') ?? 0n) || !fitsUnsigned(known, 64)) return set;
  if (excludesNull) set = set.without('dereferenceable_or_null');
  return set.with(numberAttribute('dereferenceable', known));
}

/** Where the stream is among the arguments of a function that writes to one. */
const STREAMS: Partial<Record<LibraryName, number>> = {
  fprintf: 0,
  vfprintf: 0,
  fiprintf: 0,
  fputs: 1,
  fwrite: 3,
};

function reportsFailure(call: CallLike, name: LibraryName): boolean {
  if (name === 'exit' || name === '_Exit') return (integerValue(call.operand(0)) ?? 0n) !== 0n;
  if (!call.calledFunction?.isDeclaration) return false;
  const position = STREAMS[name];
  if (position === undefined) return name === 'perror';
  const stream = call.operand(position);
  const variable = is(stream, 'load') ? stream.pointer : undefined;
  return variable?.kind === 'variable' && variable.isDeclaration && variable.name === 'stderr';
}

/** A function that reads a number keeps no pointer to the text, unless it is asked where that ends. */
function forgetsText(call: CallLike, name: LibraryName): boolean {
  return /^strto(u?ll?|f|d|ld)$/.test(name) && isNullValue(call.operand(1));
}

export function stateWhatItImplies(call: CallLike, name: LibraryName, cx: Combiner): boolean {
  const old = call.details.attributes;
  let attributes = old;
  for (const [index, need] of NEEDS[name]?.entries() ?? []) {
    const coverage = need(call, call.operand(index));
    const set = coverage && withCoverage(call, index, coverage);
    if (set && set !== old.parameter(index)) attributes = attributes.withParameter(index, set);
  }
  if (forgetsText(call, name) && !old.parameter(0).has('captures')) {
    attributes = old.withParameter(
      0,
      old.parameter(0).with({ name: 'captures', numbers: [0n, 0n] }),
    );
  }
  if (attributes !== old) {
    return cx.change(call, why`${call} now says what ${name} does with its pointers`, () =>
      setDetails(call, { attributes }),
    );
  }
  if (callHas(call, 'cold') || !reportsFailure(call, name)) return false;
  return cx.change(call, why`${call} reports a failure, so it seldom runs`, () =>
    changeFunctionAttributes(call, (set) => set.with({ name: 'cold' })),
  );
}
