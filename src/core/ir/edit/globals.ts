/** Adding, erasing and changing functions, variables and aliases. */
import { invariant } from '../../support/invariant';
import type { AttributeList } from '../attributes';
import { destroyConstant, isComposite, poison, type Constant } from '../constants';
import type { IRFunction } from '../function';
import { GlobalOperand } from '../globals';
import type { GlobalProperties, GlobalValue, GlobalVariable } from '../globals';
import type { Attachment } from '../metadata';
import type { Module } from '../module';
import { reportEdit } from '../listeners';
import { relinkUse, unlinkUse, Use } from '../use';
import { writable } from '../writable';
import { eraseBlock } from './blocks';
import { dropOperands } from './instructions';
import { replaceConstants } from './replace';

function listOf(module: Module, { kind }: GlobalValue): Set<GlobalValue> {
  const { variables, aliases, ifuncs, functions } = module;
  const lists = { variable: variables, alias: aliases, ifunc: ifuncs, function: functions };
  return lists[kind] as Set<GlobalValue>;
}

/** Adds it after the others of its kind. If its name is taken, it gets one like `name.1`. */
export function addGlobal<G extends GlobalValue>(module: Module, global: G): G {
  invariant(!global.parent, 'a global is in one module at most');
  writable<GlobalValue>(global).parent = module;
  writable<GlobalValue>(global).name = module.symbols.claim(global.name, global);
  listOf(module, global).add(global);
  reportEdit('inserted', global);
  return global;
}

/** Deletes an unused global. */
export function eraseGlobal(global: GlobalValue): void {
  if (global.kind === 'function') eraseBody(global);
  for (const use of global.operandUses) if (use) unlinkUse(use);
  const doomed = new Set<Constant>([global]);
  for (const constant of doomed) {
    for (const user of constant.users) if (isComposite(user)) doomed.add(user);
  }
  dropUnusedConstants(global);
  invariant(!global.hasUses, 'an erased global has no uses');
  reportEdit('erased', global);
  for (const { metadataUses, type } of doomed) {
    for (const mention of metadataUses?.slice() ?? []) mention.retarget(poison(type));
  }
  const { module } = global;
  module.symbols.release(global.name);
  listOf(module, global).delete(global);
  writable(global).parent = undefined;
}

/** Erases a function, whose id, place and uses go to another. The uses keep their order. */
export function supersede(old: IRFunction, fn: IRFunction): void {
  const list = listOf(old.module, old);
  const order = [...list].filter((other) => other !== fn);
  eraseBody(old);
  const uses = old.uses.filter(({ user }) => user.kind === 'instruction');
  replaceConstants(new Map([[old, fn]]));
  for (const use of uses.toReversed()) relinkUse(use, fn);
  eraseGlobal(old);
  writable(fn).id = old.id;
  list.clear();
  for (const other of order) list.add(other === old ? fn : other);
}

/** Erases every block, which makes the function a declaration. */
export function eraseBody(fn: IRFunction): void {
  for (const inst of fn.instructions) dropOperands(inst);
  for (const block of fn.blocks) eraseBlock(block);
}

/** Constants outlive their last use, and would make the values inside them look used. */
export function dropUnusedConstants(constant: Constant): void {
  for (const user of new Set(constant.users)) {
    if (!isComposite(user)) continue;
    dropUnusedConstants(user);
    if (!user.hasUses) destroyConstant(user);
  }
}

export function setGlobalName(global: GlobalValue, name: string): void {
  const { symbols } = global.module;
  symbols.release(global.name);
  writable(global).name = symbols.claim(name, global);
  reportEdit('changed', global);
}

export function setGlobalProperties(global: GlobalValue, changes: Partial<GlobalProperties>): void {
  writable(global).properties = { ...global.properties, ...changes };
  reportEdit('changed', global);
}

/** `index` is one of `GlobalOperand`. */
export function setGlobalOperand(
  global: GlobalValue,
  index: number,
  value: Constant | undefined,
): void {
  const uses = [...global.operandUses];
  const old = uses[index];
  if (old) unlinkUse(old);
  uses[index] = value && new Use(global, index, value);
  writable(global).operandUses = uses;
  reportEdit('changed', global);
}

/** The variable takes on the type of its new initializer. */
export function setInitializer(variable: GlobalVariable, initializer: Constant): void {
  writable(variable).valueType = initializer.type;
  setGlobalOperand(variable, GlobalOperand.initializer, initializer);
}

/** Moves these variables to the end, in this order. That shows only in how the module is printed. */
export function orderVariables(module: Module, variables: readonly GlobalVariable[]): void {
  for (const variable of variables) {
    const list = listOf(module, variable);
    if (list.delete(variable)) list.add(variable);
  }
}

export function setGlobalAttachments(global: GlobalValue, all: readonly Attachment[]): void {
  writable(global).attachments = all;
  reportEdit('changed', global);
}

export function setFunctionAttributes(fn: IRFunction, attributes: AttributeList): void {
  writable(fn).attributes = attributes;
  reportEdit('changed', fn);
}
