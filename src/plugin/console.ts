/** The `console` of a plugin. It shows IR as IR, and says from which line it was called. */
import type { Type } from '../core/ir/types';
import { ValueBase } from '../core/ir/use';
import { enclosingFunction } from '../core/ir/listeners';
import { Module } from '../core/ir/module';
import { isLocal, type Value } from '../core/ir/values';
import { writeFunction } from '../core/syntax/print/function';
import { instructionText } from '../core/syntax/print/instructions';
import { numberLocals, STABLE_NUMBERING } from '../core/syntax/print/numbering';
import { TypePrinter, typeText } from '../core/syntax/print/types';
import { Writer } from '../core/syntax/print/writer';
import type { LogLine } from '../passes/pass';

/** A log in an endless loop would otherwise fill the memory before the fuel ran out. */
const MAX_LINES = 1000;
const MAX_LINE_LENGTH = 10_000;
const MAX_ITEMS = 50;
const DEEPEST = 3;

const METHODS = ['log', 'info', 'debug', 'warn', 'error'];

export function consoleOf(log: (line: LogLine) => void, where: () => number | undefined): object {
  let count = 0;
  const write = (...items: unknown[]): void => {
    if (++count === MAX_LINES + 1) log({ text: `Only ${MAX_LINES} lines are shown.` });
    if (count > MAX_LINES) return;
    const text = items.map((item) => (typeof item === 'string' ? item : show(item, 0))).join(' ');
    const shown = text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text;
    log({ text: shown, line: where() });
  };
  return Object.fromEntries(METHODS.map((method) => [method, write]));
}

export function isValue(item: unknown): item is Value {
  return item instanceof ValueBase;
}

/** Types are plain objects, and no other part of the IR has these two fields but values. */
export function isType(item: object): item is Type {
  return 'kind' in item && 'id' in item && !isValue(item) && !('operands' in item);
}

export function show(item: unknown, depth: number): string {
  if (typeof item === 'string') return JSON.stringify(item);
  if (typeof item === 'function') return `[function ${item.name}]`;
  if (typeof item !== 'object' || item === null || item instanceof Error) return String(item);
  if (isValue(item)) return valueText(item, depth === 0);
  if (isType(item)) return typeText(item) ?? '{…}';
  if (depth === DEEPEST) return '…';
  const inner = (member: unknown): string => show(member, depth + 1);
  if (item instanceof Map) {
    return `Map {${listOf([...item], ([key, value]) => `${inner(key)} => ${inner(value)}`)}}`;
  }
  if (item instanceof Set) return `Set {${listOf([...item], inner)}}`;
  if (Array.isArray(item)) return `[${listOf(item, inner)}]`;
  return `{${listOf(Object.entries(item), ([key, value]) => `${key}: ${inner(value)}`)}}`;
}

function listOf<T>(items: readonly T[], textOf: (item: T) => string): string {
  const texts = items.slice(0, MAX_ITEMS).map((item) => textOf(item));
  if (items.length > MAX_ITEMS) texts.push(`${items.length - MAX_ITEMS} more`);
  return texts.join(', ');
}

/** An instruction or a function is shown whole, unless it is a member of something else. */
function valueText(value: Value, isWhole: boolean): string {
  const fn = isLocal(value) || value.kind === 'function' ? enclosingFunction(value) : undefined;
  const numbers = fn && numberLocals(fn);
  const writer = new Writer(fn?.parent ?? new Module(''), new TypePrinter(), {
    ...STABLE_NUMBERING,
    value: (unnamed) => numbers?.get(unnamed) ?? '?',
  });
  if (value.kind === 'instruction' && (isWhole || value.type.kind === 'void')) {
    return instructionText(writer, value);
  }
  if (value.kind !== 'function' || !isWhole) return writer.value(value);
  const lines: string[] = [];
  writeFunction(writer, value, (line) => lines.push(line));
  return lines.join('\n');
}
