/** Loads and stores of only those lanes that a mask names. With a constant mask they may be plain ones. */
import { isDereferenceable } from '../../../core/analysis/pointers';
import { splatSource } from '../../../core/analysis/values/lanes';
import type { Builder } from '../../../core/ir/builder';
import {
  constantAggregate,
  integerOfType,
  integerValue,
  isAllOnes,
  isNullValue,
  isUndefOrPoison,
  membersOf,
  nullValue,
} from '../../../core/ir/constants';
import { createLoad, createStore, plainAccess } from '../../../core/ir/create';
import { setAttachments, setOperand } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import type { CallLike, Instruction } from '../../../core/ir/instruction';
import { I1, I32, memberCount, scalarType, type Type } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { alignmentOfArgument } from '../../../core/transform/memory-calls';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';
import { callIntrinsic, splat } from './build';
import { demandedLanes, demandLanesOf } from './demanded-lanes';
import { laneCount } from './masks';

function lanesOf(mask: Value): readonly Value[] {
  return (laneCount(mask) > 0 && isConstant(mask) && membersOf(mask)) || [mask];
}

const isOn = (lane: Value): boolean => isAllOnes(lane) || isUndefOrPoison(lane);
const isOff = (lane: Value): boolean => isNullValue(lane) || isUndefOrPoison(lane);

function alignmentOf(call: CallLike, pointer: number): number {
  return alignmentOfArgument(call, pointer) ?? 1;
}

function addLike(builder: Builder, call: CallLike, access: Instruction): Instruction {
  setAttachments(builder.add(access), call.attachments);
  return access;
}

const LOAD_NOTHING = combine(['masked.load', 'masked.gather'], (call, cx) => {
  const [, mask, otherwise] = call.args;
  return (
    lanesOf(mask).every(isOff) && cx.replace(call, why`${call} loads no lane`, () => otherwise)
  );
});

const LOAD_ALL = combine(['masked.load'], (call, cx) => {
  const [pointer, mask, otherwise] = call.args;
  const align = alignmentOf(call, 0);
  const load = (b: Builder): Value =>
    addLike(b, call, createLoad(call.type, pointer, plainAccess(align)));
  if (lanesOf(mask).every(isOn)) return cx.replace(call, why`${call} loads every lane`, load);
  if (!isDereferenceable(cx.layout, pointer, call.type, align)) return false;
  return cx.replace(
    call,
    why`All of ${pointer} can be read, so ${call} is a load and a select`,
    (b) => b.select(mask, load(b), otherwise),
  );
});

const GATHER_ONE = combine(['masked.gather'], (call, cx) => {
  const pointer = isAllOnes(call.operand(1)) && splatSource(call.operand(0));
  if (!pointer) return false;
  return cx.replace(call, why`${call} loads every lane from ${pointer}`, (b) =>
    splat(
      b,
      b.add(createLoad(scalarType(call.type), pointer, plainAccess(alignmentOf(call, 0)))),
      call.type,
    ),
  );
});

const STORE_NOTHING = combine(
  ['masked.store', 'masked.scatter'],
  (call, cx) =>
    lanesOf(call.operand(2)).every(isOff) &&
    cx.erase(call, why`Deleted ${call}, which stores no lane`),
);

const STORE_ALL = combine(['masked.store'], (call, cx) => {
  const [value, pointer, mask] = call.args;
  if (!lanesOf(mask).every(isOn)) return false;
  return cx.erase(call, why`${call} stores every lane`, (b) => {
    addLike(b, call, createStore(value, pointer, plainAccess(alignmentOf(call, 1))));
  });
});

function lastIndexOf(builder: Builder, type: Type): Value {
  const count = integerOfType(I32, memberCount(type));
  const isScalable = type.kind === 'vector' && type.scalable;
  const length = isScalable
    ? builder.binary('mul', callIntrinsic(builder, 'llvm.vscale', I32, []), count, '', Flag.nuw)
    : count;
  return builder.binary('sub', length, integerOfType(I32, 1));
}

/** Lanes that go to one address are stored in order, so the last one stays. */
const SCATTER_TO_ONE = combine(['masked.scatter'], (call, cx) => {
  const [values, pointers, mask] = call.args;
  const pointer = splatSource(pointers);
  const scalar = lanesOf(mask).some(isOn) ? splatSource(values) : undefined;
  if (!pointer || (!scalar && !isAllOnes(mask))) return false;
  return cx.erase(
    call,
    why`${call} stores all its lanes to ${pointer}, where only the last one stays`,
    (b) => {
      const value = scalar ?? b.extractElement(values, lastIndexOf(b, values.type));
      addLike(b, call, createStore(value, pointer, plainAccess(alignmentOf(call, 1))));
    },
  );
});

const UNSTORED_LANES = combine(['masked.store', 'masked.scatter'], (call, cx) => {
  const mask = call.operand(2);
  return isConstant(mask) && [0, 1].some((at) => demandLanesOf(call, at, mask, cx));
});

/** The lanes that are active are those whose number, added to the first operand, is below the second. */
const ACTIVE_LANES = combine(['get.active.lane.mask'], (call, cx) => {
  const [start, end] = call.args.map(integerValue);
  if (start === undefined || end === undefined) return false;
  const count = start < end ? end - start : 0n;
  const reason = why`${call} makes the first ${count} lanes active`;
  if (count === 0n) return cx.replace(call, reason, () => nullValue(call.type));
  if (laneCount(call) > 0) {
    const lanes = Array.from({ length: laneCount(call) }, (_, lane) =>
      integerOfType(I1, lane < count),
    );
    return cx.replace(call, reason, () => constantAggregate(call.type, lanes));
  }
  return (
    start > 0n &&
    cx.change(call, reason, () =>
      [0n, count].forEach((bound, at) =>
        setOperand(call, at, integerOfType(call.operand(at).type, bound)),
      ),
    )
  );
});

export const MASKED_ACCESSES: Combines = [
  LOAD_NOTHING,
  demandedLanes(['masked.load', 'masked.gather']),
  LOAD_ALL,
  GATHER_ONE,
  STORE_NOTHING,
  STORE_ALL,
  SCATTER_TO_ONE,
  UNSTORED_LANES,
  ACTIVE_LANES,
];
