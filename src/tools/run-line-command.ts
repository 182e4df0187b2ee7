/** The pipeline and flags that a file's RUN line gives `opt`, for the app's pipeline bar. */
import { join } from 'shlex';
import { Arguments, type OptionSpec } from './arguments';
import { parseCommandLine } from './lit/command-line';
import { readScript } from './lit/script';
import { OPT_OPTIONS, pipelineTextOf, PIPELINE_FLAGS } from './opt-options';
import { REPORT_OPTIONS } from './opt-reports';
import { ToolError } from './tool';

export interface RunLineCommand {
  readonly pipeline: string;
  readonly flags: string;
  /** The flags that irlab does not have. */
  readonly ignored: readonly string[];
}

const OPTIONS = [...OPT_OPTIONS, ...REPORT_OPTIONS];
const OPT = /(^|\/)opt(-\d+)?$/;

/** The words after the first use of a tool in the RUN lines. */
function toolWords(source: string, tool: RegExp): string[] | undefined {
  for (const { command } of readScript(source).runLines) {
    const commands = parseCommandLine(command, (word) => word).flatMap((line) => line.commands);
    for (const { words } of commands) {
      const at = words.findIndex((word) => tool.test(word));
      if (at >= 0) return words.slice(at + 1);
    }
  }
  return undefined;
}

export function runLineCommand(source: string): RunLineCommand | undefined {
  return readRunLine(source, OPT, optCommandOf);
}

export function readRunLine(
  source: string,
  tool: RegExp,
  commandOf: (words: readonly string[]) => RunLineCommand,
): RunLineCommand | undefined {
  if (!source.includes('RUN:')) return undefined;
  try {
    const words = toolWords(source, tool);
    return words && commandOf(words);
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    // A RUN line that is half typed, with an open quote or a flag without its value, says nothing.
    return undefined;
  }
}

export function splitByOptions(
  words: readonly string[],
  options: readonly OptionSpec[],
): { known: string[]; ignored: string[] } {
  const isKnown = (word: string): boolean =>
    options.some(({ name }) => name === /^--?([^=]*)/.exec(word)?.[1]);
  const ignored = words.filter((word) => /^--?[^-]/.test(word) && !isKnown(word));
  return { known: words.filter((word) => !ignored.includes(word)), ignored };
}

function optCommandOf(words: readonly string[]): RunLineCommand {
  const { known, ignored } = splitByOptions(words, OPTIONS);
  const args = new Arguments(known, OPTIONS);
  const flags = args.given.filter(({ name }) => PIPELINE_FLAGS.some((flag) => flag.name === name));
  return {
    pipeline: pipelineTextOf(args),
    flags: join(flags.flatMap((flag) => flag.words)),
    ignored,
  };
}
