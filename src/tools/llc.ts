import { formatDiagnostic, SourceText } from '../core/support/diagnostic';
import { looksLikeMir } from '../core/support/looks-like-mir';
import { legalize } from '../mir/legalize';
import { loadMachineModule } from '../mir/load';
import { printMachineModule } from '../mir/syntax/print';
import { adviceOn, nameOfInput, readInput, writeOutput } from './input';
import { LLC_OPTIONS, llcJobOf } from './llc-options';
import { Status, ToolError, Unsupported, type Tool } from './tool';

export const llc: Tool = {
  name: 'llc',
  summary: "Run GlobalISel's legalizer on Machine IR for amdgcn",
  usage: '-mtriple=amdgcn -run-pass=legalizer|none [options] [FILE]',
  options: LLC_OPTIONS,

  async run(args, host) {
    // Another target's file is better refused for its target than for its registers.
    llcJobOf(args);
    const path = args.inputPath();
    const name = nameOfInput(path);
    const source = new SourceText(await readInput(path, host));
    if (!looksLikeMir(source.text) && /^define /m.test(source.text)) {
      throw new Unsupported(`${name} is LLVM IR, and irlab's llc reads only Machine IR`);
    }
    const { module, diagnostics } = loadMachineModule(source);
    for (const diagnostic of diagnostics) host.stderr(formatDiagnostic(name, source, diagnostic));
    if (!module) {
      const advice = await adviceOn(source.text);
      if (advice) host.stderr(`note: ${advice}\n`);
      return Status.badInput;
    }

    const job = llcJobOf(args, module);
    const { whenStuck } = job;
    let status: number = Status.success;
    for (const fn of job.legalizes ? module.functions : []) {
      const { steps, failure } = legalize(fn, job.settingsFor(fn));
      for (const { reason, note } of steps) {
        if (note) host.stderr(`remark: legalizer: ${fn.name}: ${reason}. ${note}\n`);
      }
      if (!failure || (failure.kind === 'unable' && whenStuck === 'nothing')) continue;
      const message = [failure.message, ...failure.details].join('\n  ');
      if (failure.kind === 'invalid') throw new ToolError(message, Status.bugInIrlab);
      const severity = whenStuck === 'fail' ? 'error' : 'warning';
      const diagnostic = source.diagnostic(severity, message, failure.sourceOffset);
      host.stderr(formatDiagnostic(name, source, diagnostic));
      if (whenStuck !== 'fail') continue;
      if (failure.kind !== 'not covered') return Status.badInput;
      // A limit of irlab is no reason to withhold the other functions.
      status = Status.badInput;
    }
    await writeOutput(args.text('o') ?? '-', printMachineModule(module, job), host);
    return status;
  },
};
