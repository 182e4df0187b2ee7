/** Runs the RUN lines of one test file, and says what became of each as plain data. */
import { requireUtf8 } from '../input';
import { Status, ToolError, Unsupported, type CheckRun, type Host, type ToolTable } from '../tool';
import { parseCommandLine } from './command-line';
import { readScript, type RunLine, type Script } from './script';
import { Shell, Transcript } from './shell';

export interface LineResult extends RunLine {
  /** The lines after one that failed are skipped. */
  readonly verdict: 'passed' | 'failed' | 'unsupported' | 'skipped';
  /** What the commands printed, or why the line is unsupported. */
  readonly output: string;
  readonly checkRuns: readonly CheckRun[];
}

export interface TestResult {
  /** In lit's words. A test passes only if every one of its lines ran. */
  readonly verdict: 'PASS' | 'FAIL' | 'XFAIL' | 'XPASS' | 'UNSUPPORTED' | 'UNRESOLVED';
  /** Why the file as a whole was not run. */
  readonly reason?: string;
  readonly lines: readonly LineResult[];
}

export async function runTest(
  path: string,
  host: Pick<Host, 'readFile' | 'loadPlugins'>,
  tools: ToolTable,
  features?: readonly string[],
): Promise<TestResult> {
  let script: Script;
  try {
    script = readScript(requireUtf8(await host.readFile(path), path), features);
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    return { verdict: 'UNRESOLVED', reason: error.message, lines: [] };
  }
  const { runLines, excuse, isExpectedToFail } = script;
  if (excuse) return { verdict: 'UNSUPPORTED', reason: excuse, lines: [] };
  if (runLines.length === 0) return { verdict: 'UNRESOLVED', reason: 'no RUN line', lines: [] };

  const lines = await runAll(runLines, new Shell(tools, host), path);
  const some = (verdict: string): boolean => lines.some((line) => line.verdict === verdict);
  if (some('failed')) return { verdict: isExpectedToFail ? 'XFAIL' : 'FAIL', lines };
  if (some('unsupported')) return { verdict: 'UNSUPPORTED', lines };
  return { verdict: isExpectedToFail ? 'XPASS' : 'PASS', lines };
}

/** Unlike a failure, an unsupported line does not stop the lines that do not depend on it. */
async function runAll(
  runLines: readonly RunLine[],
  shell: Shell,
  path: string,
): Promise<LineResult[]> {
  const results: LineResult[] = [];
  let hasFailed = false;
  let unwrittenBy: number | undefined;
  for (const runLine of runLines) {
    const usesFiles = /%[/]?[tT]|>(?!&|\s*\/dev\/null)/.test(runLine.command.replace(/<\S+>/g, ''));
    if (hasFailed) results.push({ ...runLine, verdict: 'skipped', output: '', checkRuns: [] });
    else if (usesFiles && unwrittenBy !== undefined) {
      const output = `it may need files from line ${unwrittenBy}, which is unsupported`;
      results.push({ ...runLine, verdict: 'unsupported', output, checkRuns: [] });
    } else {
      const result = await runOne(runLine, shell, path);
      results.push(result);
      hasFailed = result.verdict === 'failed';
      if (usesFiles && result.verdict === 'unsupported') unwrittenBy = runLine.line;
    }
  }
  return results;
}

async function runOne(runLine: RunLine, shell: Shell, path: string): Promise<LineResult> {
  const transcript = new Transcript();
  try {
    const pipelines = parseCommandLine(runLine.command, (word) => substitute(word, path));
    const status = await shell.run(pipelines, transcript);
    const verdict = status === Status.success ? 'passed' : 'failed';
    return { ...runLine, verdict, output: transcript.output.text, checkRuns: transcript.checkRuns };
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    const verdict = error instanceof Unsupported ? 'unsupported' : 'failed';
    return { ...runLine, verdict, output: error.message, checkRuns: [] };
  }
}

function substitute(word: string, path: string): string {
  const folder = /^(.*)[/\\]/.exec(path)?.[1] ?? '.';
  const meanings: Record<string, string> = {
    s: path,
    S: folder,
    p: folder,
    t: `${path}.tmp`,
    '%': '%',
  };
  return word.replace(/%\/?([sSpt%])/g, (_, letter: string) => meanings[letter]);
}
