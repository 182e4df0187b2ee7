/** What can be believed of an instruction's result, given what is believed of its operands. */
import { foldOperation } from '../../../core/analysis/fold';
import { calledBuiltin } from '../../../core/analysis/fold/calls';
import { isNullAnAddress } from '../../../core/analysis/pointers';
import { simplifyBinary } from '../../../core/analysis/simplify';
import { attributeOf, declaredRange } from '../../../core/analysis/values/assumptions';
import {
  intrinsicRange,
  RANGED_INTRINSICS,
  vscaleRange,
} from '../../../core/analysis/values/intrinsic-range';
import { noWrapOf, queryAt } from '../../../core/analysis/values/query';
import { FALSE, integerOfType, isNullValue } from '../../../core/ir/constants';
import { Flag } from '../../../core/ir/flags';
import type { Argument } from '../../../core/ir/function';
import {
  is,
  isBinary,
  isCallLike,
  isCast,
  isCompare,
  type BinaryInstruction,
  type CallLike,
  type CastInstruction,
  type Compare,
  type Instruction,
  type InstructionOf,
} from '../../../core/ir/instruction';
import { isFloatOpcode } from '../../../core/ir/opcodes';
import { applyTo, operatorOf } from '../../../core/ir/operation';
import { isEqualityPredicate } from '../../../core/ir/predicates';
import { scalarType, scalarWidth } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { checkedOperation, INTEGER_FUNCTIONS } from '../../../core/numeric/integer-intrinsics';
import { IntegerRange } from '../../../core/numeric/range';
import { computeRange, rangesOverflow, resizeRange } from '../../../core/numeric/range-arithmetic';
import {
  constantOf,
  exactly,
  inRange,
  isPending,
  meet,
  isNonNull,
  nonNull,
  rangeOf,
  UNKNOWN,
  VARYING,
  type Belief,
} from './lattice';

/** A struct has a belief for each field; any other value has just one. */
export type Beliefs = (value: Value, field?: number) => Belief;

/** What attributes and metadata promise. */
export function statedBelief(value: Argument | Instruction): Belief {
  const range = scalarType(value.type).kind === 'integer' ? declaredRange(value) : undefined;
  if (range) return inRange(range);
  if (value.type.kind !== 'pointer') return VARYING;
  const isMarked =
    attributeOf(value, 'nonnull') ?? (is(value, 'load') && value.metadata('nonnull'));
  const isReadable =
    attributeOf(value, 'dereferenceable') && !isNullAnAddress(value.type, value.fn);
  return isMarked || isReadable ? nonNull(value.type) : VARYING;
}

/** For anything but a phi. */
export function evaluate(
  inst: Instruction,
  field: number,
  beliefsAt: (user: Instruction) => Beliefs,
): Belief {
  const of = beliefsAt(inst);
  if (inst.type.kind === 'struct') {
    if (!is(inst, 'insertvalue') || inst.details.positions.length > 1) return VARYING;
    if (inst.details.positions[0] !== field) return of(inst.operand(0), field);
    return inst.operand(1).type.kind === 'struct' ? VARYING : of(inst.operand(1));
  }
  if (isBinary(inst)) return evaluateBinary(inst, of);
  if (isCast(inst)) return evaluateCast(inst, of);
  if (isCompare(inst)) return evaluateCompare(inst, of);
  if (isCallLike(inst)) return evaluateCall(inst, of);
  switch (inst.opcode) {
    case 'select': {
      const condition = of(inst.condition);
      if (isPending(condition)) return UNKNOWN;
      const known = constantOf(condition, inst.condition.type);
      if (known?.kind === 'int') return of(known === FALSE ? inst.falseValue : inst.trueValue);
      return meet(of(inst.trueValue), of(inst.falseValue));
    }
    case 'fneg':
    case 'freeze':
      return folded(inst, of) ?? VARYING;
    case 'alloca':
      return isNullAnAddress(inst.type, inst.fn) ? VARYING : nonNull(inst.type);
    case 'getelementptr': {
      if (!isNonNull(of(inst.pointer))) return folded(inst, of) ?? VARYING;
      const staysInObject = inst.has(Flag.inbounds) && !isNullAnAddress(inst.type, inst.fn);
      return staysInObject || inst.has(Flag.nuw) ? nonNull(inst.type) : VARYING;
    }
    case 'load': {
      if (inst.has(Flag.volatile)) return VARYING;
      const pointer = constantOf(of(inst.pointer), inst.pointer.type);
      if (pointer && isNullValue(pointer)) {
        return isNullAnAddress(pointer.type, inst.fn) ? VARYING : UNKNOWN;
      }
      return folded(inst, of) ?? statedBelief(inst);
    }
    case 'extractvalue':
      return evaluateField(inst, beliefsAt);
    default:
      return VARYING;
  }
}

