/**
 * How far the target wants loops unrolled. Most ask for a body that just fills the buffer from which
 * the processor replays a short loop. Whatever is not said here is the same for every target.
 */
import type { IRFunction } from '../../ir/function';
import { isCallLike, type Instruction } from '../../ir/instruction';
import { isLoweredToCall } from './capabilities';
import { isX86, subtargetOf, type Family } from './subtarget';

export interface UnrollPreferences {
  /** Whether to unroll in part, both with a known trip count and with one that the run decides. */
  readonly isPartial: boolean;
  /** The largest size after that, in a function that is not optimized for size. */
  readonly partialThreshold: number;
  /** The first count to try where the trip count is not known. */
  readonly runtimeCount: number;
  /** Whether the loop for the iterations that are left over is itself unrolled. */
  readonly unrollsRemainder: boolean;
  /** Whether to unroll in full where only a small upper bound of the trip count is known. */
  readonly usesUpperBound: boolean;
}

const DEFAULTS: UnrollPreferences = {
  isPartial: false,
  partialThreshold: 150,
  runtimeCount: 8,
  unrollsRemainder: false,
  usesUpperBound: false,
};

/** Micro-operations in the loop buffer, by the processor that is tuned for. The first match counts. */
type Buffers = readonly [processors: RegExp, size: number][];

const X86_BUFFERS: Buffers = [
  [/^(atom|bonnell|slm|(gold|silver|tre)mont.*)$/, 10],
  [/^(generic|x86-64(-v2)?|core(2|i7.*|-avx-i)|.*bridge|nehalem|penryn|westmere|yonah)$/, 28],
  [/^lunarlake$/, 200],
  [
    /^((alder|arrow|meteor|nova|panther|raptor|wildcat)lake.*|.*(rapids|forest).*|gra(ce|nd).*)$/,
    72,
  ],
  [/^(x86-64-v[34]|.*lake.*|(has|broad)well|core-avx2|skx|kn[lm])$/, 50],
  [/^znver3$/, 96],
  [/^znver[4-9]$/, 108],
];

/** These run instructions in order, and gain from unrolling whatever its size. */
const IN_ORDER =
  /^(cortex-(a3\d+|a5[35]|a5\d0|a65|r82)(ae)?|c1-nano|carmel|neoverse-e1|thunderx(t\d+)?)$/;

const AARCH64_BUFFERS: Buffers = [
  [/^(generic|apple-.*|cyclone|)$/, 0],
  [/^ampere1[ab]?$/, 32],
  [/^(a64fx|fujitsu-monaka|thunderx[23].*)$/, 128],
  [/./, 16],
];

const WASM_THRESHOLD = 30;

function bufferOf(buffers: Buffers, processor: string): number {
  return buffers.find(([names]) => names.test(processor))?.[1] ?? 0;
}

function filling(buffer: number): UnrollPreferences {
  if (buffer === 0) return DEFAULTS;
  return { ...DEFAULTS, isPartial: true, partialThreshold: buffer, usesUpperBound: true };
}

/** On WebAssembly, `opt` overlooks an indirect call. */
function isRealCall(inst: Instruction, family: Family): boolean {
  if (!isCallLike(inst)) return false;
  return inst.calledFunction ? isLoweredToCall(inst.calledFunction) : family !== 'wasm';
}

/** For a loop of `fn` with these instructions. `isNested` is for one inside another loop. */
export function unrollPreferences(
  fn: IRFunction,
  instructions: readonly Instruction[],
  isNested: boolean,
): UnrollPreferences {
  const subtarget = subtargetOf(fn);
  const { family, cpu } = subtarget;
  const tuning = fn.attributes.fn.string('tune-cpu') ?? cpu;
  // Beside a call, the saving is too small to matter.
  const hasCalls = instructions.some((inst) => isRealCall(inst, family));
  if (isX86(subtarget)) return filling(hasCalls ? 0 : bufferOf(X86_BUFFERS, tuning));
  if (family === 'wasm') return filling(hasCalls ? 0 : WASM_THRESHOLD);
  if (family !== 'aarch64') return { ...DEFAULTS, usesUpperBound: family === 'arm' };
  let chosen = filling(hasCalls ? 0 : bufferOf(AARCH64_BUFFERS, tuning));
  if (!hasCalls && IN_ORDER.test(tuning)) {
    chosen = { ...DEFAULTS, isPartial: true, runtimeCount: 4, unrollsRemainder: true };
  }
  const partialThreshold = chosen.partialThreshold * (isNested ? 2 : 1);
  return { ...chosen, partialThreshold, usesUpperBound: true };
}
