/** Following a source variable as it moves from memory into values, whole or in pieces. */
import { poison } from '../../ir/constants';
import {
  debugExpression,
  fragmentOf,
  operation,
  operationsOf,
  type ExpressionOperation,
  type Fragment,
} from '../../ir/debug-expression';
import { debugNode, nodeField, variableSize } from '../../ir/debug-nodes';
import { DebugRecord, debugUsers } from '../../ir/debug-record';
import { addDebugRecords } from '../../ir/edit';
import { is, type Load, type Phi, type Store } from '../../ir/instruction';
import type { MDNode } from '../../ir/metadata';
import type { Module } from '../../ir/module';
import { allocationSize } from '../../ir/type-layout';
import type { Type } from '../../ir/types';
import type { Value } from '../../ir/values';

/** A `#dbg_value` for the variable that is declared. It has the same scope, but no line. */
export function valueRecord(
  module: Module,
  declared: DebugRecord,
  location: Value,
  expression = declared.expression,
): DebugRecord {
  const scope = nodeField(declared.debugLocation, 'scope');
  const inlinedAt = nodeField(declared.debugLocation, 'inlinedAt');
  const debugLocation = debugNode(module, 'DILocation', { scope, inlinedAt });
  return new DebugRecord('value', {
    location,
    variable: declared.variable,
    expression,
    debugLocation,
  });
}

/**
 * `declared` says that a variable lives in an alloca that is going away. This adds a `#dbg_value`
 * for what the variable holds at a store to that alloca, a load from it, or a phi made for it.
 */
export function describeValueAt(declared: DebugRecord, inst: Store | Load | Phi): void {
  const { module } = inst.fn;
  const { variable, expression } = declared;
  const recordOf = (location: Value): DebugRecord[] => [valueRecord(module, declared, location)];

  if (inst.opcode === 'store') {
    const { value } = inst;
    const operations = expression ? operationsOf(expression) : [];
    const isIndirect = operations[0]?.name === 'deref';
    const isWhole = isIndirect ? operations.length === 1 : covers(module, value.type, declared);
    // After a store to some part of it, the old value is no longer true.
    return addDebugRecords(inst, recordOf(isWhole ? value : poison(value.type)));
  }
  if (!covers(module, inst.type, declared)) return;
  const saysSame = (record: DebugRecord): boolean =>
    record.variable === variable && record.expression === expression;
  if (inst.opcode === 'phi' && debugUsers(inst).some(saysSame)) return;
  const first = inst.opcode === 'phi' ? inst.block.firstNonPhi : undefined;
  const isPad = first && /^(landingpad|catchpad|cleanuppad|catchswitch)$/.test(first.opcode);
  const below = first && !isPad ? first : (first ?? inst).next;
  if (below) addDebugRecords(below, recordOf(inst), 'first');
}

/** Whether a value of this type is all of the variable, or all of the record's piece of it. */
function covers({ layout }: Module, type: Type, declared: DebugRecord): boolean {
  const { expression, variable, values } = declared;
  const bits = (stored: Type): number => Number(allocationSize(layout, stored)) * 8;
  const described = (expression && fragmentOf(expression)?.size) ?? variableSize(variable);
  if (described !== undefined) return bits(type) >= described;
  const [address] = values;
  if (!is(address, 'alloca')) return false;
  const count = address.operand(0);
  return (
    count.kind === 'int' && bits(type) >= bits(address.details.elementType) * Number(count.value)
  );
}

/** These carry bits from one piece of a value into the next. */
const CARRYING = new Set(['plus', 'plus_uconst', 'minus', 'shl', 'shr', 'shra']);

/** The expression for one piece of what `expression` describes, if the piece can stand alone. */
export function fragmentExpression(
  module: Module,
  expression: MDNode,
  { offset, size }: Fragment,
): MDNode | undefined {
  const kept: ExpressionOperation[] = [];
  let carries = false;
  let extracts = false;
  for (const op of operationsOf(expression)) {
    const { name } = op;
    if (name === 'stack_value' && carries) return undefined;
    carries = CARRYING.has(name) || (carries && !name.includes('deref'));
    if (name.startsWith('LLVM_extract_bits')) {
      const [start, length] = op.args.map(Number);
      if (start < offset || start + length > offset + size) return undefined;
      kept.push(operation(name, start - offset, length));
      extracts = true;
    } else if (name !== 'LLVM_fragment') {
      kept.push(op);
    } else if (extracts) {
      return undefined;
    }
  }
  const start = offset + (fragmentOf(expression)?.offset ?? 0);
  if (!extracts) kept.push(operation('LLVM_fragment', start, size));
  return debugExpression(module, kept);
}
