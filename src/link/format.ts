/** The link format: `#v1.` and then base64url of raw deflate of UTF-8 JSON. See docs/links.md. */
import { base64urlnopad } from '@scure/base';
import { deflateSync, Inflate, strFromU8, strToU8 } from 'fflate';
import * as v from 'valibot';
import { MAX_TEXT_LENGTH, MAX_TEXT_MEGABYTES } from '../core/support/limits';
import { WorkSchema, type Work } from './work';

export type { Work };

const VERSION = 1;

export type DecodedLink = { readonly work: Work } | { readonly error: string };

/**
 * The fragment, with its `#`. Markdown and mail programs take a last `_` or `-` for punctuation, so
 * spaces are added to the JSON until the link ends in something else.
 */
export function encodeLink(work: Work): string {
  for (let json = JSON.stringify(work); ; json += ' ') {
    const payload = base64urlnopad.encode(deflateSync(strToU8(json), { level: 9 }));
    if (!/[-_]/.test(payload.slice(-1))) return `#v${VERSION}.${payload}`;
  }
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
  // Other tools may write a link that ends in underscores, which Markdown then cuts off.
  let decoded = decodePayload(payload);
  for (const lost of ['_', '__']) {
    if ('error' in decoded && decoded.error === DAMAGED) decoded = decodePayload(payload + lost);
  }
  return decoded;
}

function decodePayload(payload: string): DecodedLink {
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
