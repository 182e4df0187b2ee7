import { printModule } from '../core/syntax/print-module';
import { parseDataLayout } from '../core/target/data-layout';
import type { TargetOverride } from '../core/target/triple';
import { PASSES } from '../passes';
import type { RunSettings } from '../pipeline/invoker';
import { pipelineText } from '../pipeline/print';
import type { Arguments, OptionSpec } from './arguments';
import { columns } from './help';
import { loadInput, NOWHERE, writeOutput } from './input';
import { OPT_OPTIONS, pipelineOf } from './opt-options';
import { REPORT_OPTIONS, ReportingRun } from './opt-reports';
import { errorOfFailure, PLUGIN_OPTION, pluginFilesOf, pluginPasses } from './plugins';
import { Status, ToolError, Unsupported, type Tool } from './tool';

const TARGET_OPTIONS: readonly OptionSpec[] = [
  { name: 'mtriple', kind: 'text', placeholder: 'TRIPLE', summary: "Replace the module's triple" },
  { name: 'data-layout', kind: 'text', placeholder: 'LAYOUT', summary: 'Replace its data layout' },
];

function targetOf(args: Arguments): TargetOverride {
  const layout = args.text('data-layout');
  const parsed = parseDataLayout(layout ?? '');
  if ('error' in parsed) throw new ToolError(`in -data-layout, ${parsed.error}`);
  return { triple: args.text('mtriple'), layout };
}

export const opt: Tool = optWith({});

/** The project's own tests run an `opt` with stricter settings. */
export function optWith(settings: RunSettings): Tool {
  return {
    name: 'opt',
    summary: 'Run passes on LLVM IR',
    usage: '-S [-passes=PIPELINE] [options] [FILE]',
    options: [...OPT_OPTIONS, ...TARGET_OPTIONS, PLUGIN_OPTION, ...REPORT_OPTIONS],
    epilogue: `Passes:\n${columns(PASSES.map(({ name, summary }) => [name, summary]))}`,

    async run(args, host) {
      const plugins = await pluginPasses(await pluginFilesOf(args, host), host);
      const pipeline = pipelineOf(args, plugins);
      if (args.isOn('print-pipeline-passes')) {
        const verifier = args.isOn('disable-verify') ? [] : ['verify'];
        const printer = args.isOn('disable-output')
          ? []
          : [args.isOn('S') ? 'print' : 'BitcodeWriterPass'];
        host.stdout(
          `${[pipelineText(pipeline.nodes), ...verifier, ...printer].filter(Boolean).join()}\n`,
        );
        return Status.success;
      }
      const run = new ReportingRun(args, pipeline);
      const module = await loadInput(args.inputPath(), host, targetOf(args));
      if (!module) return Status.badInput;
      const outputPath = args.text('o') ?? '-';
      const writes = !args.isOn('disable-output') && outputPath !== NOWHERE;
      if (writes && !args.isOn('S')) {
        throw new Unsupported('irlab does not write bitcode: add -S for text, or -disable-output');
      }

      const failure = run.run(module, settings);
      host.stderr(run.text());
      if (failure) throw errorOfFailure(failure);
      if (writes) await writeOutput(outputPath, printModule(module), host);
      return Status.success;
    },
  };
}
