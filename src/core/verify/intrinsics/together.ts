/** Rules about several calls of intrinsics at once, or about an intrinsic's other uses. */
import { basePointer } from '../../ir/base-pointer';
import { isComposite } from '../../ir/constants';
import type { IRFunction } from '../../ir/function';
import { isCallLike, type CallLike } from '../../ir/instruction';
import { isReserved } from '../../ir/intrinsics';
import type { Use } from '../../ir/use';
import type { Value } from '../../ir/values';
import { isUsed } from '../globals';
import type { Report } from '../report';
import { numberOf } from './rule';
import { findBundle } from '../../ir/bundles';

/** `calls` are those of one function. */
export function verifyIntrinsicsTogether(calls: readonly CallLike[], report: Report): void {
  const second = calls.filter(({ intrinsic }) => intrinsic === 'llvm.localescape').at(1);
  if (second) report.add(second, 'a function can call llvm.localescape only once');
}

export function verifyIntrinsicsOfModule(report: Report): void {
  const intrinsics = [...report.module.functions].filter(isReserved);
  for (const fn of intrinsics) {
    const misuse = fn.uses.find((use) => !isProperUse(use))?.user;
    if (!misuse) continue;
    const message = `${report.label(fn)} is an intrinsic: it can be called, but has no address`;
    report.add(isComposite(misuse) ? fn : misuse, message);
  }
  verifyDeoptimizers(intrinsics, report);
  verifyRecoveredSlots(intrinsics, report);
}

function overloadsOf(name: string, intrinsics: readonly IRFunction[]): IRFunction[] {
  return intrinsics.filter((fn) => fn.intrinsic?.name === name);
}

function callsOf(name: string, intrinsics: readonly IRFunction[]): CallLike[] {
  const users = overloadsOf(name, intrinsics).flatMap((fn) => fn.users);
  return users.filter(isCallLike).filter((call) => call.intrinsic === name);
}

function verifyDeoptimizers(intrinsics: readonly IRFunction[], report: Report): void {
  const [first, ...others] = overloadsOf('llvm.experimental.deoptimize', intrinsics);
  for (const fn of others) {
    if (fn.properties.callingConvention === first.properties.callingConvention) continue;
    report.add(fn, 'all forms of llvm.experimental.deoptimize need one calling convention');
  }
}

function verifyRecoveredSlots(intrinsics: readonly IRFunction[], report: Report): void {
  const slotCounts = new Map<Value, number>();
  for (const call of callsOf('llvm.localescape', intrinsics)) {
    slotCounts.set(call.fn, call.argumentCount);
  }
  for (const call of callsOf('llvm.localrecover', intrinsics)) {
    const count = slotCounts.get(basePointer(call.operand(0))) ?? 0;
    if (numberOf(call.args[2]) >= count) {
      report.add(call, 'llvm.localrecover asks for a slot that llvm.localescape was not given');
    }
  }
}

function isProperUse({ user, index, value }: Use): boolean {
  if (isComposite(user)) return !isUsed(user);
  if (!isCallLike(user)) return false;
  if (index === user.operandCount - 1) return true;
  return findBundle(user, 'clang.arc.attachedcall')?.[0] === value;
}
