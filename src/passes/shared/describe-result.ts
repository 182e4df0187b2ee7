/** Tells a function's callers what it can return, by the attributes of its result. */
import { isNonNull, type LatticeValue } from '../../core/analysis/lattice/value';
import type { Attribute } from '../../core/ir/attributes';
import { setFunctionAttributes } from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import { scalarType } from '../../core/ir/types';
import { IntegerRange } from '../../core/numeric/range';
import type { PassContext } from '../pass';
import { why } from '../reason';

export function describeResult(
  fn: IRFunction,
  returned: LatticeValue,
  cx: PassContext<unknown>,
): void {
  const { attributes } = fn;
  const type = fn.functionType.result;
  const addAttribute = (attribute: Attribute): void =>
    setFunctionAttributes(fn, attributes.withResult(attributes.result.with(attribute)));

  if (isNonNull(returned) && type.kind === 'pointer' && !attributes.result.has('nonnull')) {
    cx.rewrite(why`${fn} never returns null`, () => addAttribute({ name: 'nonnull' }));
  }
  if (returned.kind !== 'range' || returned.orUndef) return;
  if (returned.range.size === 1n || type.kind === 'struct') return;
  const ends = attributes.result.get('range')?.numbers;
  const old = ends && IntegerRange.halfOpen(returned.range.width, ends[0], ends[1]);
  const range = old?.intersect(returned.range) ?? returned.range;
  if (old?.equals(range)) return;
  const attribute = { name: 'range', type: scalarType(type), numbers: [range.lower, range.upper] };
  cx.rewrite(why`What ${fn} returns is ${range.toString()}`, () => addAttribute(attribute));
}
