/** All that `import ... from 'irlab'` offers. What is exported here is kept in every release. */
import { solveInProcess } from './in-process-solver';
import { TOOLS } from './tools';
import { dispatch } from './tools/dispatch';
import { MemoryHost } from './tools/memory-host';
import { loadPlugins } from './plugin';

export interface RunInput {
  readonly stdin?: string;
  /** The files that the tool can read, by name. It touches no real ones. */
  readonly files?: Readonly<Record<string, string>>;
  /**
   * Lets `-load-pass-plugin` run a file from `files`, as part of your program and with all its
   * rights. Without this, no argument and no RUN line can make `run` execute what it is given.
   */
  readonly allowPlugins?: boolean;
}

export interface RunResult {
  /** 0 for success, 1 for bad input or a failed check, 70 for a bug in irlab. */
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
  /** The given files, with those that the tool wrote. */
  readonly files: Record<string, string>;
}

/** Runs a command line: `await run(['opt', '-S', '-passes=gvn-sink'], { stdin: text })`. */
export async function run(argv: readonly string[], io: RunInput = {}): Promise<RunResult> {
  const host = new MemoryHost(io.stdin ?? '', new Map(Object.entries(io.files ?? {})));
  const abilities = {
    solve: solveInProcess,
    loadPlugins: io.allowPlugins ? loadPlugins : undefined,
  };
  const status = await dispatch(TOOLS, argv, Object.assign(host, abilities));
  return {
    status,
    stdout: host.output,
    stderr: host.errors,
    files: Object.fromEntries(host.files),
  };
}
