/** Keeps a hunt and its findings through a reload. */
import * as v from 'valibot';
import { PROFILE_NAMES, type Symptom } from '../../fuzz/protocol';
import { BuildSchema } from '../../link/engines';
import type { HuntRun } from '../hunt';
import { TabRecord } from './tab-record';

const [text, number] = [v.string(), v.number()];
const texts = v.array(text);
const facts = v.array(v.looseObject({ name: text, text }));
const side = v.looseObject({ name: text, story: texts });

/** The checker's own data. What the card shows of it is checked, and it is left out if unsound. */
const ShownFindingSchema = v.object({
  verdict: v.object({
    detail: text,
    example: v.object({ args: facts, memory: facts, source: side, target: side }),
  }),
});
const finding = v.custom<Symptom['finding']>((input) => v.is(ShownFindingSchema, input));

const CatchSchema = v.object({
  seed: number,
  modules: number,
  originalLines: number,
  snapshot: v.object({ text, pipeline: texts }),
  symptom: v.object({
    kind: v.picklist(['counterexample', 'crash', 'invalid', 'hang', 'timeout']),
    cause: text,
    message: text,
    details: texts,
    finding: v.fallback(v.optional(finding), undefined),
  }),
  isReduced: v.boolean(),
});

const HuntSchema = v.object({
  request: v.object({
    pipeline: text,
    flags: text,
    profile: v.optional(v.picklist(PROFILE_NAMES)),
    original: v.optional(text),
  }),
  pass: v.optional(text),
  engine: v.optional(BuildSchema),
  firstSeed: number,
  count: number,
  report: v.object({
    tried: number,
    changed: number,
    inputs: number,
    skipped: number,
    seconds: number,
    catches: v.array(CatchSchema),
    cutShort: v.optional(text),
  }),
  // A hunt that was running did not outlive its page.
  state: v.fallback(v.picklist(['finished', 'stopped']), 'stopped'),
});

export const savedHunt = new TabRecord<HuntRun>('irlab-hunt', HuntSchema);
