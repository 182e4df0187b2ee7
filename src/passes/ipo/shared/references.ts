/** Which globals each global mentions, in its body or its initializer. */
import { isComposite, type Constant } from '../../../core/ir/constants';
import type { Comdat, GlobalValue } from '../../../core/ir/globals';
import type { Module } from '../../../core/ir/module';
import { isGlobal, type Value } from '../../../core/ir/values';

export type References = ReadonlyMap<GlobalValue, ReadonlySet<GlobalValue>>;

export function referencesIn(module: Module): References {
  return new Map(module.globals.map((global) => [global, mentionedBy(global)]));
}

export function mentionedBy(global: GlobalValue): Set<GlobalValue> {
  const constants = new Set<Value>();
  for (const user of global.kind === 'function' ? [global, ...global.instructions] : [global]) {
    for (const use of user.operandUses) {
      if (use && (isGlobal(use.value) || isComposite(use.value))) constants.add(use.value);
    }
  }
  const mentioned = new Set<GlobalValue>();
  for (const constant of constants) {
    if (isGlobal(constant)) mentioned.add(constant);
    else if (isComposite(constant))
      for (const use of constant.operandUses) constants.add(use.value);
  }
  return mentioned;
}

/** An alias is in the comdat of what it names. */
export function comdatOf(global: GlobalValue): Comdat | undefined {
  let object: Constant = global;
  while (object.kind === 'alias' || object.kind === 'expression') {
    object = object.kind === 'expression' ? object.operands[0] : object.target;
  }
  return isGlobal(object) ? object.properties.comdat : undefined;
}
