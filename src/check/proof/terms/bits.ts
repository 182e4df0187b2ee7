/** Terms taken apart and put together, and the operations that work bit by bit. */
import { allOnes, signedMax, toSigned } from '../../../core/numeric/integer';
import { isTable, ite, mapTable, overTable } from './logic';
import { isAllOnes, lowZeros, multiply, scale, sumOf } from './sums';
import { constant, inOrder, isConstant, isZero, node, recursively, type Term } from './term';

/** `width` bits, from bit number `low` upward. */
export function extract(term: Term, low: number, width: number): Term {
  if (width === term.width) return term;
  if (isConstant(term)) return constant(term.value >> BigInt(low), width);
  if (term.highest >> BigInt(low) === 0n) return constant(0, width);
  const plain = (): Term => node('extract', width, [term], BigInt(low));
  const rule = (): Term => extractInside(term, low, width) ?? plain();
  return recursively(`extract ${term.id} ${low} ${width}`, rule, plain);
}

function extractInside(term: Term, low: number, width: number): Term | undefined {
  const { op, args } = term;
  const part = (whole: Term): Term => extract(whole, low, width);
  switch (op) {
    case 'extract':
      return extract(args[0], low + Number(term.value), width);
    case 'concat': {
      let top = term.width;
      const pieces = args.flatMap((arg) => {
        const bottom = top - arg.width;
        const [from, to] = [Math.max(low, bottom), Math.min(low + width, top)];
        top = bottom;
        return from < to ? extract(arg, from - bottom, to - from) : [];
      });
      return concat(pieces);
    }
    case 'sext': {
      const start = Math.min(low, args[0].width - 1);
      return signExtend(extract(args[0], start, Math.min(width, args[0].width - start)), width);
    }
    case 'ite':
      return isTable(term) ? mapTable(term, part) : undefined;
    case 'bvand':
    case 'bvor':
    case 'bvxor':
      return low === 0 || isConstant(args[0]) ? bitwise(op, args.map(part)) : undefined;
    case 'bvadd':
      return low === 0 ? sumOf(args.map(part)) : undefined;
    case 'bvmul': {
      if (low === 0) return args.map(part).reduce(multiply);
      const pieces = piecesOf(term);
      return pieces.length > 1 ? part(node('concat', term.width, pieces)) : undefined;
    }
    default:
      return undefined;
  }
}

/** The pieces side by side, the most significant first. */
export function concat(pieces: readonly Term[]): Term {
  const joined: Term[] = [];
  for (let piece of pieces.flatMap((one) => (one.op === 'concat' ? one.args : [one]))) {
    for (let above = joined.at(-1); above; above = joined.at(-1)) {
      const both = adjoin(above, piece);
      if (!both) break;
      joined.pop();
      piece = both;
    }
    joined.push(piece);
  }
  const width = joined.reduce((sum, piece) => sum + piece.width, 0);
  return joined.length === 1 ? joined[0] : node('concat', width, joined);
}

/** Two neighbours as one term, if they are constants or were cut from one. */
function adjoin(high: Term, low: Term): Term | undefined {
  const width = high.width + low.width;
  if (isConstant(high) && isConstant(low)) {
    return constant((high.value << BigInt(low.width)) | low.value, width);
  }
  const start = Number(high.value) - low.width;
  if (high.op !== 'extract' || start < 0) return undefined;
  const [whole] = high.args;
  if (extract(whole, start, low.width) !== low) return undefined;
  const both = extract(whole, start, width);
  return both.op === 'concat' ? undefined : both;
}

export function zeroExtend(term: Term, width: number): Term {
  if (width === term.width) return term;
  if (isTable(term)) return mapTable(term, ({ value }) => constant(value, width));
  return concat([constant(0, width - term.width), term]);
}

export function signExtend(term: Term, width: number): Term {
  if (width === term.width) return term;
  if (isConstant(term) || isTable(term)) {
    return mapTable(term, ({ value }) => constant(toSigned(value, term.width), width));
  }
  if (term.highest <= signedMax(term.width)) return zeroExtend(term, width);
  return node('sext', width, term.op === 'sext' ? term.args : [term]);
}

export function resize(term: Term, width: number, signed = false): Term {
  if (width <= term.width) return extract(term, 0, width);
  return signed ? signExtend(term, width) : zeroExtend(term, width);
}

type Bitwise = 'bvand' | 'bvor' | 'bvxor';

