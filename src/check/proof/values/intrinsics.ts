/** The intrinsics that only compute a value. `name` is always without `llvm.`. */
import { Flag } from '../../../core/ir/flags';
import type { CallLike } from '../../../core/ir/instruction';
import { scalarType } from '../../../core/ir/types';
import type { Execution } from '../execution/execution';
import { notCovered } from '../no-proof';
import { bitwise, resize } from '../terms/bits';
import { below, bitOf } from '../terms/compare';
import { overflows } from '../terms/division';
import { or } from '../terms/logic';
import { plus } from '../terms/sums';
import { constant } from '../terms/term';
import { formatOf, isInClasses, underFlags } from './floats';
import { integerBinary } from './integers';
import { defined, scalarsOf, separateLanes, type Lanes } from './lanes';
import { arithmetic, encodeCast, laneWise, poisonLane, shapeOf, type Shape } from './operations';

const REDUCTION_STEPS: Readonly<Record<string, string>> = {
  fmax: 'maxnum',
  fmin: 'minnum',
  fmaximum: 'maximum',
  fminimum: 'minimum',
};

export function immediate(call: CallLike, index: number): number {
  const value = call.operand(index);
  return value.kind === 'int' ? Number(value.value) : notCovered(`a variable in ${call.intrinsic}`);
}

export function encodePureIntrinsic(
  cx: Execution,
  call: CallLike,
  name: string,
  args: readonly Lanes[],
): Lanes {
  const shape = shapeOf(cx, call);
  if (scalarsOf(call.type).length === 0) notCovered(`llvm.${name}`);
  if (name.endsWith('.with.overflow')) return withOverflow(cx, name, shape, args);
  if (name.startsWith('vector.') || name === 'stepvector') return onVectors(cx, call, name, args);
  if (args.length === 0 || args.some((lanes) => lanes.length === 0)) notCovered(`llvm.${name}`);
  switch (name) {
    case 'expect':
    case 'expect.with.probability':
    case 'ssa.copy':
    case 'annotation':
    case 'threadlocal.address':
      return args[0];
    case 'fptosi.sat':
    case 'fptoui.sat':
      return encodeCast(cx, name, shape, args[0]);
    case 'is.fpclass':
      return laneWise(cx, shape, args, ([{ bits }]) => {
        const format = formatOf(scalarType(shape.types[0]));
        return defined(bitOf(isInClasses(format, bits, immediate(call, 1))));
      });
    case 'ptrmask':
      return laneWise(cx, shape, args, ([pointer, mask]) => {
        if (mask.bits.width !== pointer.bits.width) notCovered('llvm.ptrmask of a wide pointer');
        return { ...pointer, bits: bitwise('bvand', [pointer.bits, mask.bits]) };
      });
    case 'get.active.lane.mask':
      return scalarsOf(call.type).map((_, at) => {
        const lanes = separateLanes([args[0][0], args[1][0]]);
        const [base, count] = lanes.map(({ bits }) => resize(bits, bits.width + 32));
        const poison = or(...lanes.map((lane) => lane.poison));
        return { bits: bitOf(below(plus(base, at), count)), poison };
      });
    default:
      return arithmetic(cx, name, shape, args);
  }
}

function withOverflow(cx: Execution, name: string, given: Shape, args: readonly Lanes[]): Lanes {
  const opcode = name.slice(1, 4) as 'add' | 'sub' | 'mul';
  const shape = { ...given, type: given.types[0] };
  return [
    ...laneWise(cx, shape, args, (lanes) => integerBinary(cx, opcode, lanes, 0)),
    ...laneWise(cx, shape, args, ([a, b]) => {
      return defined(bitOf(overflows(opcode, a.bits, b.bits, name.startsWith('s'))));
    }),
  ];
}

function onVectors(cx: Execution, call: CallLike, name: string, args: readonly Lanes[]): Lanes {
  const scalars = scalarsOf(call.type);
  const picked = (lanes: Lanes, positionOf: (at: number) => number): Lanes =>
    scalars.map((scalar, at) => lanes[positionOf(at)] ?? poisonLane(cx, scalar));
  const ways = Number(/interleave(\d)$/.exec(name)?.[1]);
  const length = scalars.length / ways;
  if (name.startsWith('vector.reduce.')) return reduce(cx, call, name.split('.')[2], args);
  if (name.startsWith('vector.interleave')) {
    return picked(args.flat(), (at) => (at % ways) * length + Math.floor(at / ways));
  }
  if (name.startsWith('vector.deinterleave')) {
    return picked(args[0], (at) => (at % length) * ways + Math.floor(at / length));
  }
  switch (name) {
    case 'stepvector':
      return scalars.map((scalar, at) => defined(constant(at, cx.widthOf(scalar))));
    case 'vector.reverse':
      return args[0].toReversed();
    case 'vector.extract':
      return picked(args[0], (at) => at + immediate(call, 1));
    case 'vector.insert':
      return args[0].toSpliced(immediate(call, 2), args[1].length, ...args[1]);
    default:
      return notCovered(`llvm.${name}`);
  }
}

function reduce(cx: Execution, call: CallLike, kind: string, args: readonly Lanes[]): Lanes {
  const { type, flags } = shapeOf(cx, call);
  if (flags & Flag.reassoc && (kind === 'fadd' || kind === 'fmul')) {
    notCovered('a reduction of floats in any order');
  }
  const pair = { type, flags, types: [type, type] };
  const total = args.flat().reduce((sum, lane) => {
    return arithmetic(cx, REDUCTION_STEPS[kind] ?? kind, pair, [[sum], [lane]])[0];
  });
  return [args.flat().length === 1 ? underFlags(cx, flags, type, total) : total];
}
