/** The workers that run pipelines. */
export type SandboxedWorker = 'engine' | 'check' | 'debugger' | 'reduce' | 'fuzz' | 'lesson';

/** The first message to a worker in the sandbox. It comes with the port for all the others. */
export interface SandboxStart {
  readonly name: SandboxedWorker;
  /** The TypeScript of the user's pass. */
  readonly pass: string;
}

/** What messages and the copied command call the user's pass. */
export const USER_PASS_FILE = 'pass.ts';
