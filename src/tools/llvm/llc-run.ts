/** Runs a real `llc`. */
import { looksLikeMir } from '../../core/support/looks-like-mir';
import { quoted, type Build } from './build';
import { faultOf, isRefusal } from './failure';
import { Refused } from './pipeline-run';
import type { Dumps, Fault, ProgramResult } from './protocol';

export interface Generation {
  /** The code, and all that it said besides. */
  readonly output: string;
  readonly fault?: Fault;
}

function run(llc: Build, input: string, words: readonly string[]): Promise<ProgramResult> {
  return llc.run([...(looksLikeMir(input) ? ['-x=mir'] : []), ...words], input);
}

/** Throws {@link Refused}. */
export async function generateCode(llc: Build, input: string): Promise<Generation> {
  const result = await run(llc, input, []);
  if (isRefusal(result)) throw new Refused(`llc refused to run${quoted(result)}`);
  const fault = result.status === 0 ? undefined : faultOf(result, llc.secondsFor(input));
  return { output: result.stdout + result.stderr, fault };
}

/** Throws {@link Refused}. */
export async function dumpMachinePasses(llc: Build, input: string): Promise<Dumps> {
  const { fault } = await generateCode(llc, input);
  const { stderr } = await run(llc, input, ['-print-before-all', '-print-after-all']);
  return { log: stderr.split(/^(?:PLEASE submit|LLVM ERROR|\*\*\* Bad machine code)/m)[0], fault };
}
