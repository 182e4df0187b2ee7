/** `"denormal-fp-math"`: a function may run on hardware that treats subnormal floats as zero. */
import { floatOfType, type Constant } from '../../ir/constants';
import { foldLanes, type Folded } from '../../ir/fold';
import type { IRFunction } from '../../ir/function';
import { scalarType, type Type } from '../../ir/types';
import { finite } from '../../numeric/float';
import { classOfFloat, FloatClass } from '../../numeric/float-class';

/** Each is `ieee`, `preserve-sign`, `positive-zero` or `dynamic`. */
export function denormalModes(
  fn: IRFunction | undefined,
  type: Type,
): { readonly output: string; readonly input: string } {
  const scalar = scalarType(type);
  const isSingle = scalar.kind === 'float' && scalar.format.name === 'float';
  const attributes = fn?.attributes.fn;
  const special = isSingle ? attributes?.string('denormal-fp-math-f32') : undefined;
  const modes = special || attributes?.string('denormal-fp-math') || 'ieee';
  const [output, input = output] = modes.split(',');
  return { output, input };
}

/** What the hardware makes of the constant, unless that is only known at run time. */
export function flushed(constant: Constant, mode: string): Folded {
  if (mode === 'ieee') return constant;
  if (constant.kind !== 'float') {
    const isVector = constant.kind === 'aggregate' || constant.kind === 'splat';
    return isVector
      ? foldLanes(constant.type, [constant], (lane) => flushed(lane, mode))
      : constant;
  }
  const { type, value } = constant;
  if (!(classOfFloat(type.format, value) & FloatClass.subnormal)) return constant;
  if (mode === 'dynamic') return undefined;
  return floatOfType(type, finite(value.negative && mode === 'preserve-sign', 0n, 0));
}
