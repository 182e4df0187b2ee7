/** The lines of a printed module outside its functions, and which of them a test asks to check. */
import { withoutComment, type PrintedFunction } from './functions';

/** As `--check-globals` has it: `smart` is the metadata that the functions lead to. */
export type GlobalsMode = 'none' | 'smart' | 'all';

export interface PrintedGlobals {
  /** These are printed before the functions. */
  readonly variables: readonly string[];
  /** Attribute groups and metadata, which come after. */
  readonly trailer: readonly string[];
}

/** The version of `update_test_checks.py`'s output from which `smart` is the default. */
const FIRST_SMART_VERSION = 4;

/** What the first `UTC_ARGS:` asks for, if anything. */
export function askedGlobalsMode(args: string): GlobalsMode | undefined {
  const [isGiven, mode = 'all'] = /--check-globals\b(?:[ =](none|smart|all)\b)?/.exec(args) ?? [];
  if (isGiven) return mode as GlobalsMode;
  return Number(/--version[ =](\d+)/.exec(args)?.[1]) >= FIRST_SMART_VERSION ? 'smart' : undefined;
}

function nodesIn(line: string): string[] {
  return line.replace(/"[^"]*"/g, '').match(/!\d+/g) ?? [];
}

export function printedGlobals(
  output: string,
  functions: Iterable<PrintedFunction>,
  mode: GlobalsMode,
): PrintedGlobals {
  if (mode === 'none') return { variables: [], trailer: [] };
  const lines = output.split(/\r?\n/).filter((line) => /^([@!]|attributes #)/.test(line));
  const variables = lines.filter((line) => line[0] === '@').map(withoutComment);
  const trailer = lines.filter((line) => line[0] !== '@');
  if (mode === 'all') return { variables, trailer };

  const definitions = new Map(trailer.map((line) => [line.split(' ', 1)[0], line]));
  const reached = new Set([...functions].flatMap((fn) => fn.lines.flatMap(nodesIn)));
  for (const node of reached) {
    for (const next of nodesIn(definitions.get(node) ?? '')) reached.add(next);
  }
  return { variables: [], trailer: trailer.filter((line) => reached.has(line.split(' ', 1)[0])) };
}
