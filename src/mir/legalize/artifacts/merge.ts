/**
 * Combines a merge of parts that were unmerged before, and an extract from a merge.
 *
 *   %a, %b = G_UNMERGE_VALUES %w(s64)
 *   %v:_(s64) = G_MERGE_VALUES %a, %b     =>    %v is %w
 */
import type { Register } from '../../instruction';
import { inGroups } from '../sizes';
import { feederOf, MERGES, type Combination, type CombineContext } from './combination';
import { unmergedBy } from './trace';

/** The register that `parts` were unmerged from, if they follow each other there, and where. */
function commonSource(
  cx: CombineContext,
  parts: readonly Register[],
  skipsUndefined = false,
): { whole: Register; first: number } | undefined {
  const start = unmergedBy(cx, parts[0]);
  if (!start) return undefined;
  const isRun = parts.every((part, offset) => {
    const origin = unmergedBy(cx, part);
    if (origin?.unmerge === start.unmerge) return origin.index === start.index + offset;
    return skipsUndefined && part.definition?.opcode === 'G_IMPLICIT_DEF';
  });
  return isRun ? { whole: start.unmerge.sources[0], first: start.index } : undefined;
}

export const combineMerge: Combination = (cx) => {
  const { b } = cx;
  const { opcode, result, sources } = cx.inst;
  const start = unmergedBy(cx, sources[0]);
  if (!start) return undefined;
  const [{ type, name }] = start.unmerge.sources;
  const isAlike = type.isVector ? type.element === result.type.element : !result.type.isVector;
  if (!isAlike || type.isVector !== result.type.isVector) return undefined;

  if (type.bits % result.type.bits === 0) {
    const run = commonSource(cx, sources, type === result.type && type.isVector);
    if (!run || run.first % sources.length !== 0) return undefined;
    if (type === result.type) cx.replace(result, run.whole);
    // Of the same size but another type, this is a cast.
    else cx.replace(result, b.unmerge(result.type, run.whole)[run.first / sources.length]);
    const what = type.bits === result.type.bits ? 'all' : 'a stretch';
    return `${opcode} only puts ${what} of %${name} back together`;
  }
  if (result.type.bits % type.bits !== 0) return undefined;
  const runs = inGroups(sources, start.unmerge.results.length).map((run) => commonSource(cx, run));
  const wholes = runs.map((run) =>
    run?.first === 0 && run.whole.type === type ? run.whole : null,
  );
  if (!wholes.every((whole) => whole !== null)) return undefined;
  b.merge(result, wholes);
  return `${opcode} can join the values that its parts were split from`;
};

export const combineExtract: Combination = ({ inst, b }) => {
  const feeder = feederOf(inst);
  if (feeder?.opcode === 'G_IMPLICIT_DEF') {
    b.undefined(inst.result);
    return 'G_EXTRACT from an undefined value is undefined';
  }
  if (!feeder || !MERGES.includes(feeder.opcode)) return undefined;
  const size = feeder.sources[0].type.bits;
  const offset = Number(inst.number);
  if ((offset % size) + inst.result.type.bits > size) return undefined;
  const part = feeder.sources[Math.floor(offset / size)];
  b.extract(inst.result, part, offset % size);
  return `G_EXTRACT from a ${feeder.opcode} reads only its part %${part.name}`;
};
