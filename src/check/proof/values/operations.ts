/** The instructions and constant expressions that only compute a value. */
import { FAST_MATH } from '../../../core/ir/flags';
import { OPCODES } from '../../../core/ir/opcodes';
import type { Operation } from '../../../core/ir/operation';
import { indexedType, memberType, scalarType, type Type } from '../../../core/ir/types';
import type { FloatPredicate } from '../../../core/numeric/float-arithmetic';
import type { IntegerOperation, IntegerPredicate } from '../../../core/numeric/integer';
import type { Execution } from '../execution/execution';
import { comparePointers, encodeAddress, noteOrder, pointerCast } from '../memory/addresses';
import { nullProvenance } from '../memory/provenance';
import { notCovered } from '../no-proof';
import { concat, extract, resize } from '../terms/bits';
import { renew } from '../terms/choices';
import { below, equals, isSet } from '../terms/compare';
import { anyOf, not, or } from '../terms/logic';
import { constant, FALSE, TRUE, type Term } from '../terms/term';
import {
  floatCast,
  floatCompare,
  floatOperation,
  formatOf,
  heedsSignOfZero,
  underFlags,
} from './floats';
import { integerBinary, integerCast, integerCompare, integerIntrinsic } from './integers';
import {
  chooseLane,
  defined,
  hasUndef,
  laneOf,
  scalarsOf,
  separateLanes,
  termsOf,
  type Lane,
  type Lanes,
} from './lanes';

export interface Shape {
  readonly type: Type;
  readonly flags: number;
  /** The type of each operand. */
  readonly types: readonly Type[];
}

export function shapeOf(cx: Execution, { type, flags, operands }: Operation): Shape {
  return {
    type,
    flags: flags | cx.flagsOfFunction,
    types: operands.map((operand) => operand.type),
  };
}

const bitsOf = (lanes: Lanes): Term[] => lanes.map(({ bits }) => bits);

/** Applies `compute` to each lane. Poison in an operand, or from a fast-math flag, passes on. */
export function laneWise(
  cx: Execution,
  { type, flags, types }: Shape,
  operands: readonly Lanes[],
  compute: (lanes: Lanes) => Lane,
  flipsOperands = false,
): Lanes {
  const fastMath = flags & FAST_MATH;
  return scalarsOf(type).map((scalar, index) => {
    const given = separateLanes(operands.map((operand) => operand[index] ?? operand[0]));
    const lanes = given.map((lane, at) =>
      underFlags(cx, fastMath, scalarType(types[at]), lane, flipsOperands),
    );
    const result = underFlags(cx, fastMath, scalar, compute(lanes));
    return { ...result, poison: anyOf([result.poison, ...lanes.map((lane) => lane.poison)]) };
  });
}

/** A binary instruction, `fneg`, or an intrinsic without its `llvm.` that works lane by lane. */
export function arithmetic(
  cx: Execution,
  name: string,
  shape: Shape,
  operands: readonly Lanes[],
): Lanes {
  const type = scalarType(shape.types[0]);
  const compute = (lanes: Lanes): Lane | undefined => {
    if (type.kind === 'float') {
      const bits = floatOperation(cx, name, bitsOf(lanes), formatOf(type), shape.flags);
      return bits && defined(bits);
    }
    if (type.kind !== 'integer' || scalarType(shape.type).kind !== 'integer') return undefined;
    if (OPCODES.has(name)) return integerBinary(cx, name as IntegerOperation, lanes, shape.flags);
    return integerIntrinsic(name, bitsOf(lanes), cx.widthOf(scalarType(shape.type)));
  };
  const flipsOperands = type.kind === 'float' && heedsSignOfZero(name);
  return laneWise(
    cx,
    shape,
    operands,
    (lanes) => compute(lanes) ?? notCovered(`llvm.${name}`),
    flipsOperands,
  );
}

export function poisonLane(cx: Execution, scalar: Type): Lane {
  const provenance = scalar.kind === 'pointer' ? nullProvenance() : undefined;
  return { bits: constant(0, cx.widthOf(scalar)), poison: TRUE, provenance };
}

