/** An intrinsic may be called without a declaration. Each call's type says which one it means. */
import { addGlobal, setUse } from '../../ir/edit';
import { IRFunction } from '../../ir/function';
import { isCallLike, type CallLike } from '../../ir/instruction';
import { findIntrinsic, isTargetIntrinsicName, matchIntrinsic } from '../../ir/intrinsics';
import type { Module } from '../../ir/module';
import { declareIntrinsic } from '../intrinsic-declarations';
import { typeText } from '../print/types';
import { isDebugIntrinsicName } from '../upgrade/debug-info';
import { upgradeIntrinsic } from '../upgrade/intrinsics';
import { failAt, type Reference } from './reference';
import type { Parser } from './state';

interface UndeclaredCall {
  readonly name: string;
  readonly at: Reference;
  readonly call: CallLike;
}

/** Takes the `llvm.` names off the list of undefined globals, and gives their calls by name. */
export function takeUndeclaredIntrinsics(p: Parser): UndeclaredCall[] {
  const { pending } = p.globals;
  const calls: UndeclaredCall[] = [];
  for (const [name, { at, standIn }] of pending) {
    if (typeof name !== 'string' || !name.startsWith('llvm.')) continue;
    for (const { user: call, index } of standIn.uses) {
      if (!isCallLike(call) || index !== call.operandCount - 1) {
        failAt(at, `@${name} is named like an intrinsic, so it can only be called`);
      }
      calls.push({ name, at, call });
    }
    if (!standIn.metadataUses) pending.delete(name);
  }
  return calls.sort((a, b) => Number(a.name > b.name) - Number(a.name < b.name));
}

export function declareForCall(module: Module, { name, at, call }: UndeclaredCall): void {
  const type = call.details.functionType;
  const callee = call.operandUses[call.operandCount - 1];
  const intrinsic = findIntrinsic(name);
  const overloads = intrinsic && matchIntrinsic(intrinsic, type);
  if (overloads) return setUse(callee, declareIntrinsic(module, intrinsic.name, overloads));

  const fn = new IRFunction(name, type, module.layout.programSpace);
  const earlier = module.symbols.get(name);
  const isKept = isTargetIntrinsicName(name) || isDebugIntrinsicName(name);
  if (isKept && earlier?.valueType === type) return setUse(callee, earlier);
  setUse(callee, addGlobal(module, fn));
  if (upgradeIntrinsic(fn) || isKept) return;
  if (intrinsic) failAt(at, `@${name} cannot be called as ${typeText(type)}`);
  failAt(at, `@${name} is not an intrinsic of LLVM 22, and is not declared`);
}
