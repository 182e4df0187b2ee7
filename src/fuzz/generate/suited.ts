/** Most passes find nothing to do in most kinds of module. A hunt in those draws on the kinds that suit them. */
import { PROFILE_NAMES, type ProfileName } from '../protocol';

const LOOP_PASSES = `loop-simplify lcssa loop-rotate licm indvars loop-deletion loop-idiom loop-instsimplify
  loop-simplifycfg loop-unroll loop-unroll-full simple-loop-unswitch`;

const SUITED: readonly (readonly [passes: string, profiles: readonly ProfileName[]])[] = [
  ['mem2reg sroa infer-alignment', ['memory', 'metadata', 'atomics']],
  ['dse', ['memory', 'copies', 'metadata']],
  ['memcpyopt', ['copies']],
  ['gvn-sink', ['diamonds']],
  ['nary-reassociate', ['shared', 'minmax']],
  ['jump-threading', ['ranges', 'switches', 'exceptions']],
  ['constraint-elimination', ['ranges', 'minmax']],
  ['inline always-inline argpromotion deadargelim', ['calls', 'program']],
  ['function-attrs inferattrs', ['program', 'metadata', 'copies']],
  ['lower-expect', ['metadata']],
  [LOOP_PASSES, ['loops', 'counters']],
];

const ADAPTORS = ['module', 'cgscc', 'function', 'loop', 'loop-mssa'];

/** None, if some pass of the pipeline has no such preference. */
export function profilesSuitedTo(pipeline: string): ProfileName[] {
  const names = pipeline.replace(/<[^>]*>/g, '').match(/[\w-]+/g) ?? [];
  const lists = names
    .filter((name) => !ADAPTORS.includes(name))
    .map((name) => SUITED.find(([passes]) => passes.split(/\s+/).includes(name))?.[1]);
  return lists.every((list) => list !== undefined) ? [...new Set(lists.flat())] : [];
}

/** Every eighth seed goes round all kinds, so that the pass meets the others too. */
export function suitedProfile(
  seed: number,
  suited: readonly ProfileName[],
): ProfileName | undefined {
  if (suited.length === 0) return undefined;
  return seed % 8 === 7
    ? PROFILE_NAMES[(seed >>> 3) % PROFILE_NAMES.length]
    : suited[seed % suited.length];
}
