import { bytesOfText, textOfBytes } from '../core/support/bytes';
import { formatDiagnostic, SourceText, type Severity } from '../core/support/diagnostic';
import { present } from '../core/support/invariant';
import { outcomeView, type Position } from '../interpreter/inspect';
import { DEFAULT_LIMITS } from '../interpreter/limits';
import { Machine } from '../interpreter/machine';
import { commandLineScenario } from '../interpreter/program';
import type { Outcome } from '../interpreter/stop';
import { loadSource, readInput } from './input';
import { Status, ToolError, Unsupported, type Host, type Tool } from './tool';

/** Output is passed on after this many steps, so that a long run shows its progress. */
const STEPS_PER_FLUSH = 5_000_000;

export const lli: Tool = {
  name: 'lli',
  summary: 'Run a program, and stop at any undefined behaviour',
  usage: '[options] [FILE [ARGUMENT...]]',
  passesOnArguments: true,
  options: [
    {
      name: 'entry-function',
      kind: 'text',
      placeholder: 'NAME',
      summary: 'Start from this function instead of main',
    },
    { name: 'max-steps', kind: 'number', summary: 'Stop after this many instructions' },
    { name: 'force-interpreter', kind: 'switch', summary: 'Interpret, as irlab always does' },
  ],

  async run(args, host) {
    const [path = '-', ...words] = args.positionals;
    const source = new SourceText(await readInput(path, host));
    const module = await loadSource(source, path, host);
    if (!module) return Status.badInput;
    const name = args.text('entry-function') ?? 'main';
    const main = module.definitions.find((fn) => fn.name === bytesOfText(name));
    if (!main) {
      throw new ToolError(`there is no @${name} to run; name another with -entry-function`);
    }
    const scenario = commandLineScenario(main, [path, ...words]);
    if (!scenario) throw new ToolError(`@${name} must take no parameters, or those of a C main`);

    const steps = args.number('max-steps') ?? DEFAULT_LIMITS.steps;
    const limits = { ...DEFAULT_LIMITS, steps };
    const machine = new Machine(main, { ...scenario, process: {} }, { limits });
    const outcome = await runPrinting(machine, host, readerOfStdin(host, path === '-'));
    const madeUp = [...machine.outside.madeUp].join(', ');
    if (madeUp) host.stderr(`irlab lli: note: the results of ${madeUp} were made up\n`);
    const { text, at, poison } = outcomeView(machine, outcome);
    const say = (severity: Severity, message: string, { sourceOffset }: Position): void => {
      const diagnostic = source.diagnostic(severity, message, Math.max(sourceOffset, 0));
      host.stderr(formatDiagnostic(module.identifier, source, diagnostic));
    };
    if (outcome.kind === 'exited') {
      if (outcome.isAbort) say('error', text, at);
      return outcome.status & 0xff;
    }
    if (outcome.kind === 'returned') {
      const { value = 0n } = outcome;
      if (typeof value === 'bigint') return Number(value & 0xffn);
      say('error', `@${name} returns ${text}, which is no exit status`, at);
    } else {
      say('error', outcome.kind === 'undefined' ? `undefined behaviour: ${text}` : text, at);
    }
    if (poison) say('warning', poison.text, poison.at ?? at);
    if (outcome.kind === 'unsupported') host.lacks?.(new Unsupported(text));
    return Status.badInput;
  },
};

/** Standard input is read only once the program asks for it, and after its prompt is shown. */
async function runPrinting(
  machine: Machine,
  host: Host,
  readMore: () => Promise<string>,
): Promise<Outcome> {
  const { stdin } = present(machine.process, 'the process');
  const written = { stdout: 0, stderr: 0 };
  for (;;) {
    const outcome = machine.run(STEPS_PER_FLUSH);
    for (const stream of ['stdout', 'stderr'] as const) {
      const bytes = machine.output[stream];
      // Otherwise whole lines only, so that no character is cut in two.
      const end = outcome || stdin.isAwaited ? bytes.length : bytes.lastIndexOf('\n') + 1;
      if (end <= written[stream]) continue;
      host[stream](textOfBytes(bytes.slice(written[stream], end)));
      written[stream] = end;
    }
    if (outcome) return outcome;
    if (stdin.isAwaited) stdin.feed(await readMore());
  }
}

/** Gives the next bytes of standard input each time, and none at its end. */
function readerOfStdin(host: Host, isUsedUp: boolean): () => Promise<string> {
  return async () => {
    if (isUsedUp) return '';
    if (host.readSomeStdin) return host.readSomeStdin();
    isUsedUp = true;
    return bytesOfText(await host.readStdin());
  };
}
