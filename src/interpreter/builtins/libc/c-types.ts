/** The types of C whose size depends on the target. */
import {
  floatType,
  I32,
  integerType,
  type FloatType,
  type IntegerType,
} from '../../../core/ir/types';
import { pointerLayout } from '../../../core/target/data-layout';
import type { Machine } from '../../machine';

export function sizeType({ layout }: Machine): IntegerType {
  return integerType(pointerLayout(layout, 0).width);
}

export function longType(machine: Machine): IntegerType {
  return /windows/.test(machine.module.triple) ? I32 : sizeType(machine);
}

export function longDoubleType({ module: { triple } }: Machine): FloatType {
  if (/msvc|^arm64-apple|^(arm|thumb)(?!64)/.test(triple)) return floatType('double');
  return floatType(/^(x86|amd64|i\d86|$)/.test(triple) ? 'x86_fp80' : 'fp128');
}
