/**
 * A proof that is too hard may be easy with narrower integers. That is evidence and no proof, since
 * a transformation can be right at one width and wrong at another.
 */
import type { Instruction } from '../../../core/ir/instruction';
import { containedTypes, type Type } from '../../../core/ir/types';
import {
  allOnes,
  fitsSigned,
  fitsUnsigned,
  isPowerOfTwo,
  bitLength,
  toSigned,
} from '../../../core/numeric/integer';
import { leavesFirst } from '../../../core/support/leaves-first';
import type { Pair } from '../../judge';
import { notCovered } from '../no-proof';
import { constant, type Term } from '../terms/term';

const NARROWEST = 4;

function dependsOnWidths({ opcode, operands }: Instruction): boolean {
  return opcode === 'bitcast' || operands.some(({ name }) => name.startsWith('llvm.bswap'));
}

/** Widths in the same proportions and the same order, the widest of which is `widest`. */
export function narrowerWidths(
  { source, target }: Pair,
  widest: number,
): Map<number, number> | undefined {
  const instructions = [...source.instructions, ...target.instructions];
  const values = instructions.flatMap((inst) => [
    inst,
    ...inst.operands.filter(({ kind }) => kind !== 'function'),
  ]);
  const types = leavesFirst<Type>(
    values.map(({ type }) => type),
    containedTypes,
  );
  if (
    instructions.some(dependsOnWidths) ||
    types.some(({ kind }) => kind === 'pointer' || kind === 'float')
  )
    return undefined;
  const widths = types
    .flatMap((type) => (type.kind === 'integer' && type.width > 1 ? type.width : []))
    .sort((a, b) => a - b);
  const most = widths.at(-1) ?? 0;
  if (most <= widest || widest < NARROWEST) return undefined;
  const narrowed = new Map<number, number>();
  let last = 1;
  for (const width of widths)
    narrowed.set(width, (last = Math.max(last + 1, Math.round((width * widest) / most))));
  return last === widest ? narrowed : undefined;
}

/** The constant that plays the same part at another width, such as the sign bit or the last shift. */
export function narrowConstant(value: bigint, from: number, to: number): Term {
  if (from === to) return constant(value, to);
  const scaled = (places: number): bigint => BigInt(Math.round((places * to) / from));
  const signed = toSigned(value, from);
  if (from - Number(value) === 1 || from === Number(value))
    return constant(to - from + Number(value), to);
  if (2 * Number(value) === from) return constant(scaled(Number(value)), to);
  if (fitsSigned(signed, to) || fitsUnsigned(value, to)) return constant(signed, to);
  const position = (power: bigint): bigint => {
    const places = bitLength(power) - 1;
    return places === from - 1 ? BigInt(to - 1) : scaled(places);
  };
  if (isPowerOfTwo(value)) return constant(1n << position(value), to);
  if (isPowerOfTwo(value + 1n)) return constant((1n << position(value + 1n)) - 1n, to);
  const negated = (allOnes(from) ^ value) + 1n;
  return isPowerOfTwo(negated)
    ? constant(-(1n << position(negated)), to)
    : notCovered(`${signed} at ${to} bits`);
}
