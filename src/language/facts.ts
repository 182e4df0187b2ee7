/** What the analyses that passes use can tell about an integer. */
import { knownBits } from '../core/analysis/values/known-bits';
import { queryAnywhere, queryAt } from '../core/analysis/values/query';
import { valueRange } from '../core/analysis/values/value-range';
import { scalarType } from '../core/ir/types';
import type { LocalValue } from '../core/ir/values';
import type { KnownBits } from '../core/numeric/known-bits';
import { withFuel } from '../core/support/fuel';
import { declareForCall, takeUndeclaredIntrinsics } from '../core/syntax/parse/implicit-intrinsics';
import type { Statement } from './read/body';
import type { Document, FunctionReading } from './read/document';
import { attempt } from './read/reader';

const MAX_SHOWN_WIDTH = 128;
const FUEL = 100_000;

/** Does what the parser leaves for the end of a module, as far as the analyses look at it. */
function settle(doc: Document): void {
  const p = doc.parser;
  for (const work of p.whenAllIsRead.splice(0)) attempt(work);
  attempt(() => takeUndeclaredIntrinsics(p).forEach((call) => declareForCall(p.module, call)));
}

function readRanges(doc: Document, { statements }: FunctionReading): void {
  const code = doc.codeIn({ start: statements[0].start, end: statements.at(-1)?.end ?? 0 });
  for (const number of new Set(code.match(/(?<=!range !)\d+/g))) {
    const section = doc.entities('node').get(Number(number))?.section;
    if (section) doc.readEntity(section);
  }
}

/** `0000 ??10`, from the highest bit down. */
function bitPattern({ width, zero, one }: KnownBits): string {
  let pattern = '';
  for (let index = 0; index < width; index++) {
    const bit = 1n << BigInt(index);
    const gap = index > 0 && index % 8 === 0 ? ' ' : '';
    const digit = zero & bit ? '0' : '1';
    pattern = `${(zero | one) & bit ? digit : '?'}${gap}${pattern}`;
  }
  return pattern;
}

/** With a `user`, the facts that hold there, which may rest on an `llvm.assume` above it. */
export function factsAbout(
  doc: Document,
  reading: FunctionReading,
  value: LocalValue,
  user: Statement | undefined,
): string[] {
  const lane = scalarType(value.type);
  if (lane.kind !== 'integer' || lane.width > MAX_SHOWN_WIDTH) return [];
  // With an edge missing, an assumption could seem to hold where it does not.
  if (!reading.hasAllEdges || reading.statements.length === 0) return [];
  const at = user?.block.instructions.find(({ sourceOffset }) => sourceOffset === user.start);
  // A phi uses its operands on the edges into its block, where other things hold.
  const query = at && at.opcode !== 'phi' ? queryAt(at) : queryAnywhere(doc.parser.module.layout);
  try {
    settle(doc);
    readRanges(doc, reading);
    const [bits, range] = withFuel(FUEL, () => [knownBits(value, query), valueRange(value, query)]);
    if (bits.isContradictory || range.isEmpty) return [];
    const place = `${query.at ? ' here' : ''}${lane === value.type ? '' : ', in every lane'}`;
    const facts = [`Known bits${place}: ${bits.isUnknown ? 'none' : `\`${bitPattern(bits)}\``}`];
    return range.isFull ? facts : [...facts, `Value${place}: ${range.toString()}`];
  } catch {
    // The analyses count on verified IR, which a text that is being typed need not be.
    return [];
  }
}
