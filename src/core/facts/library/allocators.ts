/**
 * Functions that manage the heap. Most say so with `allockind`, `allocsize`, `allocptr` and
 * `allocalign`, as Rust's do and as `malloc` does after `inferattrs`. C++'s `new` and `delete`, and
 * a few others, are known by name.
 */
import { ALLOCATION_KINDS } from '../../ir/attribute-table';
import { AttributeList, type Attribute } from '../../ir/attributes';
import { integerValue } from '../../ir/constants';
import type { CallLike } from '../../ir/instruction';
import type { Value } from '../../ir/values';
import { calledLibraryFunction, type LibraryName } from '.';

/** Arguments are named by their positions. */
export interface Allocator {
  /** `undefined` for a function that only says, with `allocsize`, how large its result is. */
  readonly action: 'alloc' | 'realloc' | 'free' | undefined;
  /** Memory must be freed by a function of the family that allocated it. */
  readonly family?: string;
  /** The size is the product of these. None, if it is not known. */
  readonly size: readonly number[];
  readonly alignment?: number;
  /** What it frees or resizes. */
  readonly pointer?: number;
  /** What new bytes hold at first, if that is known. */
  readonly contents?: 'uninitialized' | 'zeroed';
}

/** `new` and `delete` as the Itanium ABI and Microsoft's spell them. The arrays' are apart. */
const OPERATORS: readonly [prefix: RegExp, action: 'alloc' | 'free', family: string][] = [
  [/^_Znw/, 'alloc', '_Znwm'],
  [/^_Zdl/, 'free', '_Znwm'],
  [/^_Zna/, 'alloc', '_Znam'],
  [/^_Zda/, 'free', '_Znam'],
  [/^\?\?2@/, 'alloc', '??2@YAPAXI@Z'],
  [/^\?\?3@/, 'free', '??2@YAPAXI@Z'],
  [/^\?\?_U@/, 'alloc', '??_U@YAPAXI@Z'],
  [/^\?\?_V@/, 'free', '??_U@YAPAXI@Z'],
  [/^__kmpc_alloc_shared/, 'alloc', '__kmpc_alloc_shared'],
  [/^__kmpc_free_shared/, 'free', '__kmpc_alloc_shared'],
];

function allocatorNamed(name: LibraryName): Allocator | undefined {
  if (/^(__)?strn?dup$/.test(name)) return { action: 'alloc', family: 'malloc', size: [] };
  const [, action, plainFamily] = OPERATORS.find(([prefix]) => prefix.test(name)) ?? [];
  if (!action) return undefined;
  const isAligned = name.includes('St11align_val_t');
  const family = isAligned ? `${plainFamily}St11align_val_t` : plainFamily;
  if (action === 'free') return { action, family, size: [], pointer: 0 };
  const alignment = isAligned ? 1 : undefined;
  return { action, family, size: [0], alignment, contents: 'uninitialized' };
}

const allocators = new Map<LibraryName, Allocator | undefined>();

/** For the library's allocators that need no attributes. */
export function libraryAllocator(name: LibraryName | undefined): Allocator | undefined {
  if (name && !allocators.has(name)) allocators.set(name, allocatorNamed(name));
  return name && allocators.get(name);
}

/** What the attributes of a function say, and those of a call of it, which come first. */
export function declaredAllocator(
  callee: AttributeList,
  call = AttributeList.EMPTY,
): Allocator | undefined {
  const get = (name: string): Attribute | undefined => call.fn.get(name) ?? callee.fn.get(name);
  const [kind, size] = [get('allockind'), get('allocsize')];
  if (!kind && !size) return undefined;
  const mask = Number(kind?.numbers?.[0] ?? 0);
  const says = (word: string): boolean => (mask & (1 << ALLOCATION_KINDS.indexOf(word))) !== 0;
  const marked = (name: string): number | undefined =>
    [call, callee]
      .map(({ parameters }) => parameters.findIndex((set) => set.has(name)))
      .find((position) => position >= 0);
  return {
    action: (['alloc', 'realloc', 'free'] as const).find(says),
    family: call.fn.string('alloc-family') ?? callee.fn.string('alloc-family'),
    size: size?.numbers?.map(Number) ?? [],
    alignment: marked('allocalign'),
    pointer: marked('allocptr'),
    contents: (['uninitialized', 'zeroed'] as const).find(says),
  };
}

export function allocatorOf(call: CallLike): Allocator | undefined {
  const callee = call.calledFunction;
  if (callee?.intrinsic) return undefined;
  const name = calledLibraryFunction(call);
  const allocator =
    libraryAllocator(name) ??
    declaredAllocator(callee?.attributes ?? AttributeList.EMPTY, call.details.attributes);
  // The library's own functions free their first argument, whether or not that is marked.
  const isUnmarked = name && allocator?.action === 'free' && allocator.pointer === undefined;
  return isUnmarked ? { ...allocator, pointer: 0 } : allocator;
}

/** The pointer that a call frees. That of a `realloc` does not count: it may stay where it is. */
export function freedPointer(call: CallLike): Value | undefined {
  const { action, pointer } = allocatorOf(call) ?? {};
  return action === 'free' && pointer !== undefined ? call.operand(pointer) : undefined;
}

/** How many bytes a call allocates, if its arguments tell. */
export function allocatedSize(call: CallLike): bigint | undefined {
  const factors = allocatorOf(call)?.size.map((at) => integerValue(call.operand(at))) ?? [];
  if (factors.length === 0 || !factors.every((factor) => factor !== undefined)) return undefined;
  return factors.reduce((product, factor) => product * factor);
}
