/** Brings the declarations of intrinsics, and calls of their old forms, up to date. */
import { Builder } from '../../ir/builder';
import { poison } from '../../ir/constants';
import { copyInstruction } from '../../ir/create';
import {
  erase,
  eraseGlobal,
  replaceAllUses,
  setDetails,
  setFunctionAttributes,
  setGlobalName,
  setSourceOffset,
  takeName,
} from '../../ir/edit';
import type { IRFunction } from '../../ir/function';
import { is, type CallLike } from '../../ir/instruction';
import {
  findIntrinsic,
  isReserved,
  matchIntrinsic,
  overloadName,
  type Intrinsic,
} from '../../ir/intrinsics';
import type { Module } from '../../ir/module';
import { functionType, structType, VOID, type FunctionType } from '../../ir/types';
import type { Value } from '../../ir/values';
import { declareIntrinsic, intrinsicAttributes } from '../intrinsic-declarations';
import { findOldForm, rearranged, upgradedType, type OldForm } from './old-intrinsics';

export function upgradeIntrinsics(module: Module): void {
  for (const fn of [...module.functions]) {
    if (isReserved(fn) && fn.isDeclaration) upgradeIntrinsic(fn);
  }
}

/** Tells whether the declaration is, or has now been replaced by, one of today's. */
export function upgradeIntrinsic(fn: IRFunction): boolean {
  const form = findOldForm(fn);
  if (form) return upgradeOldForm(fn, form);
  const { intrinsic } = fn;
  if (!intrinsic) return false;
  const overloads = matchIntrinsic(intrinsic, fn.functionType);
  if (!overloads) return upgradeStructResult(fn, intrinsic);
  if (overloadName(intrinsic, overloads) === fn.name) {
    setFunctionAttributes(fn, intrinsicAttributes(intrinsic, fn.functionType));
  } else {
    setGlobalName(fn, `${fn.name}.old`);
    replaceAllUses(fn, declareIntrinsic(fn.module, intrinsic.name, overloads));
    eraseGlobal(fn);
  }
  return true;
}

/** Declares the overload with this type, if there is one, in the place of `old`. */
function redeclare(old: IRFunction, name: string, type: FunctionType): IRFunction | undefined {
  const intrinsic = findIntrinsic(name);
  const isMarker = name.startsWith('llvm.lifetime.');
  const overloads = isMarker ? type.parameters : intrinsic && matchIntrinsic(intrinsic, type);
  if (!intrinsic || !overloads) return undefined;
  setGlobalName(old, `${old.name}.old`);
  return declareIntrinsic(old.module, intrinsic.name, overloads);
}

/** Puts what `rebuild` gives in the place of each call, and then erases the declaration. */
function replaceCalls(
  old: IRFunction,
  rebuild: (call: CallLike, builder: Builder) => Value | undefined,
): void {
  for (const call of new Set(old.users)) {
    if (!is(call, 'call') || call.calledFunction !== old) continue;
    const replacement = rebuild(call, new Builder(call));
    if (replacement?.kind === 'instruction') setSourceOffset(replacement, call.sourceOffset);
    if (call.type !== VOID) {
      replaceAllUses(call, replacement?.type === call.type ? replacement : poison(call.type));
    }
    erase(call);
  }
  if (!old.hasUses) eraseGlobal(old);
}

function upgradeOldForm(old: IRFunction, form: OldForm): boolean {
  const name = form.becomes && form.name.exec(old.name)?.[0].replace(form.name, form.becomes);
  const losesResult = form.result && form.result !== old.functionType.result;
  if (losesResult && old.users.some((call) => call.hasUses)) return false;
  const fn = name ? redeclare(old, name, upgradedType(form, old.functionType)) : undefined;
  if (name && !fn) return false;
  replaceCalls(old, (call, builder) => {
    const args = rearranged(form, call.args, (added) => added);
    const newCall = (): CallLike => {
      const made = builder.call(fn ?? old, args);
      takeName(made, call);
      return made;
    };
    if (form.rebuild) return form.rebuild(call, builder, newCall);
    if (form.arity || !fn) return newCall();
    // Only the name has changed, so the call stays as it was written.
    const copy = builder.add(copyInstruction(call, call.operands.with(-1, fn)));
    takeName(copy, call);
    return copy;
  });
  return true;
}

/** An intrinsic with several results could once return them in a named or packed struct. */
function upgradeStructResult(old: IRFunction, intrinsic: Intrinsic): boolean {
  const { result, parameters, variadic } = old.functionType;
  if (result.kind !== 'struct') return false;
  const type = functionType(structType(result.fields), parameters, variadic);
  const fn = redeclare(old, intrinsic.name, type);
  if (!fn) return false;
  replaceCalls(old, (call, builder) => {
    const results = builder.call(fn, call.args);
    setDetails(results, { attributes: call.details.attributes });
    return result.fields.reduce<Value>(
      (all, _, index) => builder.insertValue(all, builder.extractValue(results, [index]), [index]),
      poison(result),
    );
  });
  return true;
}
