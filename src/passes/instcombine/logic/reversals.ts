/**
 * Recognizes `bswap` and `bitreverse`, however they are spelled in shifts and masks. It traces each
 * bit of the result back to a bit of one source, and then looks at the permutation.
 *
 *   (x << 8) | (x >>u 8)     =>     bswap(x)        for an i16
 */
import type { Builder } from '../../../core/ir/builder';
import { integerOfType, integerValue } from '../../../core/ir/constants';
import type { Instruction } from '../../../core/ir/instruction';
import { operatorOf } from '../../../core/ir/operation';
import { integerType, scalarWidth, withScalarType } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { allOnes } from '../../../core/numeric/integer';
import { buildFormula } from '../../../core/rules/formula';
import { why } from '../../reason';
import { combine, type Combine } from '../combine';

/** For each bit, from the lowest: the bit of the source that it is, or `ZERO`. */
type Origins = readonly number[];
const ZERO = -1;

const MAX_WIDTH = 128;
const MAX_DEPTH = 48;

/** Where each kind of reversal takes a bit from. */
const REVERSALS = {
  bswap: (bit: number, width: number): number => width - 8 - (bit & ~7) + (bit & 7),
  bitreverse: (bit: number, width: number): number => width - 1 - bit,
};
type Reversal = keyof typeof REVERSALS;

class Tracer {
  source: Value | undefined;
  private readonly traced = new Map<Value, Origins | undefined>();

  /** Nothing if the value has a second source, or mixes two bits into one. */
  origins(value: Value, depth = 0): Origins | undefined {
    if (this.traced.has(value)) return this.traced.get(value);
    if (scalarWidth(value.type) > MAX_WIDTH || depth === MAX_DEPTH) return undefined;
    const origins =
      value.kind === 'instruction' ? this.through(value, depth + 1) : this.asSource(value);
    this.traced.set(value, origins);
    return origins;
  }

  private asSource(value: Value): Origins | undefined {
    if (this.source) return undefined;
    this.source = value;
    return tabulate(value, (bit) => bit);
  }

  private through(inst: Instruction, depth: number): Origins | undefined {
    const operator = operatorOf(inst);
    const width = scalarWidth(inst.type);
    const moved = (from: (bit: number) => number): Origins | undefined => {
      const origins = this.origins(inst.operand(0), depth);
      return origins && tabulate(inst, (bit) => origins[from(bit)] ?? ZERO);
    };
    const both = (): [Origins, Origins] | undefined => {
      const first = this.origins(inst.operand(0), depth);
      const second = first && this.origins(inst.operand(1), depth);
      return second && [first, second];
    };
    switch (operator) {
      case 'or': {
        const [a, b] = both() ?? [];
        if (
          !a ||
          !b ||
          a.some((from, bit) => from !== ZERO && b[bit] !== ZERO && from !== b[bit])
        ) {
          return undefined;
        }
        return a.map((from, bit) => Math.max(from, b[bit]));
      }
      case 'shl':
      case 'lshr':
      case 'and': {
        const constant = integerValue(inst.operand(1));
        if (constant === undefined) break;
        if (operator === 'and')
          return moved((bit) => ((constant >> BigInt(bit)) & 1n ? bit : ZERO));
        if (constant >= width) return undefined;
        return moved((bit) =>
          operator === 'shl' ? bit - Number(constant) : bit + Number(constant),
        );
      }
      case 'zext':
      case 'trunc':
        return moved((bit) => bit);
      case 'bswap':
      case 'bitreverse':
        return moved((bit) => REVERSALS[operator](bit, width));
      case 'fshl':
      case 'fshr': {
        const amount = integerValue(inst.operand(2));
        if (amount === undefined) break;
        const places = Number(amount % BigInt(width));
        const start = operator === 'fshr' ? places : width - places;
        const halves = both();
        return halves && [...halves[1], ...halves[0]].slice(start, start + width);
      }
      default:
    }
    return this.asSource(inst);
  }
}

function tabulate({ type }: Value, originOf: (bit: number) => number): Origins {
  const origins: number[] = [];
  for (let bit = 0, width = scalarWidth(type); bit < width; bit++) origins.push(originOf(bit));
  return origins;
}

/** The reversal may be of fewer bits than the result has, and some of its bits may be masked off. */
function buildReversal(builder: Builder, kind: Reversal, source: Value, origins: Origins): Value {
  const type = withScalarType(source.type, integerType(origins.length));
  const reversed = buildFormula(builder, `${kind}(x)`, {
    x: builder.resize('zext', source, type, 'trunc'),
  });
  const mask = origins.reduceRight((bits, from) => (bits << 1n) | BigInt(from !== ZERO), 0n);
  if (mask === allOnes(origins.length)) return reversed;
  return builder.binary('and', reversed, integerOfType(type, mask), 'mask');
}

/** A funnel shift or a `bswap` may be the last step of a reversal too. */
export function reversals(operators: readonly ('or' | 'fshl' | 'fshr' | 'bswap')[]): Combine {
  return combine(operators, (inst, cx) => {
    if (scalarWidth(inst.type) === 1) return false;
    const tracer = new Tracer();
    const all = tracer.origins(inst);
    const { source } = tracer;
    if (!all || !source || source === inst) return false;
    const origins = all.slice(0, all.findLastIndex((from) => from !== ZERO) + 1);
    const width = origins.length;
    const fits = (kind: Reversal): boolean =>
      origins.every((from, bit) => from === ZERO || from === REVERSALS[kind](bit, width));
    const maySwapBytes = width % 16 === 0 && operatorOf(inst) !== 'bswap';
    const kind = maySwapBytes && fits('bswap') ? 'bswap' : 'bitreverse';
    if (width === 0 || !fits(kind)) return false;
    const reason = why`${inst} has the ${kind === 'bswap' ? 'bytes' : 'bits'} of ${source} in reverse order, which is a ${kind}`;
    return cx.replace(inst, reason, (builder) =>
      builder.resize('zext', buildReversal(builder, kind, source, origins), inst.type),
    );
  });
}
