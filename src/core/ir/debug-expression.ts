/**
 * `!DIExpression(...)`: a little stack program that turns a record's values into the variable's.
 * The node's scalars are its numbers, each operation followed by its arguments.
 */
import { OPERATIONS } from './dwarf';
import { MDNode } from './metadata';
import type { Module } from './module';

export interface ExpressionOperation {
  /** Without `DW_OP_`: `deref`, `LLVM_fragment`. Empty for a number that names no operation. */
  readonly name: string;
  readonly args: readonly bigint[];
}

/** The part of a variable that a record describes, in bits. */
export interface Fragment {
  readonly offset: number;
  readonly size: number;
}

const TWO_ARGUMENTS = /^(LLVM_(convert|fragment|extract_bits_[sz]ext)|bregx)$/;
const ONE_ARGUMENT =
  /^(const[us]|deref_size|plus_uconst|LLVM_(tag_offset|entry_value|arg)|regx|breg\d+)$/;

/** The operations that may stand anywhere in an expression. */
const ORDINARY = new Set(
  `LLVM_implicit_pointer LLVM_convert LLVM_arg LLVM_tag_offset LLVM_extract_bits_sext
  LLVM_extract_bits_zext constu consts plus_uconst plus minus mul div mod or and xor shl shr shra
  deref deref_size xderef lit0 not neg abs dup over rot regx bregx push_object_address
  eq ne gt ge lt le`.split(/\s+/),
);

/** Without `DW_OP_`, by their numbers. */
const NAMES = new Map(
  Array.from(OPERATIONS.names, ([number, name]) => [number, name.slice(OPERATIONS.prefix.length)]),
);
const NUMBERS = new Map(Array.from(NAMES, ([number, name]) => [name, BigInt(number)]));
const ARGUMENT_COUNTS = new Map(
  Array.from(NAMES.values(), (name) => [
    name,
    TWO_ARGUMENTS.test(name) ? 2 : Number(ONE_ARGUMENT.test(name)),
  ]),
);

function argumentCount(name: string): number {
  return ARGUMENT_COUNTS.get(name) ?? 0;
}

/** `operation('plus_uconst', 4)`. Negative arguments wrap to 64 bits. */
export function operation(name: string, ...args: (bigint | number)[]): ExpressionOperation {
  return { name, args: args.map((argument) => BigInt.asUintN(64, BigInt(argument))) };
}

export function operationsOf(expression: MDNode): ExpressionOperation[] {
  const numbers = expression.scalars as readonly bigint[];
  const operations: ExpressionOperation[] = [];
  for (let at = 0; at < numbers.length;) {
    const name = NAMES.get(Number(numbers[at])) ?? '';
    const end = at + 1 + argumentCount(name);
    operations.push({ name, args: numbers.slice(at + 1, end) });
    at = end;
  }
  return operations;
}

export function numbersOfOperations(operations: readonly ExpressionOperation[]): bigint[] {
  const numbers: bigint[] = [];
  for (const { name, args } of operations) {
    numbers.push(NUMBERS.get(name) ?? BigInt(OPERATIONS.of(name)));
    for (const argument of args) numbers.push(argument);
  }
  return numbers;
}

export function debugExpression(
  module: Module,
  operations: readonly ExpressionOperation[] = [],
): MDNode {
  const numbers = numbersOfOperations(operations);
  return module.metadata.unique(new MDNode('DIExpression', false, [], numbers));
}

export function isValidExpression(expression: MDNode): boolean {
  const operations = operationsOf(expression);
  for (let at = 0; at < operations.length; at++) {
    const { name, args } = operations[at];
    const next = operations[at + 1]?.name;
    if (args.length < argumentCount(name)) return false;
    // Nothing is checked after one of these.
    if (name.includes('reg') && /^b?reg\d+$/.test(name)) return true;
    if (name === 'LLVM_fragment') return next === undefined;
    if (name === 'LLVM_entry_value') {
      const [first] = operations;
      return args[0] === 1n && at === (first.name === 'LLVM_arg' && first.args[0] === 0n ? 1 : 0);
    }
    const endsValue = name === 'stack_value' && (next === undefined || next === 'LLVM_fragment');
    const swaps = name === 'swap' && operations.length > 1;
    if (!ORDINARY.has(name) && !endsValue && !swaps) return false;
  }
  return true;
}

export function fragmentOf(expression: MDNode): Fragment | undefined {
  const args = operationsOf(expression).find(({ name }) => name === 'LLVM_fragment')?.args;
  return args && { offset: Number(args[0]), size: Number(args[1]) };
}

/** The same operations, and then a read of the address that they give. */
export function withDeref(operations: readonly ExpressionOperation[]): ExpressionOperation[] {
  const end = operations.findIndex(
    ({ name }) => name === 'stack_value' || name === 'LLVM_fragment',
  );
  return operations.toSpliced(end < 0 ? operations.length : end, 0, operation('deref'));
}
