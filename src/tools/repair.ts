import { formatDiagnostic, SourceText } from '../core/support/diagnostic';
import { repairText } from '../paste';
import { readInput, writeOutput } from './input';
import { Status, ToolError, type Tool } from './tool';

export const repair: Tool = {
  name: 'repair',
  summary: 'Turn pasted text into IR or MIR that loads',
  usage: '[-block=N] [-o FILE] [FILE]',
  options: [
    { name: 'block', kind: 'number', summary: 'Which piece of IR to take, counted from 1' },
    { name: 'o', kind: 'text', placeholder: 'FILE', summary: 'Write to a file' },
  ],

  async run(args, host) {
    const block = args.number('block');
    const pasted = await readInput(args.inputPath(), host);
    const result = repairText(pasted, block === undefined ? undefined : block - 1);
    const { text, repairs, choices, chosen, command, error, diagnosis } = result;
    if (diagnosis) throw new ToolError(diagnosis);
    if (block !== undefined && block !== chosen + 1) {
      throw new ToolError(`there is no block ${block}: leave out -block to see those there are`);
    }

    for (const sentence of repairs) host.stderr(`repair: ${sentence}\n`);
    if (choices.length > 0 && block === undefined) {
      host.stderr(`note: took block ${chosen + 1} of ${choices.length}; -block=N takes another\n`);
      choices.forEach((choice, index) => host.stderr(`  ${index + 1}: ${choice}\n`));
    }
    if (command) host.stderr(`note: the text gives this command: ${command}\n`);
    // Even with an error left, the repaired text is the better one to go on from.
    if (!error || repairs.length > 0) await writeOutput(args.text('o') ?? '-', text, host);
    if (!error) return Status.success;
    host.stderr(formatDiagnostic('<repaired>', new SourceText(text), error));
    return Status.badInput;
  },
};