/** The constant that it folds to; `UNKNOWN` if that may yet turn out; `undefined` if it cannot. */
function folded(inst: Instruction, of: Beliefs): Belief | undefined {
  const operands: Value[] = [];
  for (const operand of inst.operands) {
    if (operand.type.kind === 'struct') return undefined;
    if (isPending(of(operand))) return UNKNOWN;
    const constant = constantOf(of(operand), operand.type);
    if (!constant) return undefined;
    operands.push(constant);
  }
  const result = foldOperation(applyTo(inst, operands), inst.fn.module.layout, inst.fn);
  return result && exactly(result);
}

function evaluateBinary(inst: BinaryInstruction, of: Beliefs): Belief {
  const { opcode, type, left, right } = inst;
  const [a, b] = [of(left), of(right)];
  if (isPending(a) || isPending(b)) return UNKNOWN;
  if (a.kind === 'varying' && b.kind === 'varying') return VARYING;
  if (a.kind === 'constant' || b.kind === 'constant') {
    const first = constantOf(a, type) ?? left;
    const second = constantOf(b, type) ?? right;
    const result = simplifyBinary(opcode, first, second, queryAt(inst));
    if (result && isConstant(result)) return exactly(result);
  }
  if (isFloatOpcode(opcode)) return VARYING;
  return inRange(computeRange(opcode, rangeOf(a, type), rangeOf(b, type), noWrapOf(inst.flags)));
}

function evaluateCast(inst: CastInstruction, of: Beliefs): Belief {
  const { opcode, value } = inst;
  const constant = folded(inst, of);
  if (constant) return constant;
  if (opcode !== 'trunc' && opcode !== 'zext' && opcode !== 'sext') return VARYING;
  const width = scalarWidth(inst.type);
  let range = rangeOf(of(value), value.type);
  if (inst.has(Flag.nuw)) {
    range = range.intersect(resizeRange('zext', IntegerRange.full(width), range.width));
  }
  return inRange(resizeRange(opcode, range, width));
}

function evaluateCompare(inst: Compare, of: Beliefs): Belief {
  const [a, b] = [of(inst.left), of(inst.right)];
  if (isPending(a) || isPending(b)) return UNKNOWN;
  if (a.kind === 'constant' && b.kind === 'constant') return folded(inst, of) ?? VARYING;
  if (inst.opcode === 'fcmp') return VARYING;
  const { predicate } = inst.details;
  let answer =
    a.kind === 'range' && b.kind === 'range' ? a.range.compare(predicate, b.range) : undefined;
  const excludes = (x: Belief, y: Belief): boolean =>
    x.kind === 'not' && y.kind === 'constant' && x.value === y.value;
  if ((excludes(a, b) || excludes(b, a)) && isEqualityPredicate(predicate)) {
    answer = predicate === 'ne';
  }
  return answer === undefined ? VARYING : exactly(integerOfType(inst.type, answer));
}

function evaluateCall(call: CallLike, of: Beliefs): Belief {
  const name = operatorOf(call);
  const width = scalarWidth(call.type);
  if (name === 'vscale') return inRange(vscaleRange(call.fn, width));
  if (RANGED_INTRINSICS.has(name)) {
    if (call.args.some((argument) => isPending(of(argument)))) return UNKNOWN;
    const ranges = call.args.map((argument) => rangeOf(of(argument), argument.type));
    return inRange(intrinsicRange(name, ranges, width));
  }
  if (INTEGER_FUNCTIONS.has(name)) return folded(call, of) ?? VARYING;
  if (calledBuiltin(call, call.fn) === undefined) return statedBelief(call);
  return folded(call, of) ?? statedBelief(call);
}

function evaluateField(
  inst: InstructionOf<'extractvalue'>,
  beliefsAt: (user: Instruction) => Beliefs,
): Belief {
  const source = inst.operand(0);
  const [field, ...deeper] = inst.details.positions;
  if (source.type.kind !== 'struct' || deeper.length > 0) return VARYING;
  const checked = is(source, 'call') && checkedOperation(operatorOf(source));
  if (!checked) return beliefsAt(inst)(source, field);
  const of = beliefsAt(source);
  if (source.args.some((argument) => isPending(of(argument)))) return UNKNOWN;
  const [a, b] = source.args.map((argument) => rangeOf(of(argument), argument.type));
  if (field === 0) return inRange(computeRange(checked.operation, a, b));
  const overflows = rangesOverflow(checked.operation, a, b, checked.signedness);
  return overflows === false ? exactly(integerOfType(inst.type, false)) : VARYING;
}
