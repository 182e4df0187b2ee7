/** What calls cost: those in the callee, and the one that inlining removes. */
import { callsIntrinsic } from '../../../core/facts/intrinsics';
import { calledLibraryFunction } from '../../../core/facts/library';
import { isLoweredToCall } from '../../../core/facts/target/capabilities';
import { Builder } from '../../../core/ir/builder';
import { integerOfType, TRUE } from '../../../core/ir/constants';
import { argumentAttribute, callHas, mayWriteMemory } from '../../../core/ir/effects';
import type { IRFunction } from '../../../core/ir/function';
import type { CallLike } from '../../../core/ir/instruction';
import { Access, accessAnywhere, declaredEffects } from '../../../core/ir/memory-effects';
import { pointerSizedType, sizeInBits } from '../../../core/ir/type-layout';
import { scalarWidth } from '../../../core/ir/types';
import { lowerObjectSize } from '../../../core/transform/object-size';
import { why } from '../../reason';
import type { Forecast } from './forecast';
import { isFreeOnTarget } from './instructions';
import type { InlineOptions } from './options';
import type { Tally } from './tally';

/** A larger `byval` argument is copied by a call of `memcpy`. */
const MAX_WORDS_COPIED = 8;

/** The call instruction, and the setting up of its arguments. */
export function costOfCalling(call: CallLike, options: InlineOptions): number {
  const { layout } = call.fn.module;
  const instructions = call.args.reduce((count, { type }, index) => {
    const copied = argumentAttribute(call, index, 'byval')?.type;
    if (!copied) return count + 1;
    const words = Number(sizeInBits(layout, copied)) / scalarWidth(pointerSizedType(layout, type));
    return count + 2 * Math.min(Math.ceil(words), MAX_WORDS_COPIED);
  }, 1);
  return instructions * options.instructionCost + options.callPenalty;
}

/** A number in a string attribute of the call or of its callee, by which tests steer the inliner. */
export function numberOn(call: CallLike, key: string): number | undefined {
  const text =
    call.details.attributes.fn.string(key) ?? call.calledFunction?.attributes.fn.string(key);
  return text !== undefined && /^-?\d+$/.test(text) ? Number(text) : undefined;
}

/** `gainFrom` tells what it is worth that an indirect call turns out to call this function. */
export function isFreeCall(
  call: CallLike,
  tally: Tally,
  gainFrom: ((call: CallLike, target: IRFunction) => number) | undefined,
): boolean {
  const { forecast, cost, options } = tally;
  const stated = numberOn(call, 'call-inline-cost');
  if (stated !== undefined) {
    cost.add('calls', stated, 1);
    return true;
  }
  if (callHas(call, 'returns_twice') && !call.fn.attributes.fn.has('returns_twice')) {
    tally.obstacle ??= why`it calls a function that returns twice`;
  }
  if (callHas(call, 'noduplicate')) tally.hasUniqueCall = true;

  const known = forecast.constant(call.callee);
  const isKnown = known?.kind === 'function' && known.functionType === call.details.functionType;
  const target = isKnown ? known : undefined;
  if (call.intrinsic) return forecast.folds(call) || isFreeIntrinsic(call, tally);
  if (target === call.fn) tally.obstacle ??= why`it calls itself, so there would be no end`;

  const staysCall = target && isLoweredToCall(target) && !isCheckedInVain(call, forecast);
  if (!target || staysCall) cost.add('calls', call.argumentCount * options.instructionCost);
  if (staysCall && gainFrom && !call.calledFunction) {
    cost.add(why`an indirect call becomes one of ${target}`, -gainFrom(call, target));
  } else if (staysCall) cost.add('calls', options.callPenalty);
  const onlyReads =
    target && !(accessAnywhere(declaredEffects(target.attributes.fn)) & Access.write);
  if (mayWriteMemory(call) && !onlyReads) tally.clobber();
  return isFreeOnTarget(call, tally);
}

/** `__memcpy_chk` and its kin become intrinsics, where the length is known to fit. */
function isCheckedInVain(call: CallLike, forecast: Forecast): boolean {
  if (!/^__mem(cpy|move|pcpy|set)_chk$/.test(calledLibraryFunction(call) ?? '')) return false;
  const [length, room] = call.args.slice(2).map((size) => forecast.constant(size));
  return length?.kind === 'int' && room?.kind === 'int' && length.value <= room.value;
}

function isFreeIntrinsic(call: CallLike, tally: Tally): boolean {
  const { forecast } = tally;
  if (callsIntrinsic(call, 'tiedToFrame')) {
    tally.obstacle ??= why`it makes a call that needs a frame of its own`;
  }
  if (callsIntrinsic(call, 'returnsItsPointer')) {
    forecast.follow(call, call.operand(0), false);
    return true;
  }
  switch (call.intrinsic) {
    case 'llvm.memset':
    case 'llvm.memcpy':
    case 'llvm.memmove':
      // `sroa` can split these.
      tally.clobber();
      return false;
    case 'llvm.load.relative':
      tally.cost.add('calls', 3 * tally.options.instructionCost);
      return false;
    case 'llvm.is.constant':
      forecast.values.set(call, integerOfType(call.type, !!forecast.constant(call.operand(0))));
      return true;
    case 'llvm.objectsize': {
      // An answer that is not dynamic is a constant, so nothing is built.
      const answer = call.operand(3) === TRUE ? undefined : lowerObjectSize(call, true);
      if (answer) forecast.values.set(call, answer(new Builder(call)));
      return answer !== undefined;
    }
    default:
      if (mayWriteMemory(call) && !callsIntrinsic(call, 'assumeLike')) tally.clobber();
      return isFreeOnTarget(call, tally);
  }
}
