/** What the analyses that passes use can tell about an integer or a pointer. */
import { knownBits } from '../core/analysis/values/known-bits';
import { queryAnywhere, queryAt } from '../core/analysis/values/query';
import { scalarType } from '../core/ir/types';
import type { LocalValue } from '../core/ir/values';
import { KnownBits } from '../core/numeric/known-bits';
import { withFuel } from '../core/support/fuel';
import { declareForCall, takeUndeclaredIntrinsics } from '../core/syntax/parse/implicit-intrinsics';
import type { Hover } from './answers';
import { evolutionOf } from './evolution';
import { rangeAt, type Place } from './ranges';
import type { Document, FunctionReading } from './read/document';
import { attempt } from './read/reader';
import { lastFrom } from './spans';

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

interface Facts extends Pick<Hover, 'notes' | 'evidence'> {
  readonly formulas?: string;
}

const NO_FACTS: Facts = { notes: [] };

/** With the offset of a use, the facts that hold there, which may rest on the tests above it. */
export function factsAbout(
  doc: Document,
  reading: FunctionReading,
  value: LocalValue,
  offset: number | undefined,
): Facts {
  const lane = scalarType(value.type);
  const isInteger = lane.kind === 'integer' && lane.width <= MAX_SHOWN_WIDTH;
  if (!isInteger && value.type.kind !== 'pointer') return NO_FACTS;
  // With an edge missing, a test could seem to hold where it does not.
  if (!reading.hasAllEdges || reading.statements.length === 0) return NO_FACTS;
  const place = offset === undefined ? undefined : placeAt(reading, offset);
  const where = `${place ? ' here' : ''}${lane === value.type ? '' : ', in every lane'}`;
  // A phi uses its operands on the edges into its block, where other things hold.
  const at = place?.user.opcode === 'phi' ? undefined : place?.user;
  try {
    settle(doc);
    readRanges(doc, reading);
    const query = at ? queryAt(at) : queryAnywhere(doc.parser.module.layout);
    const range = withFuel(FUEL, () => rangeAt(doc, reading, value, place));
    let bits = isInteger ? withFuel(FUEL, () => knownBits(value, query)) : undefined;
    if (range?.range) bits = bits?.both(KnownBits.ofRange(range.range));
    if (bits?.isContradictory) return NO_FACTS;
    const pattern = bits && (bits.isUnknown ? 'none' : `\`${bitPattern(bits)}\``);
    const { note, formulas } = withFuel(FUEL, () => evolutionOf(reading, value)) ?? {};
    const notes = [note ?? [], pattern ? `Known bits${where}: ${pattern}` : []].flat();
    if (!range) return { notes, formulas };
    return {
      notes: [...notes, `Value${where}: ${range.words}`],
      evidence: range.evidence,
      formulas,
    };
  } catch {
    // The analyses count on verified IR, which a text that is being typed need not be.
    return NO_FACTS;
  }
}

function placeAt({ statements }: FunctionReading, offset: number): Place | undefined {
  const statement = lastFrom(statements, offset);
  const user = statement?.block.instructions.find(
    ({ sourceOffset }) => sourceOffset === statement.start,
  );
  return user && { user, offset };
}
