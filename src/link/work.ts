/**
 * What the user's work is. Links, saving, Undo, Recent and lessons all go by this one definition,
 * so a new field needs only to be put in the right group, and described in docs/links.md.
 */
import * as v from 'valibot';
import { BuildSchema, EngineSchema } from './engines';
import { GRAPH_FIELDS } from './graph-fields';
import { REDUCE_FIELDS } from './reduce-fields';
import { wholeNumber, wished, wishedNumber, wishedText } from './wishes';

/** The text, and what makes sense only with it. Opening another text drops these. */
const TEXT_FIELDS = {
  source: v.string(),
  /** Absent for IR. */
  language: wished(v.picklist(['c', 'c++'])),
  /** Those of clang, quoted as in a shell. */
  compilerFlags: wishedText,
  /** Whether LLVM's own passes run in place of irlab's: those of `compare`, if there is one. */
  engine: wished(EngineSchema),
  /** In a comparison with a build, the build that runs `pipeline`. Absent for irlab's passes. */
  firstEngine: wished(BuildSchema),
  /** What a pasted report's command also had, and irlab does not model. */
  ignoredFlags: wished(v.pipe(v.array(v.string()), v.readonly())),
  /** A second pipeline, whose result is shown beside the first one's unless a step is chosen. */
  compare: v.optional(v.string()),
  /** The arguments typed in the Run tab. */
  args: wished(v.array(v.string())),
  /** The command line of `main`, after the program's name, quoted as in a shell. */
  argv: wishedText,
  stdin: wishedText,
  /** The source after some transformation, for the Check tab to compare it with. */
  after: v.optional(v.string()),
  /** The limits of proofs in the Check tab. */
  unroll: wishedNumber,
  budget: wishedNumber,
  ...REDUCE_FIELDS,
};

/** What is done to the text. These stay when another text is pasted or opened. */
const SETUP_FIELDS = {
  /** Absent when the RUN line of the source decides, like `flags`. */
  pipeline: v.optional(v.string()),
  flags: v.optional(v.string()),
  /** The TypeScript of the user's own pass. Whether it may run is no part of the work. */
  pass: v.optional(v.string()),
  /** The Markdown of somebody's own lesson. It wins over `lesson`. */
  lessonText: wishedText,
};

/** What is looked at. Work that differs only in these is the same work. */
const VIEW_FIELDS = {
  tab: wishedText,
  function: wishedText,
  /** Counts the passes from 1. Absent for the whole pipeline. */
  step: wishedNumber,
  /** One run of a step that takes turns with others, counted from 1 over the whole pipeline or log. */
  invocation: wishedNumber,
  /** Counts that step's rewrites from 1. */
  rewrite: wishedNumber,
  /** What the Check tab compares. Absent to let the texts decide. */
  check: wished(v.picklist(['steps', 'pairs', 'module'])),
  ...GRAPH_FIELDS,
  /** The name of a built-in lesson. */
  lesson: wishedText,
  lessonStep: wishedNumber,
  /** The name of a profile, or `input` for mutations of the source. Absent for all profiles. */
  fuzzProfile: wishedText,
  /** The first seed of a hunt. Absent for 0. */
  fuzzSeed: wished(v.pipe(wholeNumber, v.maxValue(2 ** 32 - 1))),
  /** How many modules a hunt tries. */
  fuzzCount: wishedNumber,
};

/** Unknown fields are dropped. */
export const WorkSchema = v.object({ ...TEXT_FIELDS, ...SETUP_FIELDS, ...VIEW_FIELDS });

export type Work = v.InferOutput<typeof WorkSchema>;
export type Field = keyof Work;

const SETUP = Object.keys(SETUP_FIELDS) as Field[];

/** The fields that the user has made, as against those that choose a view of it. */
export const CONTENT = [...Object.keys(TEXT_FIELDS), ...SETUP] as readonly Field[];

/** The fields that say which lesson is open, and where. */
export const LESSON_FIELDS = ['lesson', 'lessonText', 'lessonStep'] as const;

export function fieldsOf(work: Partial<Work>, fields: readonly Field[]): Partial<Work> {
  return Object.fromEntries(fields.map((field) => [field, work[field]]));
}

export function setupOf(work: Work): Partial<Work> {
  return fieldsOf(work, SETUP);
}

/** An empty text or list is the same as none. */
function comparable(value: unknown): unknown {
  if (Array.isArray(value)) return value.length === 0 ? '' : JSON.stringify(value);
  return value ?? '';
}

/** The fields of content in which two pieces of work differ. */
export function differences(a: Partial<Work>, b: Partial<Work>): Field[] {
  return CONTENT.filter((field) => comparable(a[field]) !== comparable(b[field]));
}

export function isSameWork(a: Partial<Work>, b: Partial<Work>): boolean {
  return differences(a, b).length === 0;
}
