import { formatDiagnostic, SourceText } from '../core/support/diagnostic';
import { settingsFor } from '../mir/amdgcn';
import { legalize } from '../mir/legalize';
import { loadMachineModule } from '../mir/load';
import { printMachineModule } from '../mir/syntax/print';
import { readInput, writeOutput } from './input';
import { LLC_OPTIONS, runsLegalizer, targetOptionsOf } from './llc-options';
import { Status, ToolError, type Tool } from './tool';

const [MARK, FAIL, WARN] = [0, 1, 2];

export const llc: Tool = {
  name: 'llc',
  summary: "Run GlobalISel's legalizer on Machine IR for amdgcn",
  usage: '-mtriple=amdgcn -run-pass=legalizer|none [options] [FILE]',
  options: LLC_OPTIONS,

  async run(args, host) {
    const legalizes = runsLegalizer(args);
    const whenStuck = args.number('global-isel-abort') ?? FAIL;
    if (whenStuck < MARK || whenStuck > WARN)
      throw new ToolError('-global-isel-abort is 0, 1 or 2');
    // Another target's file is better refused for its target than for its registers.
    targetOptionsOf(args);

    const path = args.inputPath();
    const name = path === '-' ? '<stdin>' : path;
    const source = new SourceText(await readInput(path, host));
    const { module, diagnostics } = loadMachineModule(source);
    for (const diagnostic of diagnostics) host.stderr(formatDiagnostic(name, source, diagnostic));
    if (!module) return Status.badInput;

    const options = targetOptionsOf(args, module.triple);
    for (const fn of legalizes ? module.functions : []) {
      const settings = settingsFor(fn, options);
      if ('error' in settings) throw new ToolError(settings.error);
      const { steps, failure } = legalize(fn, settings);
      for (const { reason, note } of steps) {
        if (note) host.stderr(`remark: legalizer: ${fn.name}: ${reason}. ${note}\n`);
      }
      if (!failure || (failure.kind === 'unable' && whenStuck === MARK)) continue;
      const message = [failure.message, ...failure.details].join('\n  ');
      if (failure.kind === 'invalid') throw new ToolError(message, Status.bugInIrlab);
      const severity = whenStuck === FAIL ? 'error' : 'warning';
      const diagnostic = source.diagnostic(severity, message, failure.sourceOffset);
      host.stderr(formatDiagnostic(name, source, diagnostic));
      if (whenStuck === FAIL) return Status.badInput;
    }
    const text = printMachineModule(module, { simplify: args.isOn('simplify-mir') });
    await writeOutput(args.text('o') ?? '-', text, host);
    return Status.success;
  },
};
