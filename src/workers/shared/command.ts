/** Reads the pipeline and flags of the bar, so that every tab says the same of a mistake there. */
import { split } from 'shlex';
import { parsePipeline } from '../../pipeline/parse';
import type { Pipeline } from '../../pipeline/tree';
import { Arguments } from '../../tools/arguments';
import { OPT_OPTIONS, PIPELINE_FLAGS, pipelineOf } from '../../tools/opt-options';
import { ToolError } from '../../tools/tool';
import type { Command } from '../engine/protocol';
import { userPass } from './user-pass';

export function flagWords(flags: string): string[] {
  try {
    return split(flags);
  } catch {
    throw new ToolError('the flags have a quote that is not closed');
  }
}

/** Gives their words, or throws {@link ToolError} if they make no sense. */
export function checkFlags(flags: string): string[] {
  const words = flagWords(flags);
  const [stray] = new Arguments(words, PIPELINE_FLAGS).positionals;
  if (stray !== undefined) throw new ToolError(`'${stray}' is not a flag: flags start with '-'`);
  return words;
}

/** Throws {@link ToolError} if the pipeline or the flags make no sense. */
export function pipelineOfCommand({ pipeline, flags }: Command): Pipeline {
  const words = checkFlags(flags);
  const { passes, error } = userPass();
  // The name that is unknown is most likely in the file that did not load.
  if (error && 'error' in parsePipeline(pipeline)) throw new ToolError(error.message);
  return pipelineOf(new Arguments([`-passes=${pipeline}`, ...words], OPT_OPTIONS), passes);
}
