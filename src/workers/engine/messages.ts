/**
 * The engine's events and its catalog. They reach the saved work and the controls that remove a
 * user's pass, and such a pass can make its worker send anything at all. So they are schemas, which
 * the page holds them to, and from which their types are inferred.
 */
import * as v from 'valibot';

const text = v.string();
const number = v.number();
const maybe = v.optional;
const flag = maybe(v.boolean());

function list<Item extends v.GenericSchema>(
  item: Item,
): v.GenericSchema<readonly v.InferOutput<Item>[]> {
  return v.array(item);
}

const texts = list(text);
const textOnLine = v.object({ text, line: maybe(number) });
const command = { pipeline: text, flags: text };

const diagnostic = v.object({
  severity: v.picklist(['error', 'warning']),
  message: text,
  line: number,
  column: number,
  endColumn: number,
});

const failure = v.object({
  kind: v.picklist(['hang', 'crash', 'invalid']),
  message: text,
  details: texts,
  isRefusal: flag,
  isInUserCode: flag,
  line: maybe(number),
});

const summary = v.object({
  added: number,
  removed: number,
  isPartial: flag,
  failure: maybe(failure),
  logs: maybe(list(textOnLine)),
});

/** The invocation that is about to run. */
const ACTIVITY = v.object({
  /** Counts all the invocations of a job, and is the same when the job runs again. */
  tick: number,
  pass: text,
  /** Whether the next will be reported too, so that silence after this one is due to this one. */
  isExact: v.boolean(),
});

export const RUN_EVENT = v.variant('kind', [
  // The worker is alive and has taken up the job. If the user's pass did not load, it says why.
  v.object({ kind: v.literal('started'), passError: maybe(textOnLine) }),
  v.object({
    kind: v.literal('command'),
    command: v.object(command),
    runLine: maybe(v.object({ ...command, ignored: texts })),
    /** What is wrong with the pipeline or the flags. */
    error: maybe(text),
    /** Which of them. Absent for the pipeline. */
    errorIn: maybe(v.picklist(['flags', 'compare'])),
    /** Then the pipeline is the pass that `llc` runs, and the flags are `llc`'s. */
    isMachineIr: flag,
    /** If it is only that irlab lacks some of LLVM's passes: the pipeline without them. */
    rest: maybe(text),
  }),
  // If any is an error, nothing runs, and the last good result stays.
  v.object({ kind: v.literal('diagnostics'), diagnostics: list(diagnostic) }),
  v.object({
    kind: v.literal('loaded'),
    steps: texts,
    functions: texts,
    /** Whether the passes will skip some functions because they are `optnone`. */
    hasOptnone: v.boolean(),
    /** Whether the inliner will find every function `noinline`. */
    hasNoinline: flag,
    /** Whether the steps were read from a log, and not run. */
    isLog: flag,
    /** Whether a view of one function can be had before the steps have run on the others. */
    hasFirstLook: flag,
  }),
  v.object({ kind: v.literal('running'), ...ACTIVITY.entries }),
  // There is more to show. A step that has not begun has no summary.
  v.object({ kind: v.literal('progress'), share: number, summaries: list(maybe(summary)) }),
  v.object({
    kind: v.literal('done'),
    milliseconds: number,
    isStopped: flag,
    account: maybe(v.object({ omitted: texts, runCount: number, lastRun: maybe(text) })),
  }),
  // A bug in irlab outside any pass.
  v.object({ kind: v.literal('crashed'), message: text }),
]);

const choices = list(v.object({ text, summary: text }));

const PASS_INFO = v.object({
  name: text,
  group: text,
  summary: text,
  /** Each as it is written between `<` and `>` to change its default. */
  parameters: choices,
});

const PRESET_INFO = v.object({
  /** `default<O2>`. */
  name: text,
  summary: text,
  /** Its passes written out, a line for each. */
  expanded: text,
  /** In what that text does not do the same, or empty. */
  caveat: text,
  /** Those that can be switched off. */
  passes: texts,
});

export const CATALOG = v.object({
  presets: list(PRESET_INFO),
  passes: list(PASS_INFO),
  pipelines: list(v.object({ name: text, pipeline: text })),
  flags: choices,
  llcFlags: choices,
  /** Those of the user's passes. */
  rules: list(textOnLine),
});

export type Activity = v.InferOutput<typeof ACTIVITY>;
export type RunEvent = v.InferOutput<typeof RUN_EVENT>;
export type PassInfo = v.InferOutput<typeof PASS_INFO>;
export type PresetInfo = v.InferOutput<typeof PRESET_INFO>;
export type Catalog = v.InferOutput<typeof CATALOG>;
