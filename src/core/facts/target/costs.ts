/**
 * What instructions cost on a function's target, as LLVM reckons it. A plain addition costs 1.
 *
 *   costOf(inst, 'code-size')                         an instruction where it stands
 *   costWithOperands(inst, operands, 'code-size')     the same, once some operands are known
 *   operationCost(fn, 'mul', I64, 'throughput')       one that does not exist yet
 *
 * Most costs are measured, by operation and type. The rules here are for those that depend on more.
 */
import type { IRFunction } from '../../ir/function';
import { intrinsicOf, type Instruction } from '../../ir/instruction';
import { isReserved, type IntrinsicName } from '../../ir/intrinsics';
import { logicalOperands } from '../../pattern/match';
import { isStaticAlloca } from '../../ir/memory-operations';
import { opcodeInfo, type BinaryOpcode, type CastOpcode } from '../../ir/opcodes';
import { applyTo, type Operation } from '../../ir/operation';
import type { Predicate } from '../../ir/predicates';
import { isScalable, pointerSizedType, sizeInBits } from '../../ir/type-layout';
import { scalarType, scalarWidth, type Type } from '../../ir/types';
import type { Value } from '../../ir/values';
import { intrinsicsWith } from '../intrinsics';
import { isFreeAddressOperation } from './addressing';
import { isLoweredToCall } from './capabilities';
import { castEntry, entryOf, intrinsicEntry, type Entry } from './cost-rows';
import { hasRow, measuredCost, type CostKind, type Estimate } from './cost-table';
import { costInContext, mayWidenInPlace } from './context';
import { subtargetOf } from './subtarget';

export type { CostKind };

export const Cost = { free: 0, basic: 1, expensive: 4 } as const;

const FREE: Estimate = { cost: Cost.free, isGuess: false };
const BASIC: Estimate = { cost: Cost.basic, isGuess: false };

function lookUp({ rows, type, isRough }: Entry, fn: IRFunction, kind: CostKind): Estimate {
  const subtarget = subtargetOf(fn);
  const hasTarget = subtarget.family !== 'none';
  // A pointer is compared, and kept in a vector, as the integer of its size.
  const isAddress = scalarType(type).kind === 'pointer';
  const column = isAddress ? pointerSizedType(fn.module.layout, type) : type;
  for (const row of rows) {
    const found = measuredCost(subtarget, row, column, kind);
    const isInDoubt = isRough || (hasTarget && isAddress && type.kind === 'vector');
    if (found) return isInDoubt ? { cost: found.cost, isGuess: true } : found;
  }
  const isUnusual = type.kind === 'vector' || rows.some((row) => hasRow(subtarget, row));
  return { cost: Cost.basic, isGuess: hasTarget && isUnusual };
}

/** Casts that only take another view of a register, by the widths that the data layout names. */
function isFreeByLayout(opcode: string, from: Type, to: Type, fn: IRFunction): boolean {
  const { layout } = fn.module;
  if (opcode === 'bitcast') return from === to;
  if (isScalable(to) || (to.kind === 'vector' && subtargetOf(fn).family !== 'none')) return false;
  const isNative = (bits: number | bigint): boolean => layout.nativeWidths.includes(Number(bits));
  const pointerWidth = (type: Type): number => scalarWidth(pointerSizedType(layout, type));
  if (opcode === 'trunc') return isNative(sizeInBits(layout, to));
  if (opcode === 'inttoptr') {
    return isNative(scalarWidth(from)) && scalarWidth(from) <= pointerWidth(to);
  }
  if (opcode !== 'ptrtoint' && opcode !== 'ptrtoaddr') return false;
  return isNative(scalarWidth(to)) && scalarWidth(to) >= pointerWidth(from);
}

