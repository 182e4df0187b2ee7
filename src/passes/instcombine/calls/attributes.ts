/** What can be told of any call from its caller, its callee and its arguments. */
import { sizeOfWhole } from '../../../core/analysis/object-extent';
import { declaredAlignment, isNullPointerValid } from '../../../core/analysis/pointers';
import { isKnownNonZero } from '../../../core/analysis/values/non-zero';
import { intrinsicSet } from '../../../core/facts/intrinsics';
import { allocatorOf, freedPointer } from '../../../core/facts/library/allocators';
import { numberAttribute, type Attribute, type AttributeSet } from '../../../core/ir/attributes';
import { isValidCast } from '../../../core/ir/casts';
import { integerValue } from '../../../core/ir/constants';
import { setDetails } from '../../../core/ir/edit';
import { argumentAttribute, callHas, resultAttribute } from '../../../core/ir/effects';
import type { CallLike } from '../../../core/ir/instruction';
import { isReserved } from '../../../core/ir/intrinsics';
import { isVolatile } from '../../../core/ir/memory-operations';
import { indexType } from '../../../core/ir/type-layout';
import { scalarWidth } from '../../../core/ir/types';
import { fitsUnsigned, isPowerOfTwo } from '../../../core/numeric/integer';
import { addArgumentAttributes, addResultAttributes } from '../../../core/transform/memory-calls';
import { why } from '../../reason';
import { combine, EVERY_INTRINSIC, type Combine } from '../combine';
import type { Combiner } from '../combiner';
import { ignoreNullChoice } from '../memory/non-null';
import { removeUnusedAllocation } from '../memory/unused-allocations';

export const ANY_CALL = ['call', 'invoke', 'callbr'] as const;

/** Tries `apply` on calls of intrinsics too. */
function everyCall(apply: (call: CallLike, cx: Combiner) => boolean): Combine {
  return combine([...ANY_CALL, ...EVERY_INTRINSIC], apply);
}

const LEFT_AS_WRITTEN = intrinsicSet('llvm.objectsize', 'llvm.va_end');

/** `opt` adds nothing to these calls, and its later passes see the difference. */
function isLeftAsWritten(call: CallLike): boolean {
  if (call.intrinsic) return LEFT_AS_WRITTEN.has(call.intrinsic) || isVolatile(call);
  return call.opcode === 'call' && freedPointer(call) !== undefined;
}

export function changeFunctionAttributes(
  call: CallLike,
  change: (old: AttributeSet) => AttributeSet,
): void {
  const { attributes } = call.details;
  setDetails(call, { attributes: attributes.withFunction(change(attributes.fn)) });
}

export const NO_UNWIND = everyCall((call, cx) => {
  const { callee } = call;
  const isQuietAssembly = callee.kind === 'asm' && !callee.keywords.includes('unwind');
  const isBound = call.opcode === 'call' && cx.fn.attributes.fn.has('nounwind');
  if ((!isBound && !isQuietAssembly) || callHas(call, 'nounwind') || isLeftAsWritten(call))
    return false;
  const cause = isBound ? why`${cx.fn} never does` : 'its assembly is not marked unwind';
  return cx.change(call, why`${call} cannot unwind, because ${cause}`, () =>
    changeFunctionAttributes(call, (old) => old.with({ name: 'nounwind' })),
  );
});

export const ALLOCATION_RESULT = combine(ANY_CALL, (call, cx) => {
  const allocator = call.type.kind === 'pointer' ? allocatorOf(call) : undefined;
  if (!allocator) return false;
  const added: Attribute[] = [];
  const size = sizeOfWhole(call, { fn: cx.fn, choice: 'exact', nullIsUnknown: true });
  const name = resultAttribute(call, 'nonnull') ? 'dereferenceable' : 'dereferenceable_or_null';
  const fits =
    size && fitsUnsigned(size, Math.min(64, scalarWidth(indexType(cx.layout, call.type))));
  if (fits && call.details.attributes.result.number(name) !== size)
    added.push(numberAttribute(name, size));
  const align =
    allocator.alignment === undefined
      ? 0n
      : (integerValue(call.operand(allocator.alignment)) ?? 0n);
  if (isPowerOfTwo(align) && align < 1n << 32n && align > declaredAlignment(cx.layout, call)) {
    added.push(numberAttribute('align', align));
  }
  if (added.length === 0) return false;
  return cx.change(call, why`The arguments of ${call} tell how much it gives, or how aligned`, () =>
    addResultAttributes(call, ...added),
  );
});

export const NON_NULL_ARGUMENTS = everyCall((call, cx) => {
  const found: number[] = [];
  for (let index = 0, count = call.argumentCount; index < count; index++) {
    const pointer = call.operand(index);
    if (pointer.type.kind !== 'pointer') continue;
    const isAccessed = argumentAttribute(call, index, 'dereferenceable') !== undefined;
    if (
      argumentAttribute(call, index, 'nonnull') ??
      (isAccessed && !isNullPointerValid(pointer.type, cx.fn))
    ) {
      if (ignoreNullChoice(call, index, isAccessed, cx)) return true;
    } else if (isKnownNonZero(pointer, cx.query)) found.push(index);
  }
  if (found.length === 0 || isLeftAsWritten(call)) return false;
  const pointers = found.map((index) => call.operand(index));
  return cx.change(call, why`${call} now says that ${pointers} cannot be null`, () => {
    for (const index of found) addArgumentAttributes(call, index, { name: 'nonnull' });
  });
});

export const NOT_CONVERGENT = combine(ANY_CALL, (call, cx) => {
  const callee = call.calledFunction;
  if (!call.details.attributes.fn.has('convergent') || !callee) return false;
  if (callee.attributes.fn.has('convergent') || isReserved(callee)) return false;
  return cx.change(call, why`${callee} is not convergent, so ${call} is not`, () =>
    changeFunctionAttributes(call, (old) => old.without('convergent')),
  );
});

export const RETURNED_ARGUMENT = everyCall((call, cx) => {
  if (!call.hasUses || call.details.tail === 'musttail') return false;
  const argument = call.args.find((_, index) => argumentAttribute(call, index, 'returned'));
  if (
    !argument ||
    !(argument.type === call.type || isValidCast('bitcast', argument.type, call.type))
  ) {
    return false;
  }
  return cx.replace(call, why`${call} returns its argument ${argument}`, (b) =>
    b.cast('bitcast', argument, call.type),
  );
});

export const UNUSED_ALLOCATION = combine(
  ['call', 'invoke'],
  (call, cx) => allocatorOf(call)?.action === 'alloc' && removeUnusedAllocation(call, cx),
);
