/** The instructions and intrinsics that only compute a value. */
import { FAST_MATH, Flag } from '../../core/ir/flags';
import {
  isBinary,
  isCast,
  type CallLike,
  type CastInstruction,
  type Instruction,
} from '../../core/ir/instruction';
import { OPCODES } from '../../core/ir/opcodes';
import { indexedType, memberType, scalarType, VOID, type Type } from '../../core/ir/types';
import type { IntegerOperation } from '../../core/numeric/integer';
import { REDUCTION_STEPS } from '../../interpreter/builtins/pure';
import { formatOf } from '../../interpreter/operations/floats';
import type { Context } from './context';
import { floatCast, floatCompare, floatOperation, isInClasses, underFlags } from './floats';
import { integerBinary, integerCompare, integerIntrinsic, overflows } from './integers';
import {
  anyOf,
  apply,
  bitOf,
  chooseLane,
  defined,
  differ,
  equal,
  isNegative,
  isSet,
  ite,
  join,
  notCovered,
  number,
  or,
  resize,
  slice,
  TRUE,
  when,
  type Lane,
  type Lanes,
  type Term,
} from './terms';

const bitsOf = (lanes: Lanes): Term[] => lanes.map(({ bits }) => bits);

interface Shape {
  readonly type: Type;
  readonly flags: number;
  /** The type of each operand. */
  readonly types: readonly Type[];
}

/** Applies `compute` to each lane. Poison in an operand, or from a fast-math flag, passes on. */
export function laneWise(
  cx: Context,
  { type, flags, types }: Shape,
  operands: readonly Lanes[],
  compute: (lanes: Lanes) => Lane,
): Lanes {
  const fastMath = flags & FAST_MATH;
  return cx.scalarsOf(type).map((scalar, index) => {
    const lanes = operands.map((operand, at) => {
      return underFlags(cx, fastMath, scalarType(types[at]), operand[index] ?? operand[0]);
    });
    const { bits, poison } = underFlags(cx, fastMath, scalar, compute(lanes));
    return { bits, poison: anyOf([poison, ...lanes.map((lane) => lane.poison)]) };
  });
}

export function shapeOf(inst: Instruction): Shape {
  return { type: inst.type, flags: inst.flags, types: inst.operands.map(({ type }) => type) };
}

/** A binary instruction, `fneg`, or an intrinsic without its `llvm.`. */
function arithmetic(cx: Context, name: string, shape: Shape, operands: readonly Lanes[]): Lanes {
  const type = scalarType(shape.types[0]);
  const width = cx.widthOf(type);
  return laneWise(cx, shape, operands, (lanes) => {
    if (type.kind === 'float') {
      return defined(
        floatOperation(cx, name, bitsOf(lanes), type, shape.flags) ?? notCovered(name),
      );
    }
    if (OPCODES.has(name)) {
      return integerBinary(cx, name as IntegerOperation, lanes, width, shape.flags);
    }
    const resultWidth = cx.widthOf(scalarType(shape.type));
    const lane =
      type.kind === 'integer' && integerIntrinsic(name, bitsOf(lanes), width, resultWidth);
    return lane || notCovered(`llvm.${name}`);
  });
}

export function encodeOperation(cx: Context, inst: Instruction, operands: readonly Lanes[]): Lanes {
  const shape = shapeOf(inst);
  if (isBinary(inst) || inst.opcode === 'fneg') return arithmetic(cx, inst.opcode, shape, operands);
  if (isCast(inst)) return encodeCast(cx, inst, operands[0]);
  const [first, second, third] = operands;
  const element = scalarType(shape.types[0] ?? VOID);
  switch (inst.opcode) {
    case 'icmp':
      return laneWise(cx, shape, operands, (lanes) => {
        const isPointer = element.kind === 'pointer';
        const [a, b] = bitsOf(lanes).map((bits) =>
          isPointer ? cx.addressOf(bits, element) : bits,
        );
        const width = isPointer ? cx.addressWidth(element) : cx.widthOf(element);
        return integerCompare(inst.details.predicate, a, b, width, inst.flags);
      });
    case 'fcmp':
      return laneWise(cx, shape, operands, (lanes) => {
        return defined(floatCompare(cx, inst.details.predicate, bitsOf(lanes), formatOf(element)));
      });
    case 'select':
      return cx.scalarsOf(inst.type).map((scalar, index) => {
        const condition = first[index] ?? first[0];
        const { bits, poison } = chooseLane(isSet(condition.bits), second[index], third[index]);
        return underFlags(cx, inst.flags, scalar, { bits, poison: or(condition.poison, poison) });
      });
    case 'freeze': {
      const scalars = cx.scalarsOf(inst.type);
      return cx.script.renewed(first, 'fixed').map(({ bits, poison }, index) => {
        return defined(
          ite(poison, cx.script.variable('fixed', cx.widthOf(scalars[index]), 'any'), bits),
        );
      });
    }
    case 'extractelement': {
      const { isAt, poison } = laneTests(cx, second[0], shape.types[1], first.length);
      const lane = first.reduce((otherwise, one, at) => chooseLane(isAt[at], one, otherwise));
      return [{ bits: lane.bits, poison: or(poison, lane.poison) }];
    }
    case 'insertelement': {
      const { isAt, poison } = laneTests(cx, third[0], shape.types[2], first.length);
      return first.map((old, at) => {
        const lane = chooseLane(isAt[at], second[0], old);
        return { bits: lane.bits, poison: or(poison, lane.poison) };
      });
    }
    case 'shufflevector': {
      // A lane that is picked twice is used twice.
      const both = [...first, ...second];
      return cx.scalarsOf(inst.type).map((_, at) => {
        const lane = both[inst.details.positions[at]] ?? { bits: first[0].bits, poison: TRUE };
        return cx.script.renewed([lane], 'undef')[0];
      });
    }
    case 'extractvalue':
    case 'insertvalue': {
      const [start, count] = spanOf(cx, shape.types[0], inst.details.positions);
      if (inst.opcode === 'extractvalue') return first.slice(start, start + count);
      return first.toSpliced(start, count, ...second);
    }
    default:
      return notCovered(inst.opcode);
  }
}