function callEstimate(
  { operands, details, type }: Operation,
  fn: IRFunction,
  kind: CostKind,
): Estimate {
  const callee = operands[operands.length - 1];
  const others = (details.bundles ?? []).reduce((count, { size }) => count + size, 0);
  const argumentCount = operands.length - 1 - others - (details.destinationCount ?? 0);
  // One for the call, and one for each argument.
  if (callee.kind !== 'function' || callee.functionType !== details.functionType) {
    return { cost: Cost.basic * (argumentCount + 1), isGuess: false };
  }
  if (isLoweredToCall(callee))
    return { cost: Cost.basic * (callee.args.length + 1), isGuess: false };
  const name = callee.intrinsic?.name;
  if (name === undefined)
    return { cost: Cost.basic, isGuess: isReserved(callee) && type.kind === 'vector' };
  if (intrinsicsWith('free').has(name)) return FREE;
  return lookUp(intrinsicEntry(name, type, operands), fn, kind);
}

/** `operation` is the instruction itself, or the same on other operands. */
function estimate(inst: Instruction, operation: Operation, kind: CostKind): Estimate {
  const { fn } = inst;
  const { opcode, type, operands } = operation;
  const special = costInContext(inst, kind);
  if (special !== undefined) return { cost: special, isGuess: false };
  switch (opcode) {
    case 'call':
    case 'invoke':
    case 'callbr':
      return callEstimate(operation, fn, kind);
    case 'getelementptr': {
      const cost = isFreeAddressOperation(operation, fn, inst) ? Cost.free : Cost.basic;
      return { cost, isGuess: subtargetOf(fn).family === 'other' };
    }
    case 'alloca':
      return isStaticAlloca(inst) ? FREE : BASIC;
    case 'freeze':
    case 'extractvalue':
      return FREE;
    case 'and':
    case 'or':
      if (
        operands.some((operand) => intrinsicOf(operand) === 'llvm.experimental.widenable.condition')
      )
        return FREE;
      break;
    case 'select':
      for (const logical of ['and', 'or'] as const) {
        if (logicalOperands(inst, logical)) return lookUp({ rows: [logical], type }, fn, kind);
      }
      break;
    default:
  }
  const isCast = opcodeInfo(opcode).form === 'cast';
  if (isCast && isFreeByLayout(opcode, operands[0].type, type, fn)) return FREE;
  const entry = entryOf(operation);
  return entry.rows[0] === 'shufflevector identity' ? FREE : lookUp(entry, fn, kind);
}

export function costOf(inst: Instruction, kind: CostKind): number {
  return estimate(inst, inst, kind).cost;
}

/** What it would cost with these in place of its operands. */
export function costWithOperands(
  inst: Instruction,
  operands: readonly Value[],
  kind: CostKind,
): number {
  return estimate(inst, applyTo(inst, operands), kind).cost;
}

/** Whether {@link costOf} knows this cost, and is not guessing it. */
export function isCostModelled(inst: Instruction, kind: CostKind): boolean {
  return !estimate(inst, inst, kind).isGuess && !mayWidenInPlace(inst);
}

/** An operation on operands of this type, of which nothing else is known. */
export function operationCost(
  fn: IRFunction,
  operation:
    | BinaryOpcode
    | 'fneg'
    | 'select'
    | 'load'
    | 'store'
    | `${'i' | 'f'}cmp ${Predicate}`
    | IntrinsicName,
  type: Type,
  kind: CostKind,
): number {
  return lookUp({ rows: [operation], type }, fn, kind).cost;
}

export function castCost(
  fn: IRFunction,
  opcode: CastOpcode,
  from: Type,
  to: Type,
  kind: CostKind,
): number {
  if (isFreeByLayout(opcode, from, to, fn)) return Cost.free;
  return lookUp(castEntry(opcode, from, to), fn, kind).cost;
}

/** A call of an intrinsic with these arguments, such as `llvm.ctlz` of a value that is not zero. */
export function intrinsicCost(
  fn: IRFunction,
  name: IntrinsicName,
  result: Type,
  args: readonly Value[],
  kind: CostKind,
): number {
  if (intrinsicsWith('free').has(name)) return Cost.free;
  return lookUp(intrinsicEntry(name, result, args), fn, kind).cost;
}
