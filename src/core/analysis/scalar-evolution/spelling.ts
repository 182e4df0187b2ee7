/** How an expression is written: `{(4 + %p),+,4}<nuw><%loop>`. */
import { Flag } from '../../ir/flags';
import type { Value } from '../../ir/values';
import { hasFlags, isPointer, signedConstant, type Expression } from './expressions';

/** Text, and the values whose names go between it. */
export type Spelling = (string | Value)[];

const OPERATORS: Partial<Record<Expression['kind'], string>> = { add: '+', mul: '*', udiv: '/u' };

export function spell(expression: Expression, showsFlags = true): Spelling {
  const { kind, value, loop, width } = expression;
  if (value) return [value];
  if (kind === 'constant') {
    return [String(width === 1 ? expression.constant === 1n : signedConstant(expression))];
  }
  const between = (separator: string): Spelling =>
    expression.operands.flatMap((operand, at) => [
      at === 0 ? '' : separator,
      ...spell(operand, showsFlags),
    ]);
  const flags = showsFlags ? flagsOf(expression) : '';
  if (loop) return ['{', ...between(',+,'), `}${flags}<`, loop.header, '>'];
  if (expression.operands.length > 1) {
    return ['(', ...between(` ${OPERATORS[kind] ?? kind} `), `)${flags}`];
  }
  return [`(${kind} ${typeNameOf(expression.operands[0])} `, ...between(''), ` to i${width})`];
}

export function textOf(
  expression: Expression,
  nameOf: (value: Value) => string,
  showsFlags = true,
): string {
  return spell(expression, showsFlags)
    .map((part) => (typeof part === 'string' ? part : nameOf(part)))
    .join('');
}

function typeNameOf(expression: Expression): string {
  const { type, width } = expression;
  if (!isPointer(expression)) return `i${width}`;
  return type.kind === 'pointer' && type.addressSpace
    ? `ptr addrspace(${type.addressSpace})`
    : 'ptr';
}

function flagsOf(expression: Expression): string {
  const nuw = hasFlags(expression, Flag.nuw) ? '<nuw>' : '';
  const nsw = hasFlags(expression, Flag.nsw) ? '<nsw>' : '';
  return nuw + nsw || (expression.loop && expression.flags !== 0 ? '<nw>' : '');
}
