/** `llvm.vscale` can be asked for in any type that holds its greatest value. */
import { valueRange } from '../../../core/analysis/values/value-range';
import { intrinsicOf, is } from '../../../core/ir/instruction';
import { scalarWidth } from '../../../core/ir/types';
import { allOnes, bitLength } from '../../../core/numeric/integer';
import { declareIntrinsic } from '../../../core/syntax/intrinsic-declarations';
import { why } from '../../reason';
import { combine } from '../combine';

export const RESIZE_VSCALE = combine(['trunc', 'zext', 'sext'], (cast, cx) => {
  const { value, type, fn } = cast;
  if (intrinsicOf(value) !== 'llvm.vscale' || !fn.attributes.fn.has('vscale_range')) return false;
  const [, greatest] = valueRange(value, cx.query).bounds('unsigned');
  const room = is(cast, 'trunc')
    ? scalarWidth(type)
    : scalarWidth(value.type) - Number(is(cast, 'sext'));
  if (bitLength(greatest) > room || greatest === allOnes(scalarWidth(value.type))) return false;
  return cx.replace(
    cast,
    why`${value} is at most ${greatest}, so ${cast} does not change it`,
    (builder) => builder.call(declareIntrinsic(fn.module, 'llvm.vscale', [type]), []),
  );
});
