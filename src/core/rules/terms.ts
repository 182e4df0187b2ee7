/**
 * A term is a value, or an operation that is planned and not yet made. A rule plans its whole right
 * side first, so it can still find that it does not apply, and leave nothing behind.
 */
import { foldOperation } from '../analysis/fold';
import type { Builder } from '../ir/builder';
import { isValidCast } from '../ir/casts';
import { createCall, plainCall } from '../ir/create';
import { IRFunction } from '../ir/function';
import { is, newInstruction, type Details, type Select } from '../ir/instruction';
import { matchIntrinsic, type Intrinsic } from '../ir/intrinsics';
import { opcodeInfo, type CastOpcode, type Opcode } from '../ir/opcodes';
import { functionType, scalarType, type FunctionType, type Type } from '../ir/types';
import { typeProblem } from '../ir/typing';
import { isConstant, type Value } from '../ir/values';
import { complementedValue } from '../pattern/match';
import { present } from '../support/invariant';
import { declareIntrinsic } from '../syntax/intrinsic-declarations';
import type { DataLayout } from '../target/data-layout';
import { swapWeights } from '../transform/branch-weights';
import { copyMetadata } from '../transform/merge-metadata';

export type Term = Value | Planned;

export interface Planned {
  readonly kind: 'planned';
  readonly opcode: Opcode;
  /** The callee, for a call. It is not among the operands. */
  readonly intrinsic?: Intrinsic;
  readonly type: Type;
  readonly operands: readonly Term[];
  readonly flags: number;
  readonly details: Partial<Details>;
  /** Makes it from its one operand, in place of the opcode. */
  readonly make?: (value: Value, builder: Builder) => Value;
}

export function isValue(term: Term): term is Value {
  return term.kind !== 'planned';
}

export function isConstantTerm(term: Term): term is Value {
  return isValue(term) && isConstant(term);
}

function callType({ type, operands }: Planned): FunctionType {
  return functionType(
    type,
    operands.map((operand) => operand.type),
  );
}

export function isWellTyped(planned: Planned): boolean {
  const { opcode, intrinsic, type, operands, details } = planned;
  if (intrinsic) {
    const isImmediate = (at: number): boolean =>
      intrinsic.attributes.parameters[at]?.includes('immarg');
    const hasImmediates = operands.every(
      (operand, at) => !isImmediate(at) || operand.kind === 'int',
    );
    const isWholeBytes = intrinsic.name !== 'llvm.bswap' || widthOf(type) % 16 === 0;
    const isWideEnough = !/^llvm\.[us]cmp$/.test(intrinsic.name) || widthOf(type) > 1;
    return (
      hasImmediates &&
      isWholeBytes &&
      isWideEnough &&
      matchIntrinsic(intrinsic, callType(planned)) !== undefined
    );
  }
  if (opcodeInfo(opcode).form === 'cast')
    return isValidCast(opcode as CastOpcode, operands[0].type, type);
  if (opcode === 'extractvalue') return operands[0].type.kind === 'struct';
  // The rules of typing look only at the types of the operands.
  return !typeProblem({ opcode, type, operands: operands as Value[], details }, () => '');
}

function widthOf(type: Type): number {
  const scalar = scalarType(type);
  return scalar.kind === 'integer' ? scalar.width : 0;
}

/** Folding a call needs a callee, but must not add a declaration to the module. */
const standIns = new Map<Intrinsic, WeakMap<FunctionType, IRFunction>>();

function standInFor(intrinsic: Intrinsic, type: FunctionType): IRFunction {
  const byType = standIns.get(intrinsic) ?? new WeakMap<FunctionType, IRFunction>();
  const callee = byType.get(type) ?? new IRFunction(intrinsic.name, type);
  standIns.set(intrinsic, byType.set(type, callee));
  return callee;
}

/** The constant that it comes to, if its operands are constants; or else the same plan. */
export function folded(planned: Planned, layout: DataLayout, fn: IRFunction | undefined): Term {
  const { opcode, intrinsic, type, operands, details } = planned;
  if (!operands.every(isConstantTerm)) return planned;
  const callee = intrinsic && standInFor(intrinsic, callType(planned));
  const operation = callee
    ? {
        opcode,
        type,
        flags: 0,
        operands: [...operands, callee],
        details: plainCall(callee.functionType),
      }
    : { opcode, type, flags: 0, operands, details };
  return foldOperation(operation, layout, fn) ?? planned;
}

/** Makes planned operations, each once, and each after its operands. */
export class TermBuilder {
  private readonly made = new Map<Planned, Value>();

  /** A new `select` takes the branch weights of one of `matched` that has its condition, or the opposite. */
  constructor(
    private readonly builder: Builder,
    private readonly matched: readonly (Value | undefined)[] = [],
  ) {}

  build(term: Term): Value {
    if (isValue(term)) return term;
    const value =
      this.made.get(term) ??
      this.make(
        term,
        term.operands.map((operand) => this.build(operand)),
      );
    this.made.set(term, value);
    return value;
  }

  private make(planned: Planned, operands: readonly Value[]): Value {
    const { builder } = this;
    const { opcode, intrinsic, type, flags, details, make } = planned;
    if (make) return make(operands[0], builder);
    if (intrinsic) {
      const overloads = present(
        matchIntrinsic(intrinsic, callType(planned)),
        'the overloads of a call',
      );
      const callee = declareIntrinsic(builder.fn.module, intrinsic.name, overloads);
      return builder.add(createCall(callee, operands, plainCall(callee.functionType), flags));
    }
    const inst = builder.add(newInstruction(opcode, type, operands, flags, details));
    if (is(inst, 'select')) this.takeWeights(inst);
    return inst;
  }

  private takeWeights(select: Select): void {
    const { condition } = select;
    for (const old of this.matched) {
      if (!is(old, 'select')) continue;
      const isOpposite =
        complementedValue(condition) === old.condition ||
        complementedValue(old.condition) === condition;
      if (!isOpposite && old.condition !== condition) continue;
      copyMetadata(select, old, 'prof', 'unpredictable');
      return isOpposite ? swapWeights(select) : undefined;
    }
  }
}
