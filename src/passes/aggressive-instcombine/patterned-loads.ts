/**
 * A load from a constant that repeats itself needs no address, if every place that the address can
 * be holds the same value.
 *
 *   load i16 from "\01\00\01\00\01\00" + 2 * i     =>     1
 */
import { underlyingObject } from '../../core/analysis/alias/objects';
import { fixedContents, readConstant } from '../../core/analysis/fold/loads';
import { asAddress } from '../../core/analysis/pointers';
import { addressSteps, bytesAdded, strideOf } from '../../core/ir/address';
import { Flag } from '../../core/ir/flags';
import { is, type Load } from '../../core/ir/instruction';
import { allocationSize, isScalable, storeSize } from '../../core/ir/type-layout';
import type { Value } from '../../core/ir/values';
import { greatestCommonDivisor } from '../../core/numeric/integer';
import { spendFuel } from '../../core/support/fuel';
import { why } from '../reason';
import { replaceIdiom, type Idiom } from './idiom';

const MAX_BYTES = 4096n;

/** The offset from `object` is `first` and some multiple of `stride`. */
function possibleOffsets({ pointer, fn }: Load, object: Value): [first: bigint, stride: bigint] {
  const { layout } = fn.module;
  let [base, offset, stride] = [pointer, 0n, 0n];
  for (let address = asAddress(base); address; address = asAddress(base)) {
    spendFuel();
    for (const step of addressSteps(address.elementType, address.indices) ?? []) {
      if (isScalable(step.struct ?? step.reached)) return [0n, 1n];
      if (step.index.kind === 'int') offset += bytesAdded(layout, step, step.index.signed);
      else {
        // A product that wraps round stays a multiple only of powers of two.
        const size = strideOf(layout, step);
        stride = greatestCommonDivisor(stride, address.flags & Flag.nusw ? size : size & -size);
      }
    }
    base = address.pointer;
  }
  return base === object && stride > 0n
    ? [((offset % stride) + stride) % stride, stride]
    : [0n, 1n];
}

export const loadFromPattern: Idiom = (load, cx) => {
  if (!is(load, 'load') || load.has(Flag.volatile) || isScalable(load.type)) return false;
  const object = underlyingObject(load.pointer);
  const contents = object.kind === 'variable' && fixedContents(object);
  const { layout } = load.fn.module;
  if (!contents) return false;
  const size = allocationSize(layout, contents.type);
  if (size === 0n || size > MAX_BYTES) return false;
  // An aligned address is an aligned offset, if the object starts at one.
  const align = load.details.align <= object.properties.align ? BigInt(load.details.align) : 1n;
  const offsets = possibleOffsets(load, object);
  const [first, stride] = offsets[1] < align ? [0n, align] : offsets;
  const value = readConstant(layout, contents, first, load.type);
  if (!value) return false;
  for (let at = first; at + storeSize(layout, load.type) <= size; at += stride)
    if (readConstant(layout, contents, at, load.type) !== value) return false;
  return replaceIdiom(load, cx, why`${object} has ${value} wherever ${load} can read`, () => value);
};
