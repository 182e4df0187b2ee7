/** What the engine's results say about the user's own pass. */
import { USER_GROUP, type Catalog, type LogLine } from '../../workers/engine/protocol';
import { isStale, type Results } from '../results';

/** Why the pass did not load, or how it failed. */
export function passProblem(results: Results): LogLine | undefined {
  if (results.passError) return results.passError;
  if (isStale(results)) return undefined;
  const failure = results.steps.find(({ summary }) => summary?.failure)?.summary?.failure;
  if (!failure?.isInUserCode) return undefined;
  return { text: [failure.message, ...failure.details].join('\n'), line: failure.line };
}

export function passLogs(results: Results): LogLine[] {
  return isStale(results) ? [] : results.steps.flatMap(({ summary }) => summary?.logs ?? []);
}

/** The names of the passes that the user's file exports. */
export function userPassNames(catalog?: Catalog): string[] {
  return (catalog?.passes ?? []).flatMap(({ name, group }) => (group === USER_GROUP ? name : []));
}

/** The names in a pipeline, without its parameters and its adaptors such as `function(...)`. */
export function namesIn(pipeline = ''): string[] {
  return pipeline.replace(/<[^>]*>|[\w-]+\s*\(/g, ' ').match(/[\w-]+/g) ?? [];
}
