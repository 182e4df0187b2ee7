/**
 * Casts between address spaces. Local and private memory each show through a window of the flat
 * space, its aperture: the low word of a flat address is the 32-bit address, and the high word says
 * which window. Their null is -1, since 0 is a good address in them.
 */
import { allOnes } from '../../../core/numeric/integer';
import type { Register } from '../../instruction';
import { noWay, type Context, type Expansion } from '../../legalize/actions/action';
import { physical } from '../../legalize/builder';
import { property } from '../../properties';
import { isGlobalSpace } from '../accesses';
import { AddressSpace } from '../machine';
import { s32, s64 } from '../register-types';
import type { Subtarget } from '../subtargets';
import {
  hasImplicitArguments,
  ImplicitArgument,
  loadFromInput,
  loadImplicitArgument,
} from './runtime';

const { flat, local, constant32Bit } = AddressSpace;

const hasAperture = (space: number): boolean => space === local || space === AddressSpace.private;
const isFlatAddress = (space: number): boolean =>
  space === flat || (isGlobalSpace(space) && space !== constant32Bit);
const nullIn = (space: number): bigint => (hasAperture(space) ? allOnes(32) : 0n);

const QUEUE_OFFSET = { localBase: 64, privateBase: 68 } as const;

/** The high word of the flat addresses in a window. */
function aperture(cx: Context, space: number, subtarget: Subtarget): Register {
  const { b } = cx;
  if (subtarget.generation >= 9) {
    const base = b.register(s64);
    base.bank = 'sreg_64';
    b.insert('COPY', [base], [physical(space === local ? 'src_shared_base' : 'src_private_base')]);
    return b.unmerge(s32, base)[1];
  }
  const field = space === local ? 'localBase' : 'privateBase';
  if (!hasImplicitArguments(b.fn)) return loadFromInput(b, s32, 'queuePtr', QUEUE_OFFSET[field]);
  return loadImplicitArgument(cx, s32, ImplicitArgument[field], subtarget);
}

function isNeverNull({ definition, type }: Register): boolean {
  if (definition?.opcode === 'G_CONSTANT') return definition.number !== nullIn(type.addressSpace);
  return /^G_(FRAME_INDEX|GLOBAL_VALUE|BLOCK_ADDR)$/.test(definition?.opcode ?? '');
}

/** `convert` defines its register for a pointer that is not null. */
function keepingNull({ inst, b }: Context, convert: (to: Register) => void): string {
  const {
    result,
    sources: [source],
    intrinsic,
  } = inst;
  if (intrinsic || isNeverNull(source)) {
    convert(result);
    return '';
  }
  const converted = b.register(result.type);
  convert(converted);
  const [oldNull, newNull] = [source, result].map(({ type }) =>
    b.constant(type, nullIn(type.addressSpace)),
  );
  b.select(b.compare('ne', source, oldNull), converted, newNull, result);
  return ', and a select that keeps null null';
}

function widenConstantAddress({ inst: { result, sources }, b }: Context): string {
  const high = Number(property(b.fn, 'machineFunctionInfo', 'highBitsOf32BitAddress') ?? 0);
  if (!Number.isInteger(high)) noWay();
  const low = b.cast(s32, sources[0]);
  if (high === 0) b.cast(result, b.op('G_ZEXT', s64, low));
  else b.merge(result, [low, b.constant(s32, high)]);
  return "the address with the function's fixed high word";
}

export function castAddress(subtarget: Subtarget): Expansion {
  return (cx) => {
    const { inst, b } = cx;
    const [result, source] = [inst.results.at(0), inst.sources.at(0)];
    if (!result?.type.isPointer || !source?.type.isPointer || result.type === source.type)
      return noWay();
    const [to, from] = [result.type.addressSpace, source.type.addressSpace];
    if (isFlatAddress(to) && isFlatAddress(from)) {
      b.op('G_BITCAST', result, source);
      return 'a G_BITCAST, since the two spaces share their addresses';
    }
    if (from === flat && hasAperture(to)) {
      return `the low word${keepingNull(cx, (low) => b.extract(low, source, 0))}`;
    }
    if (to === flat && hasAperture(from)) {
      const join = (whole: Register): Register =>
        b.merge(whole, [b.cast(s32, source), aperture(cx, from, subtarget)]);
      return `a merge with the high word of that space's aperture${keepingNull(cx, join)}`;
    }
    if (from === constant32Bit && result.type.bits === 64) return widenConstantAddress(cx);
    if (to === constant32Bit && source.type.bits === 64) {
      b.extract(result, source, 0);
      return 'the low word';
    }
    b.undefined(result);
    return 'an undefined value, since no address is in both spaces';
  };
}

/** Whether a flat address is in the window of `space`. */
export function testSegment(space: number, subtarget: Subtarget): Expansion {
  return (cx) => {
    const { inst, b } = cx;
    if (inst.sources.at(0)?.type.bits !== 64 || inst.results.length !== 1) noWay();
    b.compare(
      'eq',
      b.unmerge(s32, inst.sources[0])[1],
      aperture(cx, space, subtarget),
      inst.result,
    );
    return 'a comparison of the high word with that of the aperture';
  };
}

export const saveStack: Expansion = ({ inst, b }) => {
  b.insert('G_AMDGPU_WAVE_ADDRESS', [inst.result], [physical('sgpr32')]);
  return "this lane's share of the wave's stack pointer";
};
