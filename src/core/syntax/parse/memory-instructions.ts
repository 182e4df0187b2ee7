import { createAlloca, createLoad, createStore, plainAccess } from '../../ir/create';
import { setFlags } from '../../ir/edit';
import { Flag } from '../../ir/flags';
import { newInstruction, NONE, type AccessDetails, type Instruction } from '../../ir/instruction';
import { ATOMIC_OPERATIONS, ORDERINGS, type Ordering } from '../../ir/opcodes';
import { abiAlignment, isSized, preferredAlignment, storeSize } from '../../ir/type-layout';
import { I1, isFirstClass, structType, VOID, type Type } from '../../ir/types';
import type { Value } from '../../ir/values';
import { typeText } from '../print/types';
import { parseAlignment } from './attributes';
import { parseFlags } from './operators';
import type { Parser } from './state';
import { parseAddressSpace, parseType } from './types';
import { parseTypedValue } from './values';

function parsePointer(p: Parser): Value {
  const { start } = p;
  const pointer = parseTypedValue(p);
  if (pointer.type.kind === 'pointer') return pointer;
  return p.fail(`memory is reached through a pointer, not ${typeText(pointer.type)}`, start);
}

function parseSyncScope(p: Parser): string {
  return p.accept('syncscope') ? p.inParentheses(() => p.string('the name of a scope')) : '';
}

function parseOrdering(p: Parser, what: string, forbidden: readonly Ordering[]): Ordering {
  const { start } = p;
  const ordering = p.expectOneOf(ORDERINGS, 'an ordering');
  return forbidden.includes(ordering) ? p.fail(`${what} cannot be ${ordering}`, start) : ordering;
}

function parseOptionalAlignment(p: Parser): number | undefined {
  if (!p.acceptOperandComma()) return undefined;
  if (!p.accept('align')) p.expected("'align' or a metadata attachment");
  return parseAlignment(p);
}

function checkSized(p: Parser, type: Type, start: number): void {
  if (!isSized(type)) p.fail(`${typeText(type)} has no size, so it cannot be in memory`, start);
}

export function parseAlloca(p: Parser): Instruction {
  const flags = parseFlags(p, Flag.inalloca | Flag.swifterror);
  const { start } = p;
  const type = parseType(p);
  let count: Value | undefined;
  let align: number | undefined;
  let addressSpace: number | undefined;
  while (p.acceptOperandComma()) {
    if (addressSpace !== undefined) p.expected("a metadata attachment: 'addrspace' comes last");
    if (p.accept('align')) align = parseAlignment(p);
    else if (p.is('addrspace')) addressSpace = parseAddressSpace(p);
    else if (!count && !align) count = parseTypedValue(p);
    else p.expected("'addrspace' or a metadata attachment");
  }
  if (count && count.type.kind !== 'integer') {
    p.fail(`the number of elements must be an integer, not ${typeText(count.type)}`, start);
  }
  if (align === undefined || ['function', 'label', 'metadata', 'token'].includes(type.kind)) {
    checkSized(p, type, start);
  }
  align ??= preferredAlignment(p.module.layout, type);
  const alloca = createAlloca(type, align, addressSpace, count);
  setFlags(alloca, flags);
  return alloca;
}

/** What follows the pointer of a load or store. */
function parseAccess(p: Parser, opcode: string, atomic: boolean, type: Type): AccessDetails {
  const start = p.previousEnd - 1;
  if (atomic) {
    const syncScope = parseSyncScope(p);
    const forbidden: Ordering[] = [opcode === 'load' ? 'release' : 'acquire', 'acq_rel'];
    const ordering = parseOrdering(p, `an atomic ${opcode}`, forbidden);
    const align = parseOptionalAlignment(p);
    if (!align) p.fail(`an atomic ${opcode} must say its alignment`, start);
    if (!isFirstClass(type)) checkSized(p, type, start);
    return { align, ordering, syncScope };
  }
  const written = parseOptionalAlignment(p);
  if (!written || !isFirstClass(type)) checkSized(p, type, start);
  return plainAccess(written ?? abiAlignment(p.module.layout, type));
}

export function parseLoad(p: Parser): Instruction {
  const atomic = p.accept('atomic');
  const flags = parseFlags(p, Flag.volatile);
  const type = parseType(p);
  p.expect(',', "after the type to load, as in 'load i32, ptr %p'");
  const pointer = parsePointer(p);
  return createLoad(type, pointer, parseAccess(p, 'load', atomic, type), flags);
}

export function parseStore(p: Parser): Instruction {
  const atomic = p.accept('atomic');
  const flags = parseFlags(p, Flag.volatile);
  const value = parseTypedValue(p);
  p.expect(',', 'after the value to store');
  const pointer = parsePointer(p);
  return createStore(value, pointer, parseAccess(p, 'store', atomic, value.type), flags);
}

export function parseFence(p: Parser): Instruction {
  const syncScope = parseSyncScope(p);
  const ordering = parseOrdering(p, 'a fence', ['unordered', 'monotonic']);
  return newInstruction('fence', VOID, NONE, 0, { ordering, syncScope });
}

/** Without `align`, an atomic operation is aligned to its own size. */
function parseAtomicAlignment(p: Parser, type: Type, start: number): number {
  checkSized(p, type, start);
  return parseOptionalAlignment(p) ?? Number(storeSize(p.module.layout, type));
}

export function parseCompareExchange(p: Parser): Instruction {
  const flags = parseFlags(p, Flag.weak | Flag.volatile);
  const pointer = parsePointer(p);
  p.expect(',', 'after the pointer');
  const expected = parseTypedValue(p);
  p.expect(',', 'after the value to compare with');
  const { start } = p;
  const replacement = parseTypedValue(p);
  const { type } = expected;
  if (replacement.type !== type) p.fail('both values of a cmpxchg need one type', start);
  const details = {
    syncScope: parseSyncScope(p),
    ordering: parseOrdering(p, 'a cmpxchg', ['unordered']),
    failureOrdering: parseOrdering(p, 'a failed cmpxchg', ['unordered', 'release', 'acq_rel']),
    align: parseAtomicAlignment(p, type, start),
  };
  const operands = [pointer, expected, replacement];
  return newInstruction('cmpxchg', structType([type, I1]), operands, flags, details);
}

export function parseAtomicUpdate(p: Parser): Instruction {
  const flags = parseFlags(p, Flag.volatile);
  const operation = p.expectOneOf(ATOMIC_OPERATIONS, 'an operation');
  const pointer = parsePointer(p);
  p.expect(',', 'after the pointer');
  const { start } = p;
  const value = parseTypedValue(p);
  const details = {
    operation,
    syncScope: parseSyncScope(p),
    ordering: parseOrdering(p, 'an atomicrmw', ['unordered']),
    align: parseAtomicAlignment(p, value.type, start),
  };
  return newInstruction('atomicrmw', value.type, [pointer, value], flags, details);
}
