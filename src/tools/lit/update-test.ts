import { withGeneratedChecks, type CheckedOutput, type Generated } from '../../filecheck/generate';
import { isPrefix } from '../../filecheck/directives';
import { fileCheck } from '../filecheck';
import { checkOptionsOf } from '../filecheck-options';
import { readInput } from '../input';
import { Status, type Host, type Tool, type ToolTable } from '../tool';
import { runTest, type TestResult } from './run-test';

/** The test's text with CHECK lines for what its RUN lines print now. It writes no file. */
export async function updateTest(
  path: string,
  host: Pick<Host, 'readFile' | 'loadPlugins'>,
  tools: ToolTable,
  features?: readonly string[],
): Promise<Generated> {
  const outputs: CheckedOutput[] = [];
  const recorder: Tool = {
    ...fileCheck,
    async run(args, lineHost) {
      if (args.inputPath() !== path) return fileCheck.run(args, lineHost);
      const { checkPrefixes = [] } = checkOptionsOf(args);
      outputs.push({
        // FileCheck itself refuses a malformed prefix, when the new text is tried below.
        prefixes: checkPrefixes.length > 0 ? checkPrefixes.filter(isPrefix) : ['CHECK'],
        output: await readInput(args.text('input-file') ?? '-', lineHost),
      });
      return Status.success;
    },
  };
  const recording = { ...tools, FileCheck: async (): Promise<Tool> => recorder };
  const obstacle = obstacleIn(await runTest(path, host, recording, features));
  if (obstacle) return { error: obstacle };

  const text = await host.readFile(path);
  const generated = withGeneratedChecks(text, outputs);
  if ('error' in generated) return generated;
  // Options such as --implicit-check-not can ask for more than generated checks give.
  const readFile = (file: string): Promise<string> => {
    return file === path ? Promise.resolve(generated.text) : host.readFile(file);
  };
  const remaining = obstacleIn(await runTest(path, { ...host, readFile }, tools, features));
  if (!remaining) return generated;
  const advice =
    '. Checks that are not of a function of the test are kept: mend them, or ask for those of ' +
    "globals with 'UTC_ARGS: --check-globals'";
  return { error: `even with generated checks, ${remaining}${generated.keptCount ? advice : ''}` };
}

/** An unsupported line counts if it may read the checks that would be replaced. */
function obstacleIn({ reason, lines }: TestResult): string | undefined {
  const stopped = lines.find(({ verdict, command }) => {
    return verdict === 'failed' || (verdict === 'unsupported' && command.includes('FileCheck'));
  });
  if (!stopped) return reason;
  const verb = stopped.verdict === 'failed' ? 'fails' : 'is unsupported';
  return `'${stopped.command}' ${verb}: ${stopped.output.split('\n', 1)[0]}`;
}
