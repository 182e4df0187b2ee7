/** Lowers the instructions that only move bits about. */
import { allOnes } from '../../../core/numeric/integer';
import { byOpcode } from '../../opcodes';
import { scalar } from '../../types';
import { noWay, type Expansion } from './action';
import { pack, unpack } from './pieces';

const bitcast: Expansion = ({ inst: { result, sources }, b }) => {
  const [to, from] = [result.type, sources[0].type];
  if (!to.isVector && !from.isVector) noWay();
  const fewer = Math.min(to.lanes, from.lanes);
  if (fewer === 1) {
    b.merge(result, b.unmerge((from.isVector ? from : to).element, sources[0]));
  } else if (Math.max(to.lanes, from.lanes) % fewer === 0) {
    const pieces = b.unmerge(from.withLanes(from.lanes / fewer), sources[0]);
    const converted = pieces.map((piece) => b.cast(to.withLanes(to.lanes / fewer), piece));
    b.merge(result, converted);
  } else {
    b.cast(result, b.asInteger(sources[0]));
    return 'two casts, by way of an integer';
  }
  return 'a split and a merge';
};

const extract: Expansion = ({ inst, b }) => {
  const { result, sources } = inst;
  const [part, whole] = [result.type, sources[0].type];
  const offset = Number(inst.number);
  const lane = whole.element.bits;
  if (whole.isVector && offset % lane === 0 && part.bits % lane === 0) {
    const lanes = b.unmerge(whole.element, sources[0]);
    b.merge(result, lanes.slice(offset / lane, (offset + part.bits) / lane));
    return 'a choice of lanes';
  }
  if (!part.isScalar || whole.isPointer || (whole.isVector && part !== whole.element)) noWay();
  const integer = b.asInteger(sources[0]);
  b.op('G_TRUNC', result, offset === 0 ? integer : b.binary('G_LSHR', integer, offset));
  return offset === 0 ? 'a truncation' : 'a shift and a truncation';
};

const insert: Expansion = ({ inst, b }) => {
  const [base, inserted] = inst.sources;
  const [part, whole] = [inserted.type, base.type];
  const offset = Number(inst.number);
  const { element } = whole;
  const isAligned = offset % element.bits === 0 && part.bits % element.bits === 0;
  if (whole.isVector && !part.isPointer && isAligned) {
    const lanes = [...b.unmerge(element, base)];
    const fresh = part === element ? [inserted] : b.unmerge(element, inserted);
    fresh.forEach((lane, index) => (lanes[offset / element.bits + index] = lane));
    b.merge(inst.result, lanes);
    return 'a vector with some lanes replaced';
  }
  if (part.isVector || (whole.isVector && part !== element)) noWay();
  const integer = b.asInteger(base);
  const extended = b.op('G_ZEXT', integer.type, b.asInteger(inserted));
  const placed = offset === 0 ? extended : b.binary('G_SHL', extended, offset);
  const cleared = b.binary('G_AND', integer, ~(allOnes(part.bits) << inst.number));
  b.cast(inst.result, b.binary('G_OR', cleared, placed));
  return 'a mask and an or';
};

export const LOWER_PARTS = byOpcode<Expansion>({
  BITCAST: bitcast,
  EXTRACT: extract,
  INSERT: insert,
  MERGE_VALUES({ inst: { result, sources }, b }) {
    pack(b, result, sources, scalar(result.type.bits));
    return 'shifts and ors';
  },
  UNMERGE_VALUES({ inst: { results, sources }, b }) {
    unpack(b, results, b.asInteger(sources[0]));
    return 'shifts and truncations';
  },
});
