/**
 * A load can take its value from an access a few instructions above it. `gvn` looks further.
 *
 *   store i32 %x, ptr %p
 *   %v = load i32, ptr %p     =>     %v is %x
 */
import { locationOf } from '../../../core/analysis/alias/location';
import { isUnorderedAccess, mayWriteMemory } from '../../../core/ir/effects';
import type { Instruction } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import {
  castSameBits,
  MAX_INSTRUCTIONS_SCANNED,
  valueLeftBy,
} from '../../../core/transform/available-load';
import { mergeMetadata } from '../../../core/transform/merge-metadata';
import { why } from '../../reason';
import { combine } from '../combine';

export const FORWARD_TO_LOAD = combine(['load'], (load, cx) => {
  if (!isUnorderedAccess(load)) return false;
  const between: Instruction[] = [];
  let value: Value | undefined;
  let source = load.previous;
  for (; source && between.length < MAX_INSTRUCTIONS_SCANNED; source = source.previous) {
    value = valueLeftBy(source, load, load.pointer);
    if (value) break;
    between.push(source);
  }
  if (!source || !value) return false;
  const location = locationOf(load);
  if (between.some((inst) => mayWriteMemory(inst) && cx.aliases.mayWrite(inst, location))) {
    return false;
  }
  const [known, earlier] = [value, source];
  return cx.replace(load, why`${load} reads what ${earlier} has just shown to be there`, (b) => {
    if (known === earlier) mergeMetadata(earlier, load, false);
    return castSameBits(b, known, load.type, `${load.name}.cast`);
  });
});
