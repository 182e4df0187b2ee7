/**
 * When an instruction dies, the debugger can often still compute its value from its operands.
 *
 *   %t = add i32 %a, 1
 *     #dbg_value(i32 %t, !7, !DIExpression(), !9)
 *   =>
 *     #dbg_value(i32 %a, !7, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value), !9)
 */
import { addressSteps, fieldOffsetOf, strideOf } from '../../ir/address';
import { poison } from '../../ir/constants';
import {
  debugExpression,
  isValidExpression,
  numbersOfOperations,
  operation,
  operationsOf,
  type ExpressionOperation,
} from '../../ir/debug-expression';
import { DebugRecord, debugUsers, type DebugRecordContents } from '../../ir/debug-record';
import { ENCODINGS } from '../../ir/dwarf';
import { eraseDebugRecord } from '../../ir/edit';
import {
  isBinary,
  isCast,
  type BinaryInstruction,
  type CastInstruction,
  type GetElementPtr,
  type Instruction,
  type IntegerCompare,
} from '../../ir/instruction';
import { indexType, isScalable, sizeInBits } from '../../ir/type-layout';
import { scalarType, scalarWidth } from '../../ir/types';
import type { Value } from '../../ir/values';
import { foldArithmetic } from './fold-arithmetic';

/**
 * Longer than this, a record costs the debugger more than it is worth, and says "optimized out".
 */
const MAX_NUMBERS = 128;
const MAX_VALUES = 16;

/** The operations that turn an instruction's first operand into its result. */
type Recipe = ExpressionOperation[] | undefined;

/** Adds a value to the record's list, and gives the operation that pushes it. */
type PushValue = (value: Value) => ExpressionOperation;

/** Rewrites the records that name `inst`, which is about to be erased, so that they do not. */
export function salvageDebugInfo(inst: Instruction, records = debugUsers(inst)): void {
  for (const record of records) {
    if (!record.owner) continue;
    const contents = { ...record.contents, ...newValue(record, inst), ...newAddress(record, inst) };
    eraseDebugRecord(record, new DebugRecord(record.kind, contents));
  }
}

/** For a value that is about to have each bit flipped: its records flip them back. */
export function invertDebugInfo(inst: Instruction): void {
  for (const record of debugUsers(inst)) {
    const { owner, values, expression, kind, contents } = record;
    if (!owner || !expression || !isValidExpression(expression)) continue;
    const operations = values.reduce(
      (old, value, index) =>
        value === inst ? withRecipe(old, [operation('not')], index, false) : old,
      operationsOf(expression),
    );
    const inverted = debugExpression(inst.fn.module, operations);
    eraseDebugRecord(record, new DebugRecord(kind, { ...contents, expression: inverted }));
  }
}

function newValue(record: DebugRecord, inst: Instruction): Partial<DebugRecordContents> {
  const { values, expression, kind } = record;
  if (!expression || !values.includes(inst)) return {};
  const asLocation = (all: Value[]): Value | Value[] =>
    record.isArgumentList || all.length > 1 ? all : all[0];
  const unknown = (all: Value[]): Partial<DebugRecordContents> => {
    return { location: asLocation(all.map(({ type }) => poison(type))) };
  };

  const added: Value[] = [];
  const push: PushValue = (value) => operation('LLVM_arg', values.length + added.push(value) - 1);
  if (!isValidExpression(expression)) return unknown(values);
  let operations = operationsOf(expression);
  for (const [index, value] of values.entries()) {
    if (value !== inst) continue;
    const recipe = recipeFor(inst, push);
    if (!recipe) return unknown(values);
    operations = withRecipe(operations, recipe, index, kind !== 'declare');
  }
  operations = foldArithmetic(operations);

  const kept = values.map((value) => (value === inst ? inst.operand(0) : value));
  const hasRoom = kind !== 'declare' && kept.length + added.length <= MAX_VALUES;
  const isShort = numbersOfOperations(operations).length <= MAX_NUMBERS;
  if (!isShort || (added.length > 0 && !hasRoom)) return unknown(kept);
  return {
    location: asLocation([...kept, ...added]),
    expression: debugExpression(inst.fn.module, operations),
  };
}

/** The address of a `#dbg_assign` is one value, never a list. */
function newAddress(record: DebugRecord, inst: Instruction): Partial<DebugRecordContents> {
  const { assignment } = record.contents;
  if (assignment?.address !== inst) return {};
  const recipe = recipeFor(inst, () => operation('LLVM_arg', 1));
  if (!recipe || recipe.some(isArgument)) {
    return { assignment: { ...assignment, address: poison(inst.type) } };
  }
  const operations = foldArithmetic([...recipe, ...operationsOf(assignment.addressExpression)]);
  const addressExpression = debugExpression(inst.fn.module, operations);
  return { assignment: { ...assignment, address: inst.operand(0), addressExpression } };
}

