/** `qsort` and `bsearch`. They make the same comparisons as glibc's, in the same order. */
import { Access } from '../../../core/ir/memory-effects';
import { I32, PTR } from '../../../core/ir/types';
import { toSigned } from '../../../core/numeric/integer';
import { copyBytes } from '../../bytes';
import type { Routine } from '../../routine';
import { unsupported } from '../../stop';
import { wellDefined } from '../../undef';
import { NULL, type Pointer } from '../../values';
import { LibraryCall, type Row } from './call';
import { functionAt } from './function-pointers';
import { COMPARISONS } from './string';

type Comparison = (a: Pointer, b: Pointer) => Routine<number>;

function comparisonAt(c: LibraryCall, index: number): Comparison {
  const fn = functionAt(c, index, 2);
  const signature = { result: I32, operands: [PTR, PTR], flags: 0 };
  const row = COMPARISONS.find(([names]) => names.split(' ').includes(fn.name));
  if (fn.isDeclaration ? !row : fn.functionType.result !== I32) {
    const why = fn.isDeclaration ? 'is only declared' : 'does not return i32';
    unsupported(`@${c.name} with ${c.machine.labels.of(fn)}, which ${why}`);
  }
  return function* (a, b) {
    if (row && fn.isDeclaration) {
      return Number(row[2](new LibraryCall(c.machine, c.instruction, fn.name, signature, [a, b])));
    }
    const result = (yield { fn, args: [a, b] }) ?? 0n;
    return Number(toSigned(wellDefined(result, 'the result of the comparison') as bigint, 32));
  };
}

/** A merge sort, so elements that compare equal keep their order. */
function* sorted(elements: Pointer[], compare: Comparison): Routine<Pointer[]> {
  if (elements.length < 2) return elements;
  const half = Math.floor(elements.length / 2);
  const left = yield* sorted(elements.slice(0, half), compare);
  const right = yield* sorted(elements.slice(half), compare);
  const merged: Pointer[] = [];
  let [l, r] = [0, 0];
  while (l < left.length && r < right.length) {
    merged.push((yield* compare(left[l], right[r])) <= 0 ? left[l++] : right[r++]);
  }
  return merged.concat(left.slice(l), right.slice(r));
}

function* sort(c: LibraryCall): Routine {
  const [count, size, { memory }] = [c.size(1), c.size(2), c.machine];
  if (count < 2 || size === 0) return;
  const base = c.pointer(0);
  memory.locate(base, count * size, 1, Access.write, '@qsort');
  // Sorting takes a step or so for each element, even where the comparison is not the program's.
  c.machine.spend(32 * count);
  const elements = Array.from({ length: count }, (_, at) => base.plus(at * size));
  const order = yield* sorted(elements, comparisonAt(c, 3));
  // The comparison may have freed the array.
  const { object, offset } = memory.locate(base, count * size, 1, Access.write, '@qsort');
  const scratch = memory.allocate('heap', "qsort's copy", BigInt(count * size), 1);
  for (const [at, { address }] of order.entries()) {
    copyBytes(scratch, at * size, object, offset + Number(address - base.address), size);
  }
  copyBytes(object, offset, scratch, 0, scratch.size);
  memory.release(scratch);
}

function* search(c: LibraryCall): Routine {
  const compare = comparisonAt(c, 4);
  for (let [low, high] = [0, c.size(2)]; low < high;) {
    const middle = Math.floor((low + high) / 2);
    const element = c.pointer(1).plus(middle * c.size(3));
    const side = yield* compare(c.pointer(0), element);
    if (side === 0) return element;
    if (side < 0) high = middle;
    else low = middle + 1;
  }
  return NULL;
}

export const SORTING: readonly Row[] = [
  ['qsort', 'v piip', sort],
  ['bsearch', 'p ppiip', search],
];
