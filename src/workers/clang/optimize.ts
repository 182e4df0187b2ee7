/** LLVM's own pipeline, as a log of dumps. Clang has no `-passes=`, so only the levels can be run. */
import { LAST_BANNER } from '../../paste/dumps';
import { invoke } from './invoke';
import { DEFAULT_TARGET, type Optimization, type OptimizeRequest } from './protocol';

/** A longer module is dumped a function at a time, or its log would take gigabytes. */
const MAX_LENGTH_DUMPED_WHOLE = 30_000;

export async function optimize({ ir, level, flags }: OptimizeRequest): Promise<Optimization> {
  const target = /^target triple = "(.+)"/m.exec(ir)?.[1] ?? DEFAULT_TARGET;
  const scope =
    ir.length <= MAX_LENGTH_DUMPED_WHOLE ? '-print-module-scope' : '-print-loop-func-scope';
  const run = (
    options: readonly string[],
    extra: readonly string[] = [],
  ): ReturnType<typeof invoke> => {
    const passed = [...options, ...(flags.replace(/['"]/g, '').match(/\S+/g) ?? [])].flatMap(
      (option) => ['-mllvm', option],
    );
    const args = [
      `--target=${target}`,
      `-${level}`,
      '-fno-discard-value-names',
      '-w',
      ...passed,
      ...extra,
    ];
    return invoke([...args, '-S', '-emit-llvm', 'input.ll', '-o', '-'], { 'input.ll': ir });
  };
  const { ending, stdout, stderr } = await run(['-print-changed', scope]);
  if (ending === 'succeeded') return { log: `${stderr}${LAST_BANNER}\n${stdout}` };
  if (ending === 'refused') {
    const cause =
      /(?:error|Unknown command line argument).*/.exec(stderr)?.[0] ?? stderr.slice(-200);
    return { log: '', failure: `LLVM refused this: ${cause}` };
  }
  // WebAssembly has no signal at which LLVM could print where it was. So it runs again, and says each pass.
  const { stderr: passes } = await run([], ['-Xclang', '-fdebug-pass-manager']);
  const last =
    [...passes.matchAll(/^ *Running pass: (.*?)(?: \(\d+ \w+\))?$/gm)].at(-1)?.[1] ??
    'reading the module';
  const message = /^(?:Assertion failed|LLVM ERROR|UNREACHABLE).*/m.exec(passes)?.[0] ?? '';
  return {
    log: stderr.replace(message, ''),
    failure: `LLVM crashed in ${last}.\n${message}`.trim(),
  };
}
