/** What a value can be at one place, given the branches that lead there, and which of them say so. */
import { both, describeState, inRange, OVERDEFINED } from '../core/analysis/lattice/value';
import { LazyValues } from '../core/analysis/lazy-values';
import { evidenceFor, evidenceOnEdge, type Evidence } from '../core/analysis/lazy-values/evidence';
import { queryAnywhere, queryAt } from '../core/analysis/values/query';
import { valueRange } from '../core/analysis/values/value-range';
import { is, type Instruction } from '../core/ir/instruction';
import { isInstruction, type LocalValue, type Value } from '../core/ir/values';
import type { IntegerRange } from '../core/numeric/range';
import { SourceText } from '../core/support/diagnostic';
import { spell } from './names';
import type { Document, FunctionReading } from './read/document';
import { isSymbol } from './read/reader';
import { lastFrom, lineAround } from './spans';

/** A use of a value: the instruction, and the offset of the name in it. */
export interface Place {
  readonly user: Instruction;
  readonly offset: number;
}

export interface KnownRange {
  readonly range: IntegerRange | undefined;
  /** Ends the sentence "It is ...". */
  readonly words: string;
  /** The tests that it follows from, as lines of IR. */
  readonly evidence: string;
}

const MAX_TESTS_SHOWN = 3;
const MAX_LINE_LENGTH = 120;

/** For an integer or a pointer. Without a place, what it can be where it is defined. */
export function rangeAt(
  doc: Document,
  reading: FunctionReading,
  value: LocalValue,
  place: Place | undefined,
): KnownRange | undefined {
  const { fn } = reading.statements[0].block;
  const values = new LazyValues(fn, 'comparisons');
  const at = place?.user ?? (isInstruction(value) ? value : fn.entry.first);
  if (!at) return undefined;
  // A phi uses each operand on one edge into its block.
  const from = place && is(at, 'phi') ? at.incomingBlocks[entryAt(doc, place)] : undefined;
  const tested = from ? values.onEdge(value, from, at.block) : values.at(value, at);
  const query = place && !from ? queryAt(at) : queryAnywhere(fn.module.layout);
  const computed = value.type.kind === 'pointer' ? OVERDEFINED : inRange(valueRange(value, query));
  const known = both(tested, computed);
  if (known.kind === 'overdefined' || known.kind === 'unknown') return undefined;
  const tests = from
    ? evidenceOnEdge(value, from, at.block, values)
    : evidenceFor(value, at, values);
  const lines = tests
    .slice(0, MAX_TESTS_SHOWN)
    .reverse()
    .flatMap((test) => linesOf(doc, reading, test));
  return {
    range: known.kind === 'range' ? known.range : undefined,
    words: describeState(known, ({ kind }) => (kind === 'zero' ? 'null' : 'one constant')),
    evidence: lines.join('\n'),
  };
}

/** Which `[ value, block ]` of a phi the place is in. */
function entryAt(doc: Document, { user, offset }: Place): number {
  const tokens = doc.tokensIn({ start: user.sourceOffset, end: offset });
  return tokens.filter((token) => isSymbol(token, '[')).length - 1;
}

function linesOf(doc: Document, reading: FunctionReading, { test, target }: Evidence): string[] {
  const nameOf = (value: Value): string => {
    const local = reading.scope.locals.find((candidate) => candidate.value === value);
    return local ? spell('local', local.key) : 'its condition';
  };
  const quote = ({ sourceOffset: start }: Instruction): string => {
    const end = Math.min(
      lineAround(doc.code, start).end,
      lastFrom(reading.statements, start)?.end ?? start,
    );
    const code = doc.codeIn({ start, end });
    return code.length > MAX_LINE_LENGTH ? `${code.slice(0, MAX_LINE_LENGTH)} …` : code;
  };
  const condition = test.operand(0);
  const holds = !target || test.successors[0] === target;
  const outcome =
    target && is(test, 'switch')
      ? `the switch went to ${nameOf(target)}`
      : `${nameOf(condition)} was ${String(holds)}`;
  const line = new SourceText(doc.text).lineOf(test.sourceOffset);
  const shown = isInstruction(condition) && !is(test, 'switch') ? [condition, test] : [test];
  return [`; because on line ${line} ${outcome}`, ...shown.map(quote)];
}
