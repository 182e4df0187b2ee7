/**
 * A pass can make its worker send anything at all. The engine's events and its catalog reach the
 * saved work and the controls that remove the pass, so from the sandbox they are checked first.
 */
import * as v from 'valibot';
import type { Catalog, RunEvent } from '../engine/protocol';

const text = v.string();
const texts = v.array(text);
const number = v.number();
const logLine = v.object({ text, line: v.optional(number) });
const command = { pipeline: text, flags: text };
const failure = v.object({ message: text, details: texts, line: v.optional(number) });
const summary = v.object({
  added: number,
  removed: number,
  failure: v.optional(failure),
  logs: v.optional(v.array(logLine)),
});
const place = { line: number, column: number, endColumn: number };

const EVENTS: Record<RunEvent['kind'], v.GenericSchema> = {
  started: v.object({ passError: v.optional(logLine) }),
  command: v.object({
    command: v.object(command),
    runLine: v.optional(v.object({ ...command, ignored: texts })),
    error: v.optional(text),
    errorIn: v.optional(v.picklist(['flags', 'compare'])),
    rest: v.optional(text),
  }),
  diagnostics: v.object({
    diagnostics: v.array(
      v.object({ severity: v.picklist(['error', 'warning']), message: text, ...place }),
    ),
  }),
  loaded: v.object({ steps: texts, functions: texts }),
  running: v.object({ tick: number, pass: text }),
  progress: v.object({ share: number, summaries: v.array(v.optional(summary)) }),
  done: v.object({
    milliseconds: number,
    account: v.optional(v.object({ omitted: texts, runCount: number, lastRun: v.optional(text) })),
  }),
  crashed: v.object({ message: text }),
};

export function isSoundEvent(event: RunEvent | undefined): boolean {
  return (
    event?.kind !== undefined &&
    Object.hasOwn(EVENTS, event.kind) &&
    v.is(EVENTS[event.kind], event)
  );
}

const choices = v.array(v.object({ text, summary: text }));

const CATALOG = v.object({
  presets: v.array(
    v.object({ name: text, summary: text, expanded: text, caveat: text, passes: texts }),
  ),
  passes: v.array(v.object({ name: text, group: text, summary: text, parameters: choices })),
  pipelines: v.array(v.object({ name: text, pipeline: text })),
  flags: choices,
  llcFlags: choices,
  rules: v.array(v.object({ text, line: v.optional(number) })),
});

export function isSoundCatalog(catalog: Catalog | undefined): catalog is Catalog {
  return v.is(CATALOG, catalog);
}
