/** Writes down in attributes what a function can return, and what it can be passed. */
import { isNonNull, type LatticeValue } from '../../core/analysis/lattice/value';
import type { Attribute, AttributeSet } from '../../core/ir/attributes';
import { setFunctionAttributes } from '../../core/ir/edit';
import type { Argument, IRFunction } from '../../core/ir/function';
import { scalarType, type Type } from '../../core/ir/types';
import { IntegerRange } from '../../core/numeric/range';
import type { PassContext } from '../pass';
import { why } from '../reason';

interface Finding {
  readonly attribute: Attribute;
  readonly words: string;
}

export function describeResult(
  fn: IRFunction,
  state: LatticeValue,
  cx: PassContext<unknown>,
): void {
  const { attributes } = fn;
  const found = newsIn(state, fn.functionType.result, attributes.result);
  if (!found) return;
  cx.rewrite(why`What ${fn} returns is ${found.words}`, () =>
    setFunctionAttributes(fn, attributes.withResult(attributes.result.with(found.attribute))),
  );
}

export function describeParameter(
  parameter: Argument,
  state: LatticeValue,
  cx: PassContext<unknown>,
): void {
  const { fn, index, type, attributes } = parameter;
  const found = newsIn(state, type, attributes);
  if (!found) return;
  cx.rewrite(why`In every call of ${fn}, ${parameter} is ${found.words}`, () =>
    setFunctionAttributes(fn, fn.attributes.withParameter(index, attributes.with(found.attribute))),
  );
}

/** What the lattice value says that the attributes do not. */
function newsIn(state: LatticeValue, type: Type, known: AttributeSet): Finding | undefined {
  if (isNonNull(state) && type.kind === 'pointer' && !known.has('nonnull')) {
    return { attribute: { name: 'nonnull' }, words: 'not null' };
  }
  if (state.kind !== 'range' || state.orUndef) return undefined;
  if (state.range.size === 1n || type.kind === 'struct') return undefined;
  const ends = known.get('range')?.numbers;
  const old = ends && IntegerRange.halfOpen(state.range.width, ends[0], ends[1]);
  const range = old?.intersect(state.range) ?? state.range;
  if (old?.equals(range)) return undefined;
  const attribute = { name: 'range', type: scalarType(type), numbers: [range.lower, range.upper] };
  return { attribute, words: range.toString() };
}
