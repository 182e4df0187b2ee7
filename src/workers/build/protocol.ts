/** The plain data that the page exchanges with the worker that drives the user's own LLVM. */
import type { Dumps, Fault, ServedBuild } from '../../tools/llvm/protocol';
import type { Command } from '../engine/protocol';

export type { Fault, ServedBuild };
export { ENDPOINT, sentenceOfFault } from '../../tools/llvm/protocol';

/** The right to run one build. It is never saved, and never sent into the sandbox. */
export interface Access extends ServedBuild {
  /** The address of the site. */
  readonly site: string;
  readonly token: string;
}

export interface DumpRequest extends Command {
  readonly ir: string;
}

export interface BuildResult extends Dumps {
  /** What the program printed besides, such as remarks. */
  readonly messages?: string;
  /** Whether the module is too large for a dump of it after each change. Then no step can be refuted. */
  readonly lacksModules?: boolean;
  /** Why it did not run. */
  readonly error?: string;
}

export interface BuildApi {
  dump(request: DumpRequest, access: Access): Promise<BuildResult>;
  /** Tests each function against its final form, and finds the pass that is to blame for a wrong one. */
  bisect(request: DumpRequest, access: Access): Promise<Fault | undefined>;
}
