/** The tools of RUN lines, with a real `opt` and `llc` in place of irlab's. */
import { looksLikeMir } from '../../core/support/looks-like-mir';
import { writeOutput } from '../input';
import { Status, ToolError, Unsupported, type Host, type Tool, type ToolTable } from '../tool';
import type { Build } from './build';

export interface TestFile {
  readonly path: string;
  /** Whether the program can open it by that path. */
  readonly isOnDisk: boolean;
}

export function withBuilds(tools: ToolTable, builds: readonly Build[], test: TestFile): ToolTable {
  const real = builds.map((build) => [build.tool, async () => toolOf(build, test)] as const);
  return { ...tools, ...Object.fromEntries(real) };
}

export function toolOf(build: Build, test: TestFile): Tool {
  return {
    name: build.tool,
    summary: '',
    usage: '',
    // Only the program knows its options, so each word is handed on unread.
    options: [{ name: 'word', kind: 'text', summary: '' }],
    respell: (words) => words.map((word) => `-word=${word}`),
    run: (args, host) => runLine(build, args.texts('word'), test, host),
  };
}

/** The files of `%t` are only in memory, so they travel by the standard streams. */
async function runLine(
  build: Build,
  words: readonly string[],
  test: TestFile,
  host: Host,
): Promise<number> {
  const temporary = `${test.path}.tmp`;
  const passed: string[] = [];
  let [inputPath, outputPath] = ['-', '-'];
  for (let at = 0; at < words.length; at++) {
    const word = words[at];
    if (/^--?o(=|$)/.test(word)) outputPath = word.split(/=(.*)/s)[1] ?? words[++at] ?? '-';
    else if (/^--?(p|passes|run-pass|mtriple)$/.test(word))
      passed.push(`${word}=${words[++at] ?? ''}`);
    else if (word.startsWith(temporary) || (word === test.path && !test.isOnDisk)) inputPath = word;
    else if (word.includes(temporary))
      throw new Unsupported(`irlab cannot give a real ${build.tool} the file in ${word}`);
    else if (word !== '-') passed.push(word);
  }
  const input = await (inputPath === '-' ? host.readStdin() : host.readFile(inputPath));
  // Without a name to go by, `llc` takes its input for IR. Given one, it writes beside that.
  if (build.tool === 'llc' && inputPath !== '-' && looksLikeMir(input)) passed.push('-x=mir');
  if (build.tool === 'llc' && test.isOnDisk) passed.push('-o', '-');
  const { status, stdout, stderr } = await build.run(passed, input);
  host.stderr(stderr);
  if (status === 0 || outputPath === '-') await writeOutput(outputPath, stdout, host);
  if (typeof status === 'number') return status;
  // This status is a crash to the shell, which `not` does not turn into a success.
  throw new ToolError(`the real ${build.tool} ended with ${status}`, Status.bugInIrlab);
}
