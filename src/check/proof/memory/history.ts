/**
 * The contents of a region are the history of what was written to it. A read walks back through
 * the history: past writes that are plainly elsewhere, and no further than one that plainly covers
 * it. So a store is forwarded to a load here, and the solver sees only the writes that may alias.
 */
import { toSigned } from '../../../core/numeric/integer';
import { notCovered, RanOut } from '../no-proof';
import { below, equals } from '../terms/compare';
import { and, anyOf } from '../terms/logic';
import { lowZeros, plus, splitOffset, subtract } from '../terms/sums';
import { FALSE, isConstant, TRUE, type Term } from '../terms/term';
import { chooseBytes, joinBytes, type Bytes } from './bytes';

/** Some bytes in a row. `align` is a power of two that the address is a multiple of. */
export interface Span {
  readonly address: Term;
  readonly size: number;
  readonly align: number;
  readonly space: number;
}

export interface Write {
  readonly when: Term;
  readonly address: Term;
  readonly size: Term;
  readonly align: number;
  readonly space: number;
  /** What it puts at `offset` from its start, for a span that lies within it. */
  contentAt(offset: Term, span: Span): Bytes;
}

/** A change that is not one range, such as a call's. `before` reads what was there. */
export type Change = (span: Span, before: (span: Span) => Bytes) => Bytes;

type Step =
  | { readonly kind: 'start'; readonly read: (span: Span) => Bytes }
  | { readonly kind: 'change'; readonly previous: History; readonly change: Change }
  | { readonly kind: 'merge'; readonly condition: Term; readonly a: History; readonly b: History }
  | {
      readonly kind: 'write';
      readonly previous: History;
      readonly write: Write;
      readonly stem: Term | undefined;
      readonly offset: bigint;
    };

export type History = Step & { reads?: Map<string, Bytes> };

export function startHistory(read: (span: Span) => Bytes): History {
  return { kind: 'start', read };
}

export function afterWrite(previous: History, write: Write): History {
  const [stem, offset] = splitOffset(write.address);
  return { kind: 'write', previous, write, stem, offset };
}

export function afterChange(previous: History, change: Change): History {
  return { kind: 'change', previous, change };
}

export function mergeHistories(condition: Term, a: History, b: History): History {
  return a === b ? a : { kind: 'merge', condition, a, b };
}

function partOf(span: Span, start: number, size: number): Span {
  const align = start === 0 ? span.align : Math.min(span.align, start & -start);
  return { address: plus(span.address, start), size, align, space: span.space };
}

/** The span read in equal pieces. */
export function inPieces(span: Span, size: number, read: (piece: Span) => Bytes): Bytes {
  return joinBytes(
    Array.from({ length: span.size / size }, (_, at) => read(partOf(span, at * size, size))),
  );
}

/** A read that another one waits for. It is thrown, so that long histories need no deep stack. */
class Postponed extends Error {
  constructor(
    readonly history: History,
    readonly span: Span,
  ) {
    super();
  }
}

const MAX_DEPTH = 100;
const MAX_POSTPONED = 200;
let depth = 0;

export function read(history: History, span: Span): Bytes {
  if (depth > 0) return readNested(history, span);
  const waiting: { history: History; span: Span }[] = [];
  for (let next = { history, span }; ;) {
    try {
      const bytes = readNested(next.history, next.span);
      const resumed = waiting.pop();
      if (!resumed) return bytes;
      next = resumed;
    } catch (thrown) {
      depth = 0;
      if (!(thrown instanceof Postponed)) throw thrown;
      if (waiting.push(next) > MAX_POSTPONED) throw new RanOut('too many writes may alias');
      next = thrown;
    }
  }
}

function readNested(latest: History, span: Span): Bytes {
  const [stem, offset] = splitOffset(span.address);
  const { width } = span.address;
  let history = latest;
  while (history.kind === 'write' && history.stem === stem && isConstant(history.write.size)) {
    const start = toSigned(BigInt.asUintN(width, history.offset - offset), width);
    const isApart = start >= span.size || start + history.write.size.value <= 0n;
    if (!isApart || history.write.space !== span.space) break;
    history = history.previous;
  }
  const key = `${span.address.id} ${span.size} ${span.align} ${span.space}`;
  const known = history.reads?.get(key);
  if (known) return known;
  if (depth === MAX_DEPTH) throw new Postponed(history, span);
  depth++;
  const bytes = readStep(history, span);
  depth--;
  (history.reads ??= new Map()).set(key, bytes);
  return bytes;
}

function readStep(history: History, span: Span): Bytes {
  switch (history.kind) {
    case 'start':
      return history.read(span);
    case 'change':
      return history.change(span, (part) => read(history.previous, part));
    case 'merge':
      return chooseBytes(history.condition, read(history.a, span), read(history.b, span));
    default:
      return readAfterWrite(history, history.write, history.previous, span);
  }
}

const MAX_PLACES = 16;

function readAfterWrite(history: History, write: Write, previous: History, span: Span): Bytes {
  if (write.space !== span.space)
    notCovered('writes in one address space beside accesses in another');
  const offset = subtract(span.address, write.address);
  let isInside = below(offset, write.size);
  if (isConstant(offset) && isConstant(write.size)) {
    const start = -toSigned(offset.value, offset.width);
    const edge = [start, start + write.size.value].find((at) => at > 0n && at < span.size);
    if (edge !== undefined) {
      const parts = [
        partOf(span, 0, Number(edge)),
        partOf(span, Number(edge), span.size - Number(edge)),
      ];
      return joinBytes(parts.map((part) => read(history, part)));
    }
  } else {
    // A piece whose size divides the distance and both lengths is wholly in or wholly out.
    const step = Math.max(Math.min(span.align, write.align), 2 ** Math.min(lowZeros(offset), 16));
    const grain = Math.min(step, span.size & -span.size, 2 ** Math.min(lowZeros(write.size), 16));
    if (grain < span.size) return inPieces(span, grain, (piece) => read(history, piece));
    const count = isConstant(write.size) ? Number(write.size.value) / grain : Infinity;
    if (count <= MAX_PLACES)
      isInside = anyOf(Array.from({ length: count }, (_, at) => equals(offset, at * grain)));
  }
  const hits = and(write.when, isInside);
  if (hits === FALSE) return read(previous, span);
  const written = write.contentAt(offset, span);
  return hits === TRUE ? written : chooseBytes(hits, written, read(previous, span));
}

const MAX_POSITIONS = 1024;

/** Reads `size` bytes at an offset that, unless it is a constant, is a multiple of `size`. */
export function lookUp(
  offset: Term,
  size: number,
  total: number,
  at: (start: number) => Bytes,
): Bytes {
  if (isConstant(offset)) return at(Number(offset.value));
  const count = Math.floor(total / size);
  if (count > MAX_POSITIONS)
    notCovered(`a variable index into more than ${MAX_POSITIONS} constants`);
  let bytes = at((count - 1) * size);
  for (let start = (count - 2) * size; start >= 0; start -= size) {
    bytes = chooseBytes(equals(offset, start), at(start), bytes);
  }
  return bytes;
}