export function encodeOperation(
  cx: Execution,
  operation: Operation,
  operands: readonly Lanes[],
): Lanes {
  const { opcode, type, details } = operation;
  const shape = shapeOf(cx, operation);
  const form = OPCODES.get(opcode)?.form;
  if (form === 'binary' || opcode === 'fneg') return arithmetic(cx, opcode, shape, operands);
  if (form === 'cast') return encodeCast(cx, opcode, shape, operands[0]);
  const [first, second, third] = operands;
  switch (opcode) {
    case 'getelementptr':
      return laneWise(cx, shape, operands, (lanes) => encodeAddress(cx, operation, lanes));
    case 'icmp':
      return laneWise(cx, shape, operands, (lanes) => {
        const [a, b] = lanes[0].provenance
          ? comparePointers(cx, lanes, shape.types[0])
          : bitsOf(lanes);
        if (lanes[0].provenance && details.predicate?.startsWith('u')) noteOrder(cx, lanes, [a, b]);
        return integerCompare(details.predicate as IntegerPredicate, a, b, shape.flags);
      });
    case 'fcmp':
      return laneWise(cx, shape, operands, (lanes) => {
        const predicate = details.predicate as FloatPredicate;
        return defined(
          floatCompare(cx, predicate, bitsOf(lanes), formatOf(scalarType(shape.types[0]))),
        );
      });
    case 'select':
      return scalarsOf(type).map((scalar, index) => {
        const lane = select(first[index] ?? first[0], second[index], third[index]);
        return underFlags(cx, shape.flags, scalar, lane);
      });
    case 'freeze':
      return first.map((lane) => freeze(cx, lane));
    case 'extractelement': {
      const [index, ...lanes] = apartFrom(second[0], first);
      const lane = lanes.reduce((rest, one, at) => chooseLane(isAt(index, at), one, rest));
      return [{ ...lane, poison: or(isPast(index, lanes.length), lane.poison) }];
    }
    case 'insertelement':
      return first.map((old, at) => {
        const [index, ...lanes] = apartFrom(third[0], [second[0], old]);
        const lane = chooseLane(isAt(index, at), lanes[0], lanes[1]);
        return { ...lane, poison: or(isPast(index, first.length), lane.poison) };
      });
    case 'shufflevector': {
      const both = [...first, ...second];
      return scalarsOf(type).map(
        (scalar, at) => both[details.positions?.[at] ?? -1] ?? poisonLane(cx, scalar),
      );
    }
    case 'extractvalue':
    case 'insertvalue': {
      const [start, count] = spanOf(shape.types[0], details.positions ?? []);
      if (opcode === 'extractvalue') return first.slice(start, start + count);
      return first.toSpliced(start, count, ...second);
    }
    default:
      return notCovered(opcode);
  }
}

/** The selector, then options that share no undef with it. Only one of them is ever used. */
function apartFrom(selector: Lane, options: Lanes): Lanes {
  if (!hasUndef(termsOf(selector))) return [selector, ...options];
  return [selector, ...options.map((option) => separateLanes([selector, option])[1])];
}

function select(condition: Lane, whenTrue: Lane, whenFalse: Lane): Lane {
  const [, a, b] = apartFrom(condition, [whenTrue, whenFalse]);
  const lane = chooseLane(isSet(condition.bits), a, b);
  return { ...lane, poison: or(condition.poison, lane.poison) };
}

function freeze(cx: Execution, given: Lane): Lane {
  const lane = laneOf(renew(termsOf(given), 'frozen'));
  if (lane.poison === FALSE) return lane;
  const any = { ...defined(cx.choice('frozen', lane.bits.width)), provenance: lane.provenance };
  // Frozen poison points to no object.
  const picked = lane.provenance ? { ...any, provenance: nullProvenance() } : any;
  return chooseLane(lane.poison, picked, { ...lane, poison: FALSE });
}

function wideIndex({ bits }: Lane): Term {
  return resize(bits, Math.max(bits.width, 32));
}

function isAt(index: Lane, position: number): Term {
  return equals(wideIndex(index), position);
}

function isPast(index: Lane, length: number): Term {
  const wide = wideIndex(index);
  return or(index.poison, not(below(wide, constant(length, wide.width))));
}

/** Where a member's scalars start among those of its aggregate, and how many they are. */
function spanOf(aggregate: Type, path: readonly number[]): [number, number] {
  const count = (type: Type | undefined): number => (type ? scalarsOf(type).length : 0);
  let start = 0;
  for (const [depth, index] of path.entries()) {
    const outer = indexedType(aggregate, path.slice(0, depth)) ?? aggregate;
    for (let earlier = 0; earlier < index; earlier++) start += count(memberType(outer, earlier));
  }
  return [start, count(indexedType(aggregate, path))];
}

export function encodeCast(cx: Execution, opcode: string, shape: Shape, value: Lanes): Lanes {
  const [from, to] = [scalarType(shape.types[0]), scalarType(shape.type)];
  if (opcode === 'bitcast') return reinterpret(cx, value, cx.widthOf(to));
  return laneWise(cx, shape, [value], ([lane]) => {
    if (from.kind === 'pointer' || to.kind === 'pointer')
      return pointerCast(cx, opcode, lane, from, to);
    if (from.kind === 'float' || to.kind === 'float') {
      return floatCast(cx, opcode, lane.bits, from, to, shape.flags);
    }
    return integerCast(opcode, lane.bits, cx.widthOf(to), shape.flags);
  });
}

/** The same bits as lanes of another width. A lane is poison if any that it overlaps is. */
export function reinterpret(cx: Execution, value: Lanes, to: number): Lanes {
  const from = value[0].bits.width;
  if (from === to) return value;
  const lowFirst = (lanes: Lanes): Lanes => (cx.layout.bigEndian ? lanes.toReversed() : lanes);
  const lanes = lowFirst(value);
  const parts = Array.from({ length: (from * lanes.length) / to }, (_, index) => {
    const start = Math.floor((index * to) / from);
    const covered = separateLanes(lanes.slice(start, Math.ceil(((index + 1) * to) / from)));
    const bits = extract(concat(bitsOf(covered).toReversed()), index * to - start * from, to);
    return { bits, poison: anyOf(covered.map(({ poison }) => poison)) };
  });
  return lowFirst(parts);
}
