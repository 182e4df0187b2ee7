/** The processor that a function is compiled for: its family, and the features that it has. */
import type { AttributeSet } from '../../ir/attributes';
import type { IRFunction } from '../../ir/function';
import { architectureOf } from '../../target/triple';

/** `none` is for a module without a triple. Of an `other` target, irlab can only guess. */
export type Family = 'none' | 'x86-64' | 'x86' | 'aarch64' | 'arm' | 'wasm' | 'other';

export interface Subtarget {
  readonly family: Family;
  readonly triple: string;
  /** `"target-cpu"`, or empty. */
  readonly cpu: string;
  /** Those of the processor and of `"target-features"`, with all that they imply. */
  readonly features: ReadonlySet<string>;
}

const FAMILIES: readonly [RegExp, Family][] = [
  [/^(unknown)?$/, 'none'],
  [/^x86_64$/, 'x86-64'],
  [/^i386$/, 'x86'],
  [/^aarch64/, 'aarch64'],
  [/^arm/, 'arm'],
  [/^wasm/, 'wasm'],
];

/** To turn a feature on is to turn on what it implies. To turn one off loses what implies it. */
const IMPLIES = new Map(
  Object.entries({
    sse2: 'sse',
    sse3: 'sse2',
    ssse3: 'sse3',
    'sse4.1': 'ssse3',
    'sse4.2': 'sse4.1',
    avx: 'sse4.2',
    avx2: 'avx',
    f16c: 'avx',
    fma: 'avx',
    avx512f: 'avx2 f16c fma',
    avx512vl: 'avx512f',
    avx512bw: 'avx512f',
    avx512dq: 'avx512f',
    avx512cd: 'avx512f',
    neon: 'fp-armv8',
    fullfp16: 'fp-armv8',
    fp16fml: 'fullfp16',
    sve: 'fullfp16',
    sve2: 'sve',
    'relaxed-simd': 'simd128',
  }),
);

const X86_V1 = 'sse2 cmov cx8 fxsr mmx x87';
const X86_V2 = `${X86_V1} sse4.2 popcnt crc32`;
const X86_V3 = `${X86_V2} avx2 f16c fma bmi bmi2 lzcnt movbe xsave`;

/** The features of common processors, as far as they change costs. The first match counts. */
const PROCESSORS: readonly [RegExp, string][] = [
  [
    /^(x86-64-v4|skx|skylake-avx512|znver[4-9]|(cannon|cascade|cooper|ice|nova|rocket|tiger)lake.*|.*rapids.*)$/,
    `${X86_V3} avx512vl avx512bw avx512dq avx512cd`,
  ],
  [
    /^(x86-64-v3|core-avx2|(has|broad)well|znver\d|.*lake.*|.*forest|gracemont|grandridge)$/,
    X86_V3,
  ],
  [/^(ivybridge|core-avx-i)$/, `${X86_V2} f16c`],
  [/^(sandybridge|corei7-avx)$/, `${X86_V2} avx`],
  [/^(x86-64-v2|nehalem|corei7|westmere|slm|.*mont.*)$/, X86_V2],
  [/^penryn$/, `${X86_V1} sse4.1`],
  [/^(core2|atom|bonnell)$/, `${X86_V1} ssse3`],
  [/^(x86-64|pentium4|pentium-m|yonah|prescott|nocona)$/, X86_V1],
  [/^(apple-(m\d|a1[1-9])|neoverse-|cortex-(x\d|a(55|7[5-9]|\d{3})))/, 'fullfp16'],
];

const ALWAYS: Partial<Record<Family, string>> = {
  'x86-64': 'sse2 cx8 x87',
  aarch64: 'neon',
  wasm: 'bulk-memory bulk-memory-opt call-indirect-overlong multivalue mutable-globals nontrapping-fptoint reference-types sign-ext',
};

function withImplied(feature: string): string[] {
  return [feature, ...(IMPLIES.get(feature)?.split(' ').flatMap(withImplied) ?? [])];
}

function featuresOf(family: Family, cpu: string, switches: string): Set<string> {
  const own = PROCESSORS.find(([names]) => names.test(cpu))?.[1];
  const start = [ALWAYS[family], own].flatMap((list) => list?.split(' ') ?? []);
  const features = new Set(start.flatMap(withImplied));
  for (const [, sign, feature] of switches.matchAll(/([-+])([\w.-]+)/g)) {
    if (sign === '+') for (const each of withImplied(feature)) features.add(each);
    else
      for (const each of features) if (withImplied(each).includes(feature)) features.delete(each);
  }
  return features;
}

const known = new WeakMap<AttributeSet, Subtarget>();

export function subtargetOf({ attributes, module: { triple } }: IRFunction): Subtarget {
  let subtarget = known.get(attributes.fn);
  if (subtarget?.triple === triple) return subtarget;
  const architecture = architectureOf(triple);
  const family = FAMILIES.find(([names]) => names.test(architecture))?.[1] ?? 'other';
  const cpu = attributes.fn.string('target-cpu') ?? '';
  const features = featuresOf(family, cpu, attributes.fn.string('target-features') ?? '');
  known.set(attributes.fn, (subtarget = { family, triple, cpu, features }));
  return subtarget;
}

export function isX86({ family }: Subtarget): boolean {
  return family === 'x86-64' || family === 'x86';
}

/** Whether code must work wherever it is loaded, as `opt` assumes when it is told nothing. */
export function isPositionIndependent({ family, triple }: Subtarget): boolean {
  if (/-(darwin|macos|ios|tvos|watchos|xros)/.test(triple)) return family !== 'x86';
  return /-(windows|win32)/.test(triple) && (family === 'x86-64' || family === 'aarch64');
}
