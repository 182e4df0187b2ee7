/** `-load-pass-plugin`, which every tool that runs a pipeline shares. */
import type { LogLine, Pass } from '../passes/pass';
import type { Failure } from '../pipeline/invocation';
import { PluginError, type PluginFile } from '../plugin/protocol';
import type { Arguments, OptionSpec } from './arguments';
import { requireUtf8 } from './input';
import { Status, ToolError, Unsupported, type Host } from './tool';

export const PLUGIN_OPTION: OptionSpec = {
  name: 'load-pass-plugin',
  kind: 'text',
  placeholder: 'PASS.ts',
  summary: 'Run this TypeScript file, and let the pipeline name the passes that it exports',
};

/** The files that the option names, as plain data that can be sent to a thread. */
export async function pluginFilesOf(args: Arguments, host: Host): Promise<PluginFile[]> {
  const files: PluginFile[] = [];
  for (const name of new Set(args.texts(PLUGIN_OPTION.name))) {
    if (/\.(so|dylib|dll)$|%shlibext|%pluginext/.test(name)) {
      throw new Unsupported(`'${name}' is a plugin for LLVM: irlab loads passes in TypeScript`);
    }
    if (!host.loadPlugins) {
      throw new Unsupported(
        '-load-pass-plugin runs code, so only the command line takes it, and the library with ' +
          'allowPlugins. A RUN line in the app cannot load a pass: put it in My pass',
      );
    }
    files.push({ name, text: requireUtf8(await host.readFile(name), name) });
  }
  return files;
}

/** Runs the files, and gives their passes for `pipelineOf`. Throws {@link ToolError}. */
export async function pluginPasses(
  files: readonly PluginFile[] | undefined,
  { loadPlugins }: Pick<Host, 'loadPlugins'>,
): Promise<Pass[]> {
  if (!files || !loadPlugins) return [];
  return loadPlugins(files).catch((error: unknown) => {
    throw error instanceof PluginError ? new ToolError(error.message) : error;
  });
}

/** What ends a tool whose pipeline failed. It blames irlab only for irlab's own passes. */
export function errorOfFailure({ message, details, isInUserCode, isRefusal }: Failure): ToolError {
  if (isRefusal) return new Unsupported(message);
  const heading = isInUserCode ? message : `${message}, which is a bug in irlab`;
  const status = isInUserCode ? Status.badInput : Status.bugInIrlab;
  return new ToolError([heading, ...details].join('\n  '), status);
}

/** What a pass gave to `console.log`, as it is written to standard error. */
export function logText({ userCode }: Pass, logs: readonly LogLine[]): string {
  const place = (line?: number): string => [userCode?.file, line].filter(Boolean).join(':');
  return logs.map(({ text, line }) => `${place(line)}: ${text}\n`).join('');
}
