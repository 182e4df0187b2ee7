/** The link format: `#v1.` and then base64url of raw deflate of UTF-8 JSON. See docs/links.md. */
import { base64urlnopad } from '@scure/base';
import { deflateSync, Inflate, strFromU8, strToU8 } from 'fflate';
import * as v from 'valibot';
import { MAX_TEXT_LENGTH, MAX_TEXT_MEGABYTES } from '../core/support/limits';
import { FUZZ_FIELDS } from './fuzz-fields';
import { GRAPH_FIELDS } from './graph-fields';
import { LESSON_FIELDS } from './lesson-fields';
import { REDUCE_FIELDS } from './reduce-fields';
import { USER_PASS_FIELDS } from './user-pass-fields';
import { wishedName, wishedNumber } from './wishes';

const VERSION = 1;

/** What a link, or a piece of saved work, holds. Unknown fields are dropped. */
export const WorkSchema = v.object({
  source: v.string(),
  /** Absent when the RUN line of the source decides, like `flags`. */
  pipeline: v.optional(v.string()),
  flags: v.optional(v.string()),
  /** A second pipeline, whose result is shown beside the first one's unless a step is chosen. */
  compare: v.optional(v.string()),
  /** The arguments typed in the Run tab. */
  args: v.fallback(v.optional(v.array(v.string())), undefined),
  /** The source after some transformation, for the Check tab to compare it with. */
  after: v.optional(v.string()),
  /** What the Check tab compares. Absent to let the texts decide. */
  check: v.fallback(v.optional(v.picklist(['steps', 'pairs', 'module'])), undefined),
  tab: wishedName,
  function: wishedName,
  /** Counts the passes from 1. Absent for the whole pipeline. */
  step: wishedNumber,
  /** Counts that step's rewrites from 1. */
  rewrite: wishedNumber,
  ...REDUCE_FIELDS,
  ...GRAPH_FIELDS,
  ...LESSON_FIELDS,
  ...USER_PASS_FIELDS,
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
    return {
      error: `This link was made by a newer irlab (format v${version}). Reload the page, or update irlab, to open it.`,
    };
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
