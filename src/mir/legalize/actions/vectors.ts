/** Does an operation on several shorter vectors, or on a longer one with undefined lanes. */
import { operandOf, type Register } from '../../instruction';
import { signatureOf } from '../../opcodes';
import type { Builder } from '../builder';
import {
  allSources,
  convertResult,
  convertSources,
  noWay,
  type Context,
  type Resizer,
} from './action';
import { splitPhi } from './phi';
import { inGroups, isPowerOfTwo, padded } from '../sizes';

/** Vectors of `lanes` lanes, and then a shorter one if lanes are left over. */
export function cutVector(b: Builder, register: Register, lanes: number): readonly Register[] {
  const { type } = register;
  if (type.lanes % lanes === 0) return b.split(type.withLanes(lanes), register);
  return inGroups(b.split(type.element, register), lanes).map((group) => {
    return group.length === 1 ? group[0] : b.merge(type.withLanes(group.length), group);
  });
}

/** The inverse of {@link cutVector}. */
export function joinVector(b: Builder, destination: Register, pieces: readonly Register[]): void {
  const isEven = pieces[0].type === pieces.at(-1)?.type;
  const lanesOf = (piece: Register): readonly Register[] =>
    piece.type.isVector ? b.split(piece.type.element, piece) : [piece];
  b.merge(destination, isEven ? pieces : pieces.flatMap(lanesOf));
}

const splitLanewise: Resizer = ({ inst, b }, { lanes }) => {
  const { opcode, results, operands, flags } = inst;
  const total = results[0].type.lanes;
  if (inst.sources.some(({ type }) => type.isVector && type.lanes !== total)) noWay();
  const inputs = operands.map((operand) => {
    const isVector = operand.kind === 'virtual' && operand.register.type.isVector;
    return isVector ? cutVector(b, operand.register, lanes) : undefined;
  });
  const pieces = Array.from({ length: Math.ceil(total / lanes) }, (_, piece) => {
    const types = results.map(({ type }) => type.withLanes(Math.min(lanes, total - piece * lanes)));
    const sources = operands.map((operand, place) => inputs[place]?.[piece] ?? operand);
    return b.build(opcode, types, sources, flags);
  });
  results.forEach((result, place) => {
    const own = pieces.map((piece) => piece[place]);
    joinVector(b, result, own);
  });
};

const unmergeInTwoStages: Resizer = ({ inst: { results, sources }, b }, type, index) => {
  const part = results[0].type;
  const divides = sources[0].type.bits % type.bits === 0 && type.bits % part.bits === 0;
  if (index !== 1 || type.bits === part.bits || !divides) noWay();
  const middles = b.unmerge(type, sources[0]);
  inGroups(results, type.bits / part.bits).forEach((group, at) => {
    b.insert('G_UNMERGE_VALUES', group, [operandOf(middles[at])]);
  });
};

const mergeInTwoStages: Resizer = ({ inst: { result, sources }, b }, type, index) => {
  const part = sources[0].type;
  if (type === part || result.type.bits % type.bits !== 0) noWay();
  if (index === 0 && type.bits % part.bits !== 0) noWay();
  const parts = index === 0 ? sources : sources.flatMap((each) => b.unmerge(type.element, each));
  const middles = inGroups(parts, type.bits / parts[0].type.bits).map((group) => {
    return b.merge(type, group);
  });
  b.merge(result, middles);
};

/** As a tree where the number of lanes allows, and else from left to right. */
function reduceLanes({ inst: { opcode, result, sources }, b }: Context): void {
  const name = opcode.slice('G_VECREDUCE_'.length).replace(/^F(MIN|MAX)$/, '$&NUM');
  const combine = (x: Register, y: Register): Register => b.binary(`G_${name}`, x, y);
  if (result.type !== sources[0].type.element) noWay();
  let lanes = b.split(result.type, sources[0]);
  while (lanes.length > 1 && isPowerOfTwo(lanes.length)) {
    lanes = inGroups(lanes, 2).map(([x, y]) => combine(x, y));
  }
  b.op('COPY', result, lanes.reduce(combine));
}

export const fewerElements: Resizer = (cx, type, index) => {
  const { inst, b } = cx;
  if (inst.opcode === 'G_PHI') {
    const pieces = splitPhi(cx, (source) => cutVector(b, source, type.lanes));
    joinVector(b, inst.result, pieces);
  } else if (inst.opcode.startsWith('G_VECREDUCE_')) reduceLanes(cx);
  else if (inst.opcode === 'G_UNMERGE_VALUES') unmergeInTwoStages(cx, type, index);
  else if (signatureOf(inst.opcode)?.isVariadic) mergeInTwoStages(cx, type, index);
  else splitLanewise(cx, type, index);
};

export const moreElements: Resizer = (cx, type) => {
  const { inst, b } = cx;
  const keepFirstLanes = (old: Register, long: Register): void => {
    b.merge(old, b.unmerge(long.type.element, long).slice(0, old.type.lanes));
  };
  if (inst.opcode === 'G_UNMERGE_VALUES') noWay();
  if (inst.opcode === 'G_BUILD_VECTOR') {
    // One of the target's instructions would need the short vector built again, for ever.
    if ([...inst.result.users].some(({ opcode }) => !/^(G_|COPY|DBG_)/.test(opcode))) noWay();
    const lanes = padded(inst.sources, type.lanes, () => b.undefined(type.element));
    keepFirstLanes(inst.result, b.merge(type, lanes));
    return;
  }
  const vectors = allSources(inst).filter((place) => inst.sources[place].type.isVector);
  convertSources(cx, vectors, (source) => {
    const own = b.unmerge(source.type.element, source);
    const filler = b.undefined(source.type.element);
    const lanes = padded(own, type.lanes, () => filler);
    return b.merge(source.type.withLanes(type.lanes), lanes);
  });
  if (inst.results.at(0)?.type.isVector) convertResult(cx, type, keepFirstLanes);
};
