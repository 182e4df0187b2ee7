/**
 * A lane of a `bitcast` is some bits of what was cast.
 *
 *   %v = bitcast i32 %x to <4 x i8>            %s = lshr i32 %x, 16
 *   %r = extractelement %v, i64 2        =>    %r = trunc i32 %s to i8
 */
import { laneOf } from '../../../core/analysis/values/lanes';
import { integerOfType } from '../../../core/ir/constants';
import { is, type Instruction } from '../../../core/ir/instruction';
import { integerType, memberCount, scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';
import { isCommonWidth } from '../shared/widths';
import { laneNamedBy } from './masks';

export function isGoodWidth(width: number, { layout }: Combiner): boolean {
  return isCommonWidth(width) || layout.nativeWidths.includes(width);
}

/** How far from the low end of `whole` its part number `part` lies, where each is as wide as `inst`. */
function shiftTo(part: number, whole: Value, inst: Instruction, { layout }: Combiner): number {
  const width = scalarWidth(inst.type);
  return layout.bigEndian ? scalarWidth(whole.type) - (part + 1) * width : part * width;
}

function replaceByBits(inst: Instruction, whole: Value, shift: number, cx: Combiner): true {
  return cx.replace(inst, why`${inst} is the bits of ${whole} from bit ${shift} up`, (b) => {
    const bits = b.cast('bitcast', whole, integerType(scalarWidth(whole.type)));
    const shifted =
      shift === 0 ? bits : b.binary('lshr', bits, integerOfType(bits.type, shift), 'extelt.offset');
    return b.cast(
      'bitcast',
      b.cast('trunc', shifted, integerType(scalarWidth(inst.type))),
      inst.type,
    );
  });
}

export const EXTRACT_BITS = combine(['extractelement'], (inst, cx) => {
  const [cast, lane] = [inst.operand(0), laneNamedBy(inst)];
  if (!is(cast, 'bitcast') || lane === undefined) return false;
  const source = cast.value;
  if (source.type.kind === 'integer') {
    const shift = shiftTo(lane, source, inst, cx);
    const pays = cast.hasOneUse && (shift === 0 || isGoodWidth(source.type.width, cx));
    return pays && replaceByBits(inst, source, shift, cx);
  }
  if (source.type.kind !== 'vector') return false;
  const parts = memberCount(cast.type) / source.type.length;
  if (parts === 1) {
    const scalar = laneOf(source, lane);
    return (
      scalar &&
      cx.replace(inst, why`${inst} is the bits of ${scalar}`, (b) =>
        b.cast('bitcast', scalar, inst.type),
      )
    );
  }
  const written = is(source, 'insertelement') ? laneNamedBy(source) : undefined;
  if (!is(source, 'insertelement') || written === undefined || !Number.isInteger(parts))
    return false;
  const [base, scalar] = source.operands;
  const bothGo = source.hasOneUse && cast.hasOneUse;
  if (Math.floor(lane / parts) !== written) {
    return (
      bothGo &&
      cx.replace(inst, why`${source} writes other bits than those that ${inst} reads`, (b) =>
        b.extractElement(b.cast('bitcast', base, cast.type), inst.operand(1)),
      )
    );
  }
  // Each float costs one more cast.
  const floats = [scalar, inst].filter(({ type }) => type.kind === 'float').length;
  const shift = shiftTo(lane % parts, scalar, inst, cx);
  if (floats > (bothGo ? 1 : 0) || (shift > 0 && !cast.hasOneUse)) return false;
  return replaceByBits(inst, scalar, shift, cx);
});
