/** The link format: `#v1.` and then base64url of raw deflate of UTF-8 JSON. See docs/links.md. */
import { base64urlnopad } from '@scure/base';
import { deflateSync, Inflate, strFromU8, strToU8 } from 'fflate';
import * as v from 'valibot';
import { MAX_TEXT_LENGTH, MAX_TEXT_MEGABYTES } from '../core/support/limits';
import { GRAPH_FIELDS } from './graph-fields';
import { REDUCE_FIELDS } from './reduce-fields';
import { wholeNumber, wished, wishedNumber, wishedText } from './wishes';

const VERSION = 1;

export const LESSON_FIELDS = {
  /** The name of a built-in lesson. */
  lesson: wishedText,
  /** The Markdown of somebody's own lesson. It wins over `lesson`. */
  lessonText: wishedText,
  lessonStep: wishedNumber,
};

/** Opening a link never starts a hunt. */
const FUZZ_FIELDS = {
  /** The name of a profile, or `input` for mutations of the source. Absent for all profiles. */
  fuzzProfile: wishedText,
  /** The first seed. Absent for 0. */
  fuzzSeed: wished(v.pipe(wholeNumber, v.maxValue(2 ** 32 - 1))),
  /** How many modules to try. */
  fuzzCount: wishedNumber,
};

/** What a link, or a piece of saved work, holds. Unknown fields are dropped. */
export const WorkSchema = v.object({
  source: v.string(),
  /** Absent when the RUN line of the source decides, like `flags`. */
  pipeline: v.optional(v.string()),
  flags: v.optional(v.string()),
  /** What a pasted report's command also had, and irlab does not model. */
  ignoredFlags: wished(v.pipe(v.array(v.string()), v.readonly())),
  /** A second pipeline, whose result is shown beside the first one's unless a step is chosen. */
  compare: v.optional(v.string()),
  /** The arguments typed in the Run tab. */
  args: wished(v.array(v.string())),
  /** The source after some transformation, for the Check tab to compare it with. */
  after: v.optional(v.string()),
  /** What the Check tab compares. Absent to let the texts decide. */
  check: wished(v.picklist(['steps', 'pairs', 'module'])),
  tab: wishedText,
  function: wishedText,
  /** Counts the passes from 1. Absent for the whole pipeline. */
  step: wishedNumber,
  /** Counts that step's rewrites from 1. */
  rewrite: wishedNumber,
  ...REDUCE_FIELDS,
  ...GRAPH_FIELDS,
  ...LESSON_FIELDS,
  /** The TypeScript of the user's own pass. Whether it may run is no part of the work. */
  pass: v.optional(v.string()),
  ...FUZZ_FIELDS,
});

export type Work = v.InferOutput<typeof WorkSchema>;

export type DecodedLink = { readonly work: Work } | { readonly error: string };

/** The fragment, with its `#`. */
export function encodeLink(work: Work): string {
  const packed = deflateSync(strToU8(JSON.stringify(work)), { level: 9 });
  return `#v${VERSION}.${base64urlnopad.encode(packed)}`;
}

/** Whether a fragment claims to be a link of any version. */
export function isLink(fragment: string): boolean {
  return /^#v\d+(\.|$)/.test(fragment);
}

class TooLarge extends Error {}

const DAMAGED = 'This link is cut off or damaged. Ask for it again, and copy all of it.';

export function decodeLink(fragment: string): DecodedLink {
  const [, version, payload = ''] = /^#v(\d+)\.?(.*)$/s.exec(fragment) ?? [];
  if (Number(version) > VERSION) {
    const cure = 'Reload the page, or update irlab, to open it.';
    return { error: `This link was made by a newer irlab (format v${version}). ${cure}` };
  }
  if (Number(version) !== VERSION) return { error: DAMAGED };
  let json: unknown;
  try {
    json = JSON.parse(strFromU8(inflateWithinLimit(base64urlnopad.decode(payload))));
  } catch (error) {
    if (!(error instanceof TooLarge)) return { error: DAMAGED };
    return {
      error: `This link unpacks to more than ${MAX_TEXT_MEGABYTES} MB, which is irlab's limit.`,
    };
  }
  const parsed = v.safeParse(WorkSchema, json);
  if (parsed.success) return { work: parsed.output };
  const field = v.getDotPath(parsed.issues[0]) ?? 'source';
  return { error: `This link cannot be opened: its field "${field}" is missing or is not text.` };
}

/** Deflate packs up to a thousand to one, so a piece this small cannot overshoot the limit far. */
const PIECE = 4096;

function inflateWithinLimit(packed: Uint8Array): Uint8Array {
  const pieces: Uint8Array[] = [];
  let size = 0;
  const inflater = new Inflate((piece) => {
    size += piece.length;
    if (size > MAX_TEXT_LENGTH) throw new TooLarge();
    pieces.push(piece);
  });
  for (let at = 0; at < packed.length; at += PIECE) {
    inflater.push(packed.subarray(at, at + PIECE), at + PIECE >= packed.length);
  }
  const whole = new Uint8Array(size);
  let filled = 0;
  for (const piece of pieces) {
    whole.set(piece, filled);
    filled += piece.length;
  }
  return whole;
}