function laneTests(
  cx: Context,
  index: Lane,
  type: Type,
  length: number,
): { isAt: Term[]; poison: Term } {
  const width = Math.max(cx.widthOf(type), 32);
  const wide = resize(index.bits, cx.widthOf(type), width);
  const isAt = Array.from({ length }, (_, at) => equal(wide, number(at, width)));
  return { isAt, poison: or(index.poison, apply('bvuge', wide, number(length, width))) };
}

/** Where a member's scalars start among those of its aggregate, and how many they are. */
function spanOf(cx: Context, aggregate: Type, path: readonly number[]): [number, number] {
  const count = (type: Type | undefined): number => (type ? cx.scalarsOf(type).length : 0);
  let start = 0;
  for (const [depth, index] of path.entries()) {
    const outer = indexedType(aggregate, path.slice(0, depth)) ?? aggregate;
    for (let earlier = 0; earlier < index; earlier++) start += count(memberType(outer, earlier));
  }
  return [start, count(indexedType(aggregate, path))];
}

function encodeCast(cx: Context, inst: CastInstruction, value: Lanes): Lanes {
  const { opcode, flags } = inst;
  const [from, to] = [scalarType(inst.value.type), scalarType(inst.type)];
  const [fromWidth, width] = [cx.widthOf(from), cx.widthOf(to)];
  if (opcode === 'bitcast') return reinterpreted(cx, value, fromWidth, width);
  if (to.kind === 'pointer') notCovered(opcode);
  return laneWise(cx, shapeOf(inst), [value], ([{ bits }]) => {
    if (from.kind === 'pointer') {
      return defined(resize(cx.addressOf(bits, from), cx.addressWidth(from), width));
    }
    if (from.kind === 'float' || to.kind === 'float') {
      return floatCast(cx, opcode, bits, from, to, flags);
    }
    const resized = resize(bits, fromWidth, width, opcode === 'sext');
    const poison = or(
      when(flags, Flag.nneg, isNegative(bits, fromWidth)),
      when(flags, Flag.nuw, differ(resize(resized, width, fromWidth), bits)),
      when(flags, Flag.nsw, differ(resize(resized, width, fromWidth, true), bits)),
    );
    return { bits: resized, poison };
  });
}

function reinterpreted(cx: Context, value: Lanes, from: number, to: number): Lanes {
  if (from === to) return value;
  const lowFirst = (lanes: Lanes): Lanes => (cx.layout.bigEndian ? lanes.toReversed() : lanes);
  const lanes = lowFirst(value);
  const whole = cx.script.bits(join(bitsOf(lanes).toReversed()), from * lanes.length);
  const parts = Array.from({ length: (from * lanes.length) / to }, (_, index) => {
    const covered = lanes.slice(
      Math.floor((index * to) / from),
      Math.ceil(((index + 1) * to) / from),
    );
    return {
      bits: slice(whole, index * to, to),
      poison: anyOf(covered.map(({ poison }) => poison)),
    };
  });
  return lowFirst(parts);
}

/** An intrinsic that has a result and no effects. */
export function encodeIntrinsic(
  cx: Context,
  call: CallLike,
  name: string,
  args: readonly Lanes[],
): Lanes {
  const shape = shapeOf(call);
  const [type] = shape.types;
  if (args.length === 0 || call.type === VOID) notCovered(`llvm.${name}`);
  if (name.startsWith('expect')) return args[0];
  if (name === 'vector.reverse') return args[0].toReversed();
  if (name === 'is.fpclass') {
    const classes = call.operand(1);
    return laneWise(cx, shape, args, ([{ bits }]) => {
      const mask = classes.kind === 'int' ? Number(classes.value) : 0;
      return defined(bitOf(isInClasses(formatOf(type), bits, mask)));
    });
  }
  if (name.endsWith('.with.overflow')) {
    const opcode = name.slice(1, 4);
    const flagged = laneWise(cx, { ...shape, type }, args, ([a, b]) => {
      const width = cx.widthOf(scalarType(type));
      return defined(bitOf(overflows(opcode, a.bits, b.bits, width, name.startsWith('s'))));
    });
    return [...arithmetic(cx, opcode, { ...shape, type }, args), ...flagged];
  }
  if (name.startsWith('vector.reduce.')) {
    const kind = name.slice('vector.reduce.'.length);
    const step = REDUCTION_STEPS[kind] ?? kind;
    const pair = { ...shape, types: [call.type, call.type] };
    const total = args.flat().reduce((sum, lane) => {
      const [{ bits, poison }] = arithmetic(cx, step, pair, [[sum], [lane]]);
      return { bits: cx.script.bits(bits, cx.widthOf(call.type)), poison: cx.script.truth(poison) };
    });
    return [underFlags(cx, call.flags, call.type, total)];
  }
  return arithmetic(cx, name, shape, args);
}
