/** Brings the declarations of intrinsics, and calls of their old forms, up to date. */
import { Builder } from '../../ir/builder';
import { FALSE } from '../../ir/constants';
import {
  erase,
  eraseGlobal,
  replaceAllUses,
  setFunctionAttributes,
  setGlobalName,
  takeName,
} from '../../ir/edit';
import type { IRFunction } from '../../ir/function';
import { is } from '../../ir/instruction';
import { matchIntrinsic, overloadName } from '../../ir/intrinsics';
import type { Module } from '../../ir/module';
import { declareIntrinsic, intrinsicAttributes } from '../intrinsic-declarations';

export function upgradeIntrinsics(module: Module): void {
  for (const fn of [...module.functions]) {
    const { intrinsic } = fn;
    if (!intrinsic || !fn.isDeclaration) continue;
    const overloads = matchIntrinsic(intrinsic, fn.functionType);
    if (!overloads) {
      if (isOldBitCount(fn)) addZeroArgument(fn, intrinsic.name);
    } else if (overloadName(intrinsic, overloads) === fn.name) {
      setFunctionAttributes(fn, intrinsicAttributes(intrinsic));
    } else {
      replaceAllUses(fn, declareIntrinsic(module, intrinsic.name, overloads));
      eraseGlobal(fn);
    }
  }
}

function isOldBitCount({ intrinsic, args }: IRFunction): boolean {
  return (intrinsic?.name === 'llvm.ctlz' || intrinsic?.name === 'llvm.cttz') && args.length === 1;
}

/** `ctlz` and `cttz` once had no argument to say whether zero gives poison. */
function addZeroArgument(old: IRFunction, name: string): void {
  setGlobalName(old, `${old.name}.old`);
  const fn = declareIntrinsic(old.module, name, [old.args[0].type]);
  for (const call of old.users) {
    if (!is(call, 'call') || call.calledFunction !== old || call.type !== old.args[0].type)
      continue;
    const upgraded = new Builder(call).call(fn, [call.operand(0), FALSE]);
    takeName(upgraded, call);
    replaceAllUses(call, upgraded);
    erase(call);
  }
  if (!old.hasUses) eraseGlobal(old);
}