const COMPUTE: Record<Bitwise, (a: bigint, b: bigint) => bigint> = {
  bvand: (a, b) => a & b,
  bvor: (a, b) => a | b,
  bvxor: (a, b) => a ^ b,
};

export function bitwise(op: Bitwise, operands: readonly Term[]): Term {
  const { width } = operands[0];
  const neutral = op === 'bvand' ? allOnes(width) : 0n;
  let mask = neutral;
  const others = new Set<Term>();
  for (const term of operands.flatMap((one) => (one.op === op ? one.args : [one]))) {
    if (isConstant(term)) mask = COMPUTE[op](mask, term.value);
    else if (op !== 'bvxor' || !others.delete(term)) others.add(term);
  }
  const args = [...others].sort(inOrder);
  if (op !== 'bvxor') {
    const hasOpposites = args.some((arg) => isComplement(arg) && others.has(arg.args[1]));
    if (hasOpposites || mask === (allOnes(width) ^ neutral)) return constant(~neutral, width);
  }
  if (mask !== neutral || args.length === 0) args.unshift(constant(mask, width));
  if (args.length === 1) return args[0];
  const simpler = args.length === 2 ? simplifyPair(op, args[0], args[1]) : undefined;
  return simpler ?? node(op, width, args);
}

function isComplement({ op, args }: Term): boolean {
  return op === 'bvxor' && args.length === 2 && isAllOnes(args[0]);
}

function simplifyPair(op: Bitwise, a: Term, b: Term): Term | undefined {
  const byCase = overTable(a, b, (x, y) => bitwise(op, [x, y]));
  if (byCase) return byCase;
  if (op === 'bvxor' && isAllOnes(a)) {
    return b.op === 'bvadd' || b.op === 'bvmul' ? sumOf([a, scale(b, -1n)]) : undefined;
  }
  return op === 'bvxor' && isConstant(a) ? undefined : fieldByField(op, a, b);
}

const MAX_RUNS = 3;

/** A term as fields: runs of equal bits for a mask, and the zeros at the end of a left shift. */
function piecesOf(term: Term): readonly Term[] {
  const { op, args, width } = term;
  if (op === 'concat') return args;
  if (op === 'constant') {
    const runs = term.value.toString(2).padStart(width, '0').match(/0+|1+/g) ?? [];
    if (runs.length > MAX_RUNS) return [term];
    return runs.map((run) => constant(-Number(run[0]), run.length));
  }
  const zeros = op === 'bvmul' && isConstant(args[0]) ? lowZeros(term) : 0;
  if (zeros === 0 || args[0].value !== 1n << BigInt(zeros)) return [term];
  return [extract(args[1], 0, width - zeros), constant(0, zeros)];
}

/** The result, if in each field one of the operands is all zeros or all ones. */
function fieldByField(op: Bitwise, a: Term, b: Term): Term | undefined {
  const [ours, theirs] = [[...piecesOf(a)], [...piecesOf(b)]];
  if (ours.length + theirs.length === 2) return undefined;
  const isUniform = (term: Term): boolean => isZero(term) || isAllOnes(term);
  const fields: [Term, Term][] = [];
  while (ours.length > 0) {
    const width = Math.min(ours[0].width, theirs[0].width);
    const [x, y] = [ours, theirs].map((pieces) => {
      const [first] = pieces;
      const rest = first.width - width;
      pieces.splice(0, 1, ...(rest > 0 ? [extract(first, 0, rest)] : []));
      return extract(first, rest, width);
    });
    if (!isUniform(x) && !isUniform(y)) return undefined;
    fields.push([x, y]);
  }
  return concat(fields.map((pair) => bitwise(op, pair)));
}

/** As in SMT-LIB, a shift by the width or more moves every bit out. */
export function shift(op: 'bvshl' | 'bvlshr' | 'bvashr', term: Term, amount: Term): Term {
  const { width } = term;
  if (isZero(term)) return term;
  if (!isConstant(amount)) {
    if (amount.cases === 2) {
      const [condition, a, b] = amount.args;
      return ite(condition, shift(op, term, a), shift(op, term, b));
    }
    return overTable(term, amount, (a, b) => shift(op, a, b)) ?? node(op, width, [term, amount]);
  }
  if (amount.value >= width && op !== 'bvashr') return constant(0, width);
  const places = amount.value >= width ? width - 1 : Number(amount.value);
  if (op === 'bvshl') return scale(term, 1n << BigInt(places));
  return resize(extract(term, places, width - places), width, op === 'bvashr');
}
