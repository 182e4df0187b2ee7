/** The intrinsics that move a value between the lanes of a wave work on one word at a time. */
import type { Register } from '../../instruction';
import { noWay, type Expansion } from '../../legalize/actions/action';
import { unpack } from '../../legalize/actions/pieces';
import { s32 } from '../register-types';

/** The places, among the registers that it reads, of those that have the type of the result. */
function placesOfValues(name: string): number[] {
  if (name === 'writelane') return [0, 2];
  return /^(permlanex?16|set\.inactive|update\.dpp)/.test(name) ? [0, 1] : [0];
}

export function acrossLanesInWords(name: string): Expansion {
  return ({ inst: { opcode, results, operands, sources }, b }) => {
    const result = results.at(0) ?? noWay();
    const { bits, isVector, element } = result.type;
    const places = placesOfValues(name);
    if (places.some((place) => sources.at(place)?.type !== result.type)) noWay();
    if (bits > 32 && bits % 32 !== 0) noWay();
    const keepsLanes = isVector && (element.bits === 16 || element.bits === 32);
    const word = keepsLanes && bits > 32 ? result.type.withLanes(32 / element.bits) : s32;
    const words = places.map((place): readonly Register[] => {
      return bits < 32
        ? [b.op('G_ANYEXT', s32, b.asInteger(sources[place]))]
        : b.unmerge(word, sources[place]);
    });
    const moved = words[0].map((_, index) => {
      // The first operand is the name.
      const own = operands.map((operand, at) => words[places.indexOf(at - 1)]?.[index] ?? operand);
      return b.op(opcode, word, ...own);
    });
    if (bits < 32) unpack(b, [result], moved[0]);
    else b.merge(result, moved);
    return bits < 32 ? 'the same on an s32' : 'the same on each word';
  };
}