function isArgument({ name }: ExpressionOperation): boolean {
  return name === 'LLVM_arg';
}

/** Runs the recipe on value number `index`, before the rest of the expression sees it. */
function withRecipe(
  old: ExpressionOperation[],
  recipe: ExpressionOperation[],
  index: number,
  isComputed: boolean,
): ExpressionOperation[] {
  const isList = old.some(isArgument);
  if (!isList && recipe.length === 0) return old;
  // An expression of one value starts with that value on the stack. One of a list pushes each.
  const start = recipe.some(isArgument) ? [operation('LLVM_arg', 0)] : [];
  const all = isList
    ? old.flatMap((op) => (isArgument(op) && op.args[0] === BigInt(index) ? [op, ...recipe] : op))
    : [...start, ...recipe, ...old];
  if (!isComputed || all.some(({ name }) => name === 'stack_value')) return all;
  const end = all.at(-1)?.name === 'LLVM_fragment' ? all.length - 1 : all.length;
  return all.toSpliced(end, 0, operation('stack_value'));
}

function recipeFor(inst: Instruction, push: PushValue): Recipe {
  // In unreachable code an instruction may be its own operand.
  if (inst.operands.includes(inst)) return undefined;
  if (isCast(inst)) return castRecipe(inst);
  if (inst.opcode === 'getelementptr') return addressRecipe(inst, push);
  return isBinary(inst) || inst.opcode === 'icmp' ? arithmeticRecipe(inst, push) : undefined;
}

function castRecipe({ opcode, value, type, fn }: CastInstruction): Recipe {
  const [from, to] = [value.type, type].map((t) => sizeInBits(fn.module.layout, scalarType(t)));
  const isOfPointer = opcode === 'ptrtoint' || opcode === 'inttoptr' || opcode === 'ptrtoaddr';
  if (opcode === 'bitcast' || (isOfPointer && from === to)) return [];
  const resizes = isOfPointer || opcode === 'trunc' || opcode === 'zext' || opcode === 'sext';
  if (!resizes || type.kind === 'vector') return undefined;
  const encoding = ENCODINGS.of(opcode === 'sext' ? 'signed' : 'unsigned');
  return [operation('LLVM_convert', from, encoding), operation('LLVM_convert', to, encoding)];
}

function offsetRecipe(offset: bigint): ExpressionOperation[] {
  if (offset < 0n) return [operation('constu', -offset), operation('minus')];
  return offset === 0n ? [] : [operation('plus_uconst', offset)];
}

function addressRecipe(inst: GetElementPtr, push: PushValue): Recipe {
  const { layout } = inst.fn.module;
  const scales = new Map<Value, bigint>();
  let offset = 0n;
  for (const step of addressSteps(inst.details.elementType, inst.indices) ?? []) {
    const { index } = step;
    if (index.kind === 'int' && index.value === 0n) continue;
    if (isScalable(step.reached)) return undefined;
    const stride = strideOf(layout, step);
    if (index.kind === 'int') offset += fieldOffsetOf(layout, step) ?? index.signed * stride;
    else if (step.struct) return undefined;
    else if (stride !== 0n) scales.set(index, (scales.get(index) ?? 0n) + stride);
  }
  const terms = [...scales].flatMap(([index, scale]) => {
    return [push(index), operation('constu', scale), operation('mul'), operation('plus')];
  });
  const width = Math.min(scalarWidth(indexType(layout, inst.type)), 64);
  return [...terms, ...offsetRecipe(BigInt.asIntN(width, offset))];
}

/** DWARF divides only with a sign, and knows no floats. */
const BINARY_OPERATIONS: Readonly<Record<string, string | undefined>> = {
  add: 'plus',
  sub: 'minus',
  mul: 'mul',
  sdiv: 'div',
  srem: 'mod',
  and: 'and',
  or: 'or',
  xor: 'xor',
  shl: 'shl',
  lshr: 'shr',
  ashr: 'shra',
};

function arithmeticRecipe(inst: BinaryInstruction | IntegerCompare, push: PushValue): Recipe {
  const { opcode, right } = inst;
  const predicate = inst.opcode === 'icmp' ? inst.details.predicate : undefined;
  const name = predicate?.slice(-2) ?? BINARY_OPERATIONS[opcode];
  if (name === undefined) return undefined;
  if (right.kind !== 'int') return [push(right), operation(name)];
  if (right.type.width > 64) return undefined;
  if (opcode === 'add') return offsetRecipe(right.signed);
  if (opcode === 'sub') return offsetRecipe(BigInt.asIntN(64, -right.signed));
  return [operation(predicate?.[0] === 's' ? 'consts' : 'constu', right.signed), operation(name)];
}
