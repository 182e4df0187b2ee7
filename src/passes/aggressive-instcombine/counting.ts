/** The classic ways to count bits without an instruction for it. */
import { fixedContents, readConstant } from '../../core/analysis/fold/loads';
import { knownBits } from '../../core/analysis/values/known-bits';
import { queryAnywhere } from '../../core/analysis/values/query';
import { addressSteps, strideOf } from '../../core/ir/address';
import { integerOfType, integerValue, isNullValue } from '../../core/ir/constants';
import { isSimpleAccess } from '../../core/ir/effects';
import { Flag } from '../../core/ir/flags';
import { is } from '../../core/ir/instruction';
import { scalarWidth } from '../../core/ir/types';
import { isInstruction, type Value } from '../../core/ir/values';
import { allOnes, wrap } from '../../core/numeric/integer';
import { match } from '../../core/pattern/match';
import { buildFormula } from '../../core/rules/formula';
import { setWeights, type Weights } from '../../core/transform/branch-weights';
import { why } from '../reason';
import { replaceIdiom, type Idiom } from './idiom';

/** Adds neighbouring bits, then pairs, then nibbles, and sums the bytes by a multiplication. */
export const countOnes: Idiom = (inst, cx) => {
  const width = scalarWidth(inst.type);
  if (!is(inst, 'lshr') || width <= 8 || width > 128 || width % 8 !== 0) return false;
  const repeated = (byte: bigint): bigint => (allOnes(width) / 0xffn) * byte;
  const bytes = { C: repeated(0x0fn), D: repeated(1n), E: BigInt(width - 8) };
  const nibbles = match(inst, '((((x >>u 4) + x) & C) * D) >>u E', bytes)?.x;
  const pairs = nibbles && match(nibbles, '(x & C) + ((x >>u 2) & C)', { C: repeated(0x33n) })?.x;
  const bits = pairs && match(pairs, 'x - ((x >>u 1) & C)');
  if (!bits) return false;
  // The mask may have lost the places where it is known that there is nothing to mask.
  const { x, C } = bits;
  const possible = knownBits(x, queryAnywhere(inst.fn.module.layout)).possibleOnes >> 1n;
  if ((C & possible) !== (repeated(0x55n) & possible)) return false;
  return replaceIdiom(inst, cx, why`${inst} counts the ones in ${x}`, (builder) =>
    buildFormula(builder, 'ctpop(x)', { x }),
  );
};

/** The index into a table: `x & -x` is one bit, and the product has other high bits for each. */
interface Hash {
  readonly x: Value;
  readonly of: (power: bigint) => bigint;
}

function hashIn(index: Value): Hash | undefined {
  const uncast = is(index, 'zext') || is(index, 'sext') || is(index, 'trunc') ? index.value : index;
  const masked = match(uncast, 'y & C');
  const parts = match(masked?.y ?? uncast, '((-x & x) * C) >>u D');
  if (!parts) return undefined;
  const width = scalarWidth(parts.x.type);
  // A cast must not change it.
  const room = allOnes(Math.min(width, scalarWidth(index.type)) - 1);
  const mask = masked?.C ?? -1n;
  if (![16, 32, 64, 128].includes(width) || ((allOnes(width) >> parts.D) & mask) > room)
    return undefined;
  return { x: parts.x, of: (power) => (wrap(power * parts.C, width) >> parts.D) & mask };
}

const RARELY: Weights = [1n, (1n << 20n) - 1n];

/** A de Bruijn table, which has the place of each bit under that bit's hash. */
export const countZerosByTable: Idiom = (load, cx) => {
  if (!is(load, 'load') || load.type.kind !== 'integer' || !isSimpleAccess(load)) return false;
  const { pointer, type } = load;
  const contents =
    is(pointer, 'getelementptr') && pointer.has(Flag.nusw) && fixedContents(pointer.pointer);
  if (!contents || pointer.type.kind !== 'pointer') return false;
  const steps = addressSteps(pointer.details.elementType, pointer.indices) ?? [];
  const [step, another] = steps.filter(({ index }) => !isNullValue(index));
  const hash = step && !another && !step.struct ? hashIn(step.index) : undefined;
  if (!hash) return false;
  const { layout } = load.fn.module;
  const entryFor = (power: bigint): bigint | undefined => {
    const entry = readConstant(layout, contents, hash.of(power) * strideOf(layout, step), type);
    return entry && integerValue(entry);
  };
  const { x } = hash;
  const width = BigInt(scalarWidth(x.type));
  for (let place = 0n; place < width; place++) if (entryFor(1n << place) !== place) return false;
  const ofZero = entryFor(0n);
  if (ofZero === undefined || ofZero > allOnes(Number(width))) return false;
  return replaceIdiom(load, cx, why`${load} looks up how many zeros ${x} ends in`, (builder) => {
    let count = buildFormula(builder, `cttz(x, ${ofZero !== width})`, { x });
    if (ofZero !== width) {
      count = buildFormula(builder, '(x == 0) ? C : t', {
        x,
        C: integerOfType(x.type, ofZero),
        t: count,
      });
      if (isInstruction(count)) setWeights(count, RARELY);
    }
    return builder.resize('zext', count, type);
  });
};
