/**
 * Combines a `G_UNMERGE_VALUES` with what feeds it.
 *
 *   %w:_(s64) = G_MERGE_VALUES %a, %b
 *   %x, %y = G_UNMERGE_VALUES %w          =>    %x is %a, and %y is %b
 */
import type { Instruction, Register } from '../../instruction';
import { inGroups, padded } from '../sizes';
import { throughCopies } from '../copies';
import { CASTS, feederOf, MERGES, type Combination, type CombineContext } from './combination';
import { earlierTwin } from './trace';

export const combineUnmerge: Combination = (cx) => {
  const { inst, b } = cx;
  let found = 0;
  for (const result of inst.results) {
    const twin = result.isUsed ? earlierTwin(cx, result) : undefined;
    if (twin) cx.replace(result, twin);
    if (twin) found++;
  }
  const isDone = (result: Register): boolean => !result.isUsed || result.definition !== inst;
  if (inst.results.every(isDone)) {
    return 'Every part that this G_UNMERGE_VALUES gives is already in a register';
  }
  if (found > 0) {
    cx.progress('Some parts that this G_UNMERGE_VALUES gives are already in registers');
  }

  b.before(inst);
  const source = throughCopies(inst.sources[0]);
  const feeder = source.definition;
  if (!feeder) return undefined;
  if (feeder.opcode === 'G_UNMERGE_VALUES') return ofUnmerge(cx, feeder, source);
  if (MERGES.includes(feeder.opcode)) return ofMerge(cx, feeder);
  if (!CASTS.includes(feeder.opcode)) return undefined;
  const merge = feederOf(feeder);
  if (merge && canCastParts(inst, feeder, merge)) return ofCastMerge(cx, feeder, merge);
  return feeder.opcode === 'G_TRUNC' ? ofTruncation(cx, feeder) : undefined;
};

/** `source` is the result of `outer` that is split again. It need not be the first. */
function ofUnmerge(cx: CombineContext, outer: Instruction, source: Register): string | undefined {
  const { inst, b, rules } = cx;
  const [whole] = outer.sources;
  const part = inst.result.type;
  // The legalizer splits in two stages on purpose where one would not be legal.
  const decision = rules.decide('G_UNMERGE_VALUES', [source.type, whole.type]);
  if (decision.action === 'legal') {
    if (!source.type.isVector || !rules.isLegal('G_UNMERGE_VALUES', part, whole.type)) return;
  } else if (decision.action === 'fewer elements' || decision.action === 'narrow') {
    if (decision.index === 1) return undefined;
  } else if (decision.action !== 'lower' && decision.action !== 'unsupported') return undefined;

  const parts = b.unmerge(part, whole);
  const first = outer.results.indexOf(source) * inst.results.length;
  inst.results.forEach((result, index) => cx.replace(result, parts[first + index]));
  return `G_UNMERGE_VALUES of a G_UNMERGE_VALUES can split %${whole.name} directly`;
}

function ofMerge(cx: CombineContext, { opcode, sources }: Instruction): string | undefined {
  const { b } = cx;
  const { results } = cx.inst;
  const pair = `G_UNMERGE_VALUES of a ${opcode}`;
  if (results.length === sources.length) {
    results.forEach((result, index) => {
      if (result.type === sources[index].type) cx.replace(result, sources[index]);
      else if (result.isUsed) b.cast(result, sources[index]);
    });
    return `${pair} gives back the parts that were merged`;
  }
  if (results.length % sources.length === 0) {
    const groups = inGroups(results, results.length / sources.length);
    groups.forEach((group, index) => b.unmergeInto(group, sources[index]));
    return `${pair} can split each merged part by itself`;
  }
  if (sources.length % results.length !== 0) return undefined;
  const groups = inGroups(sources, sources.length / results.length);
  groups.forEach((group, index) => b.merge(results[index], group));
  return `${pair} can merge each result from its own parts`;
}

/** Whether the cast between them works lane by lane, on whole parts. */
function canCastParts(unmerge: Instruction, cast: Instruction, merge: Instruction): boolean {
  const [part, whole] = [unmerge.result.type, cast.result.type];
  if (unmerge.results.length % merge.sources.length !== 0) return false;
  if (merge.opcode === 'G_BUILD_VECTOR') return part === whole.element;
  return merge.opcode === 'G_CONCAT_VECTORS' && part.isVector && cast.opcode !== 'G_TRUNC';
}

function ofCastMerge({ inst, b }: CombineContext, cast: Instruction, merge: Instruction): string {
  const { sources } = merge;
  const type = cast.result.type.withLanes(sources[0].type.lanes);
  inGroups(inst.results, inst.results.length / sources.length).forEach((group, index) => {
    if (group.length > 1) b.unmergeInto(group, b.op(cast.opcode, b.register(type), sources[index]));
    else if (group[0].isUsed) b.op(cast.opcode, group[0], sources[index]);
  });
  return `G_UNMERGE_VALUES of a ${cast.opcode} of a ${merge.opcode} can cast each part by itself`;
}

function ofTruncation({ inst, b, rules }: CombineContext, cast: Instruction): string | undefined {
  const [whole] = cast.sources;
  const part = inst.result.type;
  if (whole.type.isVector) {
    if (cast.result.type.element !== part.element) return undefined;
    const wide = whole.type.withLanes(part.lanes);
    if (!rules.isSupported('G_UNMERGE_VALUES', wide, whole.type)) return undefined;
    b.unmerge(wide, whole).forEach((piece, index) => b.op('G_TRUNC', inst.results[index], piece));
    return `G_UNMERGE_VALUES of a G_TRUNC can split %${whole.name} first and truncate the parts`;
  }
  const count = whole.type.bits / part.bits;
  if (!Number.isInteger(count) || !rules.isSupported('G_UNMERGE_VALUES', part, whole.type)) return;
  const parts = padded(inst.results, count, () => b.register(part));
  b.unmergeInto(parts, whole);
  return `G_UNMERGE_VALUES of a G_TRUNC can split %${whole.name} and ignore the top parts`;
}
