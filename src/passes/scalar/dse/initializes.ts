/**
 * `initializes((0, 8))` on an argument promises that the callee writes those bytes before it reads
 * them, so the call kills earlier stores as a store would.
 */
import type { AliasAnalysis } from '../../../core/analysis/alias';
import { wholeObject, type MemoryLocation } from '../../../core/analysis/alias/location';
import { underlyingObject } from '../../../core/analysis/alias/objects';
import { Captured, provenanceCapturedBefore } from '../../../core/analysis/captures';
import { isHiddenOnUnwind } from '../../../core/analysis/object-visibility';
import { argumentAttribute, callEffects, callHas } from '../../../core/ir/effects';
import type { CallLike } from '../../../core/ir/instruction';
import { Access, effectsOn } from '../../../core/ir/memory-effects';
import type { Value } from '../../../core/ir/values';
import { toSigned } from '../../../core/numeric/integer';
import { lesser } from '../../../core/numeric/range';

/** How many bytes from the pointer on are written, by the time anybody can look. */
function initializedBytes(call: CallLike, index: number): bigint {
  const bounds = argumentAttribute(call, index, 'initializes')?.numbers?.map((bound) =>
    toSigned(bound, 64),
  );
  const start = bounds?.findIndex((bound, at) => at % 2 === 0 && bound === 0n) ?? -1;
  if (!bounds || start < 0 || argumentAttribute(call, index, 'byval')) return 0n;
  const object = underlyingObject(call.operand(index));
  // The promise does not hold if the callee throws.
  const isSafeOnUnwind =
    callHas(call, 'nounwind') ||
    argumentAttribute(call, index, 'dead_on_unwind') ||
    (call.opcode === 'call' && isHiddenOnUnwind(object));
  return isSafeOnUnwind && !mayReachOtherwise(call, object) ? bounds[start + 1] : 0n;
}

/** The promise is about one argument. The callee could still read the old bytes through a global. */
function mayReachOtherwise(call: CallLike, object: Value): boolean {
  const own =
    effectsOn('argmem', Access.readwrite) | effectsOn('inaccessiblemem', Access.readwrite);
  return (
    (callEffects(call) & ~own) !== 0 &&
    provenanceCapturedBefore(object, call, true) !== Captured.nothing
  );
}

export function initializedLocations(call: CallLike, aliases: AliasAnalysis): MemoryLocation[] {
  const { args } = call;
  return args.flatMap((pointer, index) => {
    let size = initializedBytes(call, index);
    // Any other argument that reaches the same bytes must make the same promise.
    for (let other = 0; other < args.length && size > 0n; other++) {
      if (other === index || args[other].type.kind !== 'pointer') continue;
      const overlap = aliases.overlap(wholeObject(pointer), wholeObject(args[other]));
      if (overlap !== 'no')
        size = overlap === 'must' ? lesser(size, initializedBytes(call, other)) : 0n;
    }
    return size > 0n ? { pointer, size, tagged: call } : [];
  });
}
