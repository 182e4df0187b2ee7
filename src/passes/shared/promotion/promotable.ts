/** Which stack slots can become values, and what keeps the others in memory. */
import { isNullValue } from '../../../core/ir/constants';
import { Flag } from '../../../core/ir/flags';
import type { IRFunction } from '../../../core/ir/function';
import {
  intrinsicOf,
  isCallLike,
  type Alloca,
  type Instruction,
} from '../../../core/ir/instruction';
import { isAggregate } from '../../../core/ir/types';
import { isInstruction, type Value } from '../../../core/ir/values';
import { isLifetimeMarker } from '../../../core/transform/dead-code';
import type { PassContext } from '../../pass';
import { why, type Reason } from '../../reason';

export function entryAllocas(fn: IRFunction): Alloca[] {
  return fn.entry.instructions.filter((inst) => inst.opcode === 'alloca');
}

export function explainLateAllocas(fn: IRFunction, cx: PassContext<unknown>): void {
  if (cx.isQuiet) return;
  for (const inst of fn.instructions) {
    if (inst.opcode !== 'alloca' || inst.block.isEntry) continue;
    cx.missed(why`${inst} stays in memory: only allocas in the entry block are promoted`);
  }
}

/** A call that only tells the optimizer something about a pointer, and can do without it. */
function isHint(user: Value): boolean {
  return isLifetimeMarker(user) || intrinsicOf(user) === 'llvm.assume';
}

export function isPromotable(alloca: Alloca): boolean {
  return obstacleToPromotion(alloca) === undefined;
}

export function obstacleToPromotion(alloca: Alloca): Reason | undefined {
  for (let use = alloca.firstUse; use; use = use.next) {
    const obstacle = isInstruction(use.user) && obstacleIn(use.user, alloca);
    if (obstacle) return obstacle;
  }
  return undefined;
}

export function obstacleIn(user: Instruction, alloca: Alloca): Reason | undefined {
  const { elementType } = alloca.details;
  switch (user.opcode) {
    case 'load':
    case 'store': {
      if (user.opcode === 'store' && user.value === alloca) return howAddressEscapes(user);
      if (user.has(Flag.volatile)) return why`${user} is volatile, so it must really happen`;
      const { type } = user.opcode === 'load' ? user : user.value;
      if (type === elementType) return undefined;
      return why`${user} treats it as another type than it was allocated with`;
    }
    case 'getelementptr':
      if (user.indices.every(isNullValue) && user.users.every(isHint)) return undefined;
      if (!isAggregate(elementType)) return howAddressEscapes(user);
      return why`${user} points at a part of it,
        and only a slot that is used whole can be one value`;
    case 'bitcast':
    case 'addrspacecast':
      return user.users.every(isHint) ? undefined : howAddressEscapes(user);
    default:
      if (isHint(user) || intrinsicOf(user) === 'llvm.fake.use') return undefined;
      return howAddressEscapes(user);
  }
}

/** For a user that wants the address itself, which a value does not have. */
export function howAddressEscapes(user: Instruction): Reason {
  if (isCallLike(user)) return why`its address is passed to ${user.callee}`;
  switch (user.opcode) {
    case 'store':
      return why`its address is stored in ${user.pointer}`;
    case 'ret':
      return why`its address is returned`;
    case 'ptrtoint':
      return why`${user} turns its address into a number`;
    case 'icmp':
      return why`${user} compares its address`;
    case 'phi':
    case 'select':
      return why`${user} chooses between its address and another`;
    default:
      return why`its address is used by ${user}`;
  }
}
