import { formatDiagnostic, SourceText } from '../core/support/diagnostic';
import { isAmdgcnTriple } from '../mir/amdgcn/machine';
import { loadMachineModule } from '../mir/load';
import { printMachineModule } from '../mir/syntax/print';
import { readInput, writeOutput } from './input';
import { Status, ToolError, type Tool } from './tool';

export const llc: Tool = {
  name: 'llc',
  summary: 'Read, verify and print Machine IR for amdgcn',
  usage: '-mtriple=amdgcn -run-pass=none [options] [FILE]',
  options: [
    { name: 'mtriple', kind: 'text', placeholder: 'TRIPLE', summary: 'The target: amdgcn' },
    { name: 'run-pass', kind: 'text', placeholder: 'PASS', summary: 'none' },
    { name: 'simplify-mir', kind: 'switch', summary: 'Leave out successors that are implied' },
    { name: 'x', kind: 'text', placeholder: 'mir', summary: 'The language of the input' },
    { name: 'o', kind: 'text', placeholder: 'FILE', summary: 'Write to a file' },
  ],

  async run(args, host) {
    const triple = args.text('mtriple') ?? 'amdgcn';
    if (!isAmdgcnTriple(triple)) throw new ToolError(`irlab does not cover the target '${triple}'`);
    if (args.text('run-pass') !== 'none') throw new ToolError('add -run-pass=none');
    const path = args.inputPath();
    const source = new SourceText(await readInput(path, host));
    const { module, diagnostics } = loadMachineModule(source);
    const name = path === '-' ? '<stdin>' : path;
    for (const diagnostic of diagnostics) host.stderr(formatDiagnostic(name, source, diagnostic));
    if (!module) return Status.badInput;
    const text = printMachineModule(module, { simplify: args.isOn('simplify-mir') });
    await writeOutput(args.text('o') ?? '-', text, host);
    return Status.success;
  },
};
