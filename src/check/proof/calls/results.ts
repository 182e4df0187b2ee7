/** The promises that tie the result of a call to its arguments. */
import { FAST_MATH, Flag } from '../../../core/ir/flags';
import type { CallLike } from '../../../core/ir/instruction';
import { scalarType } from '../../../core/ir/types';
import { isPowerOfTwo } from '../../../core/numeric/integer';
import type { Execution } from '../execution/execution';
import type { Promises } from '../execution/promises';
import { plainPointer } from '../memory/addresses';
import { sizeFrom } from '../memory/allocation';
import { requireRoom } from '../memory/bounds';
import { settle } from '../terms/choices';
import { differ, equals, isAligned } from '../terms/compare';
import { and, anyOf, not, or } from '../terms/logic';
import { FALSE, isConstant, type Term } from '../terms/term';
import { REWRITE_FLAGS, underFlags } from '../values/floats';
import { hasUndef, scalarsOf, termsOf, type Lane, type Lanes } from '../values/lanes';
import { reinterpret } from '../values/operations';

export function keepResultPromises(
  cx: Execution,
  call: CallLike,
  promises: Promises,
  args: readonly Lanes[],
  result: Lanes,
): Lanes {
  if (result.length === 0) return result;
  if (promises.has('nocreateundeforpoison')) {
    const lanes = args.flat();
    if (hasUndef(lanes.flatMap(termsOf))) cx.suspect(`${call.callee.name} makes no poison`);
    else
      cx.onlyIf(not(anyOf(lanes.map(({ poison }) => poison))), () =>
        result.forEach((lane) => cx.wellDefined(lane)),
      );
  }
  if (call.type.kind === 'pointer')
    requireAllocated(cx, promises, args, result[0], call.type.addressSpace);
  const index = args.findIndex((_, at) => promises.on(at, 'returned'));
  if (index < 0) return result;
  const returned = reinterpret(cx, args[index], result[0].bits.width);
  const faults = returned.map(({ bits, poison }, at) => {
    const [given, got, isPoison] = settle([bits, result[at].bits, poison]);
    return and(not(isPoison), or(result[at].poison, differ(given, got)));
  });
  cx.undefinedIf(anyOf(faults));
  return returned;
}

/** `allocsize` and `allocalign`. */
function requireAllocated(
  cx: Execution,
  promises: Promises,
  args: readonly Lanes[],
  lane: Lane,
  space: number,
): void {
  const pointer = plainPointer(cx, lane, space);
  const { address } = pointer;
  const plain = (index: number | bigint): Term => settle([args[Number(index)][0].bits])[0];
  for (const { fn } of promises.lists) {
    const factors = fn.get('allocsize')?.numbers?.map(plain);
    if (!factors) continue;
    const [size] = sizeFrom(factors, address.width);
    cx.onlyIf(and(not(lane.poison), not(equals(address, 0)), not(equals(size, 0))), () =>
      requireRoom(cx, pointer, size, false),
    );
    cx.wellDefined(lane);
  }
  const index = args.findIndex((_, at) => promises.on(at, 'allocalign'));
  if (index < 0) return;
  const wanted = plain(index);
  if (isConstant(wanted) && isPowerOfTwo(wanted.value))
    cx.undefinedIf(not(isAligned(address, wanted.value)));
  else cx.suspect(`allocalign ${wanted.id}`);
}

/** `nnan` and `ninf` on a call are about its arguments as well as its result. */
export function underCallFlags(
  cx: Execution,
  call: CallLike,
  args: readonly Lanes[],
  result: Lanes,
): Lanes {
  const flags = call.flags & FAST_MATH;
  if (flags === 0) return result;
  const faults = call.args.flatMap(({ type }, index) =>
    args[index].map(
      (lane) => underFlags(cx, flags, scalarType(type), { ...lane, poison: FALSE }, false).poison,
    ),
  );
  const freedoms = flags & (REWRITE_FLAGS | Flag.nsz);
  for (let flag = 1; flag <= freedoms; flag <<= 1)
    if (freedoms & flag) cx.suspect(`${call.calledFunction?.name} has flag ${flag}`);
  return scalarsOf(call.type).map((scalar, index) => {
    const lane = underFlags(cx, flags, scalar, result[index]);
    return { ...lane, poison: or(lane.poison, anyOf(faults)) };
  });
}
