/** What the inliner asks of the target. */
import type { IRFunction } from '../../ir/function';
import type { Switch } from '../../ir/instruction';
import { indexType } from '../../ir/type-layout';
import { PTR, scalarWidth, type Type } from '../../ir/types';
import { greater, lesser } from '../../numeric/range';
import { hasDivergentBranches, isLegalType } from './capabilities';
import { subtargetOf, type Family } from './subtarget';

/** What the threshold is multiplied by. On a GPU, a call is far dearer than its code. */
export function inliningMultiplier(callee: IRFunction): number {
  return hasDivergentBranches(callee) && !callee.module.triple.startsWith('r600') ? 11 : 1;
}

/** These say what is fast, or are not needed by any code that a callee can hold. */
const HARMLESS_FEATURE = /^(slow|fast|prefer|false-deps|idiv[lq]-to)-|^(cx16|sahf|nopl|64bit)$/;

/** Processors that have nothing beyond the features that irlab knows of them. */
const PLAIN_PROCESSOR = /^(generic|x86-64(-v\d)?|)$/;

/** Only then are the two sure to pass every type in the same registers. */
export function haveSameProcessor(a: IRFunction, b: IRFunction): boolean {
  return ['target-cpu', 'target-features'].every((key) => {
    return a.attributes.fn.string(key) === b.attributes.fn.string(key);
  });
}

/** Whether the caller may run every instruction that the callee may hold. */
export function areInlineCompatible(caller: IRFunction, callee: IRFunction): boolean {
  const [outer, inner] = [caller, callee].map(subtargetOf);
  if (outer.family === 'none') return haveSameProcessor(caller, callee);
  if (inner.cpu !== outer.cpu && !PLAIN_PROCESSOR.test(inner.cpu)) return false;
  return [...inner.features].every(
    (name) => outer.features.has(name) || HARMLESS_FEATURE.test(name),
  );
}

/** Whether float arithmetic with a result of this type will be a call into a library. */
export function isEmulatedFloat(fn: IRFunction, type: Type): boolean {
  if (subtargetOf(fn).family === 'none') return false;
  if (type.kind === 'float' && fn.attributes.fn.string('use-soft-float') === 'true') return true;
  return !isLegalType(fn, type) || (type.kind === 'float' && scalarWidth(type) === 128);
}

/** How a `switch` will probably be compiled. */
export type SwitchLowering =
  | { readonly kind: 'jump table'; readonly entries: number }
  /** A cluster is a case, or several that one test of a bit mask covers. */
  | { readonly kind: 'comparisons'; readonly clusters: number };

const MIN_JUMP_TABLE_CASES: Partial<Record<Family, number>> = { aarch64: 10, wasm: 2 };

/** For one, two and three destinations: the fewest cases for which bit tests pay. */
const MIN_BIT_TEST_CASES = [3, 5, 6];

export function switchLowering({ cases, fn }: Switch): SwitchLowering {
  const { family } = subtargetOf(fn);
  const oneByOne = { kind: 'comparisons', clusters: cases.length } as const;
  if (family === 'none' || cases.length === 0) return oneByOne;
  const values = cases.map(({ value }) => value.signed);
  const span = values.reduce(greater) - values.reduce(lesser) + 1n;
  const destinations = new Set(cases.map(({ block }) => block)).size;
  const fitsInWord = span <= scalarWidth(indexType(fn.module.layout, PTR));
  if (fitsInWord && cases.length >= (MIN_BIT_TEST_CASES[destinations - 1] ?? Infinity)) {
    return { kind: 'comparisons', clusters: 1 };
  }
  const { fn: attributes } = fn.attributes;
  if (attributes.string('no-jump-tables') === 'true') return oneByOne;
  const percentFilled = fn.prefersSmallCode ? 40n : 10n;
  const isDense = BigInt(cases.length) * 100n >= span * percentFilled;
  if (cases.length < (MIN_JUMP_TABLE_CASES[family] ?? 4) || !isDense) return oneByOne;
  return { kind: 'jump table', entries: Number(span) };
}
