/** `"denormal-fp-math"`: the modes in which the smallest floats count as zero. */
import type { AttributeSet } from '../../core/ir/attributes';
import type { IRFunction } from '../../core/ir/function';
import { decodeFloat, type FloatFormat } from '../../core/numeric/float';
import { classOfFloat, FloatClass } from '../../core/numeric/float-class';
import { signedMin } from '../../core/numeric/integer';
import type { Frame } from '../frame';
import type { Machine } from '../machine';

type Direction = 'input' | 'output';

const FIXED_MODES = ['ieee', 'preserve-sign', 'positive-zero'];
const known = new WeakMap<AttributeSet, boolean>();

/** Whether the function allows subnormal numbers to be taken for zero. */
export function flushesSubnormals({ attributes: { fn } }: IRFunction): boolean {
  let flushes = known.get(fn);
  if (flushes === undefined) {
    flushes = fn.all.some(({ name, text = '' }) => {
      return name.startsWith('"denormal-fp-math') && !/^ieee(,ieee)?$/.test(text);
    });
    known.set(fn, flushes);
  }
  return flushes;
}

/** A mode that is `dynamic` is that of the caller, and in the end one that the seed picks. */
function modeOf(machine: Machine, direction: Direction, format: FloatFormat): string {
  for (let frame: Frame | undefined = machine.frame; frame; frame = frame.caller) {
    const { fn } = frame.code.fn.attributes;
    const own = format.name === 'float' ? fn.string('denormal-fp-math-f32') : undefined;
    const [output, input = output] = (own ?? fn.string('denormal-fp-math') ?? 'ieee').split(',');
    const mode = direction === 'input' ? input : output;
    if (mode !== 'dynamic') return mode;
  }
  return FIXED_MODES[machine.outside.seed % FIXED_MODES.length];
}

/** The zero that a float becomes, if it is subnormal and the mode flushes it. */
export function flushed(
  machine: Machine,
  direction: Direction,
  format: FloatFormat,
  bits: bigint,
): bigint {
  if (!(classOfFloat(format, decodeFloat(format, bits)) & FloatClass.subnormal)) return bits;
  const mode = modeOf(machine, direction, format);
  if (mode === 'preserve-sign') return bits & signedMin(format.width);
  return mode === 'positive-zero' ? 0n : bits;
}
