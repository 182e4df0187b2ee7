/** Linkage, comdats and initializers of globals, and the arrays that LLVM itself reads. */
import { basePointer } from '../ir/base-pointer';
import { isComposite, isNullValue } from '../ir/constants';
import { USED_LISTS, type GlobalValue, type GlobalVariable } from '../ir/globals';
import type { MDNode } from '../ir/metadata';
import { isScalable, isSized, pointerSizedType } from '../ir/type-layout';
import { I32, pointerType, type Type } from '../ir/types';
import { isGlobal, type Value } from '../ir/values';
import { typeText } from '../syntax/print/types';
import { constantComplaint } from './constants';
import { rangeListComplaint } from './ranges';
import { firstComplaint, unless, type Complaint, type Report } from './report';
import { misfitIn } from './special-types';

/** Whether the linker must find its definition in another module. */
export function isDefinedElsewhere(global: GlobalValue): boolean {
  return global.isDeclaration || global.properties.linkage === 'available_externally';
}

export function verifyGlobal(global: GlobalValue, report: Report): void {
  const complaint =
    linkageComplaint(global) ??
    storageComplaint(global) ??
    comdatComplaint(global, report) ??
    firstComplaint(global.attachments, ({ kind, node }) => {
      return attachmentComplaint(global, kind, node, report);
    });
  if (complaint) report.add(global, `${report.label(global)} ${complaint}`);
  for (const use of global.operandUses) {
    if (use) report.add(global, constantComplaint(use.value, report));
  }
}

function linkageComplaint(global: GlobalValue): Complaint {
  const { linkage } = global.properties;
  if (global.isDeclaration && linkage !== 'external' && linkage !== 'extern_weak') {
    return `is only declared, so it cannot be ${linkage}`;
  }
  if (linkage !== 'appending') return undefined;
  const isArray = global.kind === 'variable' && global.valueType.kind === 'array';
  return unless(isArray, 'is appending, which only a variable that is an array can be');
}

function storageComplaint(global: GlobalValue): Complaint {
  const { dllStorage, visibility } = global.properties;
  if (dllStorage === 'dllexport' && visibility === 'hidden') {
    return 'is dllexport, so it cannot be hidden';
  }
  if (dllStorage !== 'dllimport') return undefined;
  if (visibility) return `is dllimport, so it cannot be ${visibility}`;
  return unless(isDefinedElsewhere(global), 'is dllimport, so it cannot be defined here');
}

function comdatComplaint(global: GlobalValue, { module }: Report): Complaint {
  const { comdat } = global.properties;
  if (!comdat) return undefined;
  if (isDefinedElsewhere(global)) return 'is not defined here, so it cannot be in a comdat';
  const isPrivate = module.symbols.get(comdat.name)?.properties.linkage === 'private';
  if (!isPrivate || !usesCoff(module.triple)) return undefined;
  return 'is in a comdat named after a private global, which Windows does not allow';
}

function usesCoff(triple: string): boolean {
  return /-(windows|win32|uefi|mingw|cygwin|coff)/.test(triple) && !/(elf|macho)$/.test(triple);
}

function attachmentComplaint(
  global: GlobalValue,
  kind: string,
  node: MDNode,
  { module }: Report,
): Complaint {
  if (kind === 'absolute_symbol') {
    const type = pointerSizedType(module.layout, global.type);
    const complaint = rangeListComplaint(node, type, 'may be full');
    return complaint && `has a faulty !absolute_symbol: ${complaint}`;
  }
  if (kind !== 'associated' && kind !== 'implicit.ref') return undefined;
  const value = node.valueAt(0);
  if (node.operands.length !== 1 || value?.type.kind !== 'pointer') {
    return `needs exactly one pointer in its !${kind}`;
  }
  return unless(basePointer(value) !== global, `cannot name itself in its !${kind}`);
}

export function verifyVariable(variable: GlobalVariable, report: Report): void {
  const complaint =
    contentsComplaint(variable) ?? commonComplaint(variable) ?? listComplaint(variable, report);
  if (complaint) report.add(variable, `${report.label(variable)} ${complaint}`);
}

function contentsComplaint({ valueType, initializer }: GlobalVariable): Complaint {
  if (initializer && initializer.type !== valueType) {
    return `holds ${typeText(valueType)}, but its initializer is ${typeText(initializer.type)}`;
  }
  if (initializer && !isSized(valueType)) {
    return `cannot be defined, because ${typeText(valueType)} has no size`;
  }
  if (isScalable(valueType)) return 'cannot hold a scalable vector, whose size is not fixed';
  const misfit = misfitIn(valueType, 'global');
  return misfit && `cannot hold ${typeText(misfit)}, which its target keeps out of globals`;
}

function commonComplaint({ properties, initializer }: GlobalVariable): Complaint {
  if (properties.linkage !== 'common' || !initializer) return undefined;
  if (!isNullValue(initializer)) return 'is common, so it must start as zero';
  if (properties.isConstant) return "is common, so it must be 'global', not 'constant'";
  return unless(!properties.comdat, 'is common, so it cannot be in a comdat');
}

const FUNCTION_LISTS = ['llvm.global_ctors', 'llvm.global_dtors'];
/** The lists of what the linker must keep. Their entries have to be globals. */

function listComplaint(list: GlobalVariable, report: Report): Complaint {
  const holdsFunctions = FUNCTION_LISTS.includes(list.name);
  if (!holdsFunctions && !USED_LISTS.includes(list.name)) return undefined;
  const { initializer, valueType } = list;
  if (initializer && list.properties.linkage !== 'appending') return 'must be appending';
  if (isUsed(list)) return 'is read by LLVM itself, and the program cannot use it';
  if (valueType.kind !== 'array') return undefined;
  if (holdsFunctions) {
    const fits = isStartupEntry(valueType.element, report.module.layout.programSpace);
    return unless(fits, 'must be an array of { i32, ptr, ptr }: a priority, a function and data');
  }
  if (valueType.element.kind !== 'pointer') return 'must be an array of pointers';
  if (!initializer) return undefined;
  if (initializer.kind !== 'aggregate') return 'must list its globals one by one';
  const odd = initializer.operands.find((member) => {
    const base = basePointer(member);
    return !isGlobal(base) || base.kind === 'ifunc' || base.name === '';
  });
  return odd && `can only list globals that have names, not ${report.label(odd)}`;
}

/** A constant that nothing uses any more may linger on a use list, and does not count. */
export function isUsed(value: Value): boolean {
  const reached = new Set([value]);
  for (const each of reached) {
    for (const user of each.users) {
      if (!isComposite(user)) return true;
      reached.add(user);
    }
  }
  return false;
}

function isStartupEntry(type: Type, programSpace: number): boolean {
  if (type.kind !== 'struct' || type.fields.length !== 3) return false;
  const [priority, fn, data] = type.fields;
  return priority === I32 && fn === pointerType(programSpace) && data.kind === 'pointer';
}
