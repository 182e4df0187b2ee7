import { printModule } from '../core/syntax/print-module';
import { PASSES } from '../passes';
import { sentenceOf } from '../pipeline/remarks';
import { runStep } from '../pipeline/run';
import { columns } from './help';
import { loadInput, writeOutput } from './input';
import { OPT_OPTIONS, stepsOf } from './opt-options';
import { Status, ToolError, type Tool } from './tool';

export const opt: Tool = {
  name: 'opt',
  summary: 'Run passes on LLVM IR',
  usage: '-S [-passes=PIPELINE] [options] [FILE]',
  options: OPT_OPTIONS,
  epilogue: `Passes:\n${columns(PASSES.map(({ name, summary }) => [name, summary]))}`,

  async run(args, host) {
    const steps = stepsOf(args);
    const module = await loadInput(args.inputPath(), host);
    if (!module) return Status.badInput;
    const writes = !args.isOn('disable-output');
    if (writes && !args.isOn('S')) {
      throw new ToolError('irlab does not write bitcode: add -S for text, or -disable-output');
    }

    for (const step of steps) {
      const { remarks, failure } = runStep(module, step, { verify: true });
      for (const { phrases } of remarks) {
        host.stderr(`remark: ${step.pass.name}: ${sentenceOf(phrases)}\n`);
      }
      if (failure) {
        const lines = [`${failure.message}, which is a bug in irlab`, ...failure.details];
        throw new ToolError(lines.join('\n  '), Status.bugInIrlab);
      }
    }
    if (writes) await writeOutput(args.text('o') ?? '-', printModule(module), host);
    return Status.success;
  },
};
