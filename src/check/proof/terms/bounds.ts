/** What comparisons with constants say of the terms that they compare, if all of them hold. */
import { allOnes, signedMax, signedMin, toSigned, wrap } from '../../../core/numeric/integer';
import { isConstant, type Term } from './term';

interface Range {
  /** The lowest and the highest value, taken as unsigned and as signed. */
  readonly unsigned: [bigint, bigint];
  readonly signed: [bigint, bigint];
  readonly excluded: bigint[];
}

export class Bounds {
  private readonly ranges = new Map<Term, Range>();
  /** Whether some term is left with no value, as by `n < 2` and `n = 5`. */
  isEmpty = false;

  constructor(literals: Iterable<Term>) {
    for (const literal of literals) {
      const holds = literal.op !== 'not';
      const { op, args } = holds ? literal : literal.args[0];
      if ((op !== '=' && op !== 'bvult' && op !== 'bvslt') || !isConstant(args[1])) continue;
      const [term, { value }] = args;
      const { unsigned, signed, excluded } = this.rangeOf(term);
      const bound = op === 'bvslt' ? toSigned(value, term.width) : value;
      if (op !== '=')
        narrow(
          op === 'bvslt' ? signed : unsigned,
          holds ? undefined : bound,
          holds ? bound - 1n : undefined,
        );
      else if (holds) narrow(unsigned, value, value);
      else excluded.push(value);
    }
    for (const [{ width }, range] of this.ranges) this.isEmpty ||= !tighten(range, width);
  }

  private rangeOf(term: Term): Range {
    const { width } = term;
    const range = this.ranges.get(term) ?? {
      unsigned: [0n, term.highest],
      signed: [-signedMin(width), signedMax(width)],
      excluded: [],
    };
    this.ranges.set(term, range);
    return range;
  }

  /** The terms that have only one value left. */
  get pinned(): [Term, bigint][] {
    return [...this.ranges].flatMap(
      ([
        term,
        {
          unsigned: [low, high],
        },
      ]): [Term, bigint][] => (low === high ? [[term, low]] : []),
    );
  }

  /** Whether a comparison with a constant holds, if the bounds settle it. */
  decide({ op, args }: Term): boolean | undefined {
    const range = args.length === 2 && isConstant(args[1]) ? this.ranges.get(args[0]) : undefined;
    if (!range) return undefined;
    const { value, width } = args[1];
    if (op === '=')
      return value < range.unsigned[0] || value > range.unsigned[1] ? false : undefined;
    if (op !== 'bvult' && op !== 'bvslt') return undefined;
    const [[low, high], bound] =
      op === 'bvslt' ? [range.signed, toSigned(value, width)] : [range.unsigned, value];
    return high < bound ? true : low >= bound ? false : undefined;
  }
}

function narrow(range: [bigint, bigint], low = range[0], high = range[1]): void {
  if (low > range[0]) range[0] = low;
  if (high < range[1]) range[1] = high;
}

/** Lets the two views of a range narrow each other, and says whether any value is left. */
function tighten({ unsigned, signed, excluded }: Range, width: number): boolean {
  if (signed[0] > signed[1]) return false;
  if (signed[0] >= 0n || signed[1] < 0n)
    narrow(unsigned, wrap(signed[0], width), wrap(signed[1], width));
  while (excluded.includes(unsigned[0])) unsigned[0]++;
  while (excluded.includes(unsigned[1])) unsigned[1]--;
  if (unsigned[0] > unsigned[1] || unsigned[0] > allOnes(width)) return false;
  if (unsigned[1] <= signedMax(width) || unsigned[0] > signedMax(width)) {
    narrow(signed, toSigned(unsigned[0], width), toSigned(unsigned[1], width));
    if (signed[0] > signed[1]) return false;
    narrow(unsigned, wrap(signed[0], width), wrap(signed[1], width));
  }
  return true;
}
