/** The small commands that RUN lines lean on. They exist only there. */
import { diffArrays } from 'diff';
import { SourceText } from '../../core/support/diagnostic';
import type { Arguments, OptionSpec } from '../arguments';
import { loadInput, NOWHERE, readInput } from '../input';
import { Status, ToolError, Unsupported, type Host, type Tool } from '../tool';
import { grep } from './grep';

function builtin(name: string, options: readonly OptionSpec[], run: Tool['run']): Tool {
  return { name, summary: '', usage: '', options, run };
}

const option = (name: string, kind: OptionSpec['kind']): OptionSpec => ({
  name,
  kind,
  summary: '',
});

async function readTwo({ positionals }: Arguments, host: Host): Promise<string[]> {
  if (positionals.length !== 2) throw new ToolError('expected two files', 2);
  return [await readInput(positionals[0], host), await readInput(positionals[1], host)];
}

async function compare(args: Arguments, host: Host): Promise<number> {
  const [before, after] = await readTwo(args, host);
  if (before === after) return Status.success;
  const changes = diffArrays(before.split('\n'), after.split('\n'), { maxEditLength: 1000 });
  host.stdout(`${args.positionals.join(' and ')} differ\n`);
  for (const { added, removed, value } of changes ?? []) {
    if (added || removed) for (const line of value) host.stdout(`${added ? '+' : '-'}${line}\n`);
  }
  return Status.badInput;
}

export const BUILTINS: readonly Tool[] = [
  grep,
  builtin('true', [], () => Promise.resolve(Status.success)),
  builtin('false', [], () => Promise.resolve(Status.badInput)),
  builtin('diff', [option('u', 'switch')], compare),
  builtin('cmp', [], compare),

  builtin('echo', [], ({ positionals }, host) => {
    host.stdout(`${positionals.join(' ')}\n`);
    return Promise.resolve(Status.success);
  }),

  builtin('cat', [], async ({ positionals }, host) => {
    for (const path of positionals.length > 0 ? positionals : ['-']) {
      host.stdout(await readInput(path, host));
    }
    return Status.success;
  }),

  builtin('cp', [], async ({ positionals }, host) => {
    if (positionals.length !== 2) throw new ToolError('expected two files');
    await host.writeFile(positionals[1], await host.readFile(positionals[0]));
    return Status.success;
  }),

  builtin('count', [], async (args, host) => {
    const input = await host.readStdin();
    const lines = new SourceText(input).lineOf(input.length) - 1;
    if (String(lines) === args.inputPath()) return Status.success;
    throw new ToolError(`expected ${args.inputPath()} lines, but got ${lines}`);
  }),

  // Tests use it to ask whether IR is valid, and that much needs no bitcode.
  builtin(
    'llvm-as',
    [option('o', 'text'), option('disable-output', 'switch')],
    async (args, host) => {
      if (!(await loadInput(args.inputPath(), host))) return Status.badInput;
      if (args.isOn('disable-output') || args.text('o') === NOWHERE) return Status.success;
      throw new Unsupported('irlab does not write bitcode');
    },
  ),
];
