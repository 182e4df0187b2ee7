/** The plain data of a plugin: a TypeScript file that exports passes. */

export interface PluginFile {
  /** What messages call it. */
  readonly name: string;
  readonly text: string;
}

/** The one module that a plugin can import. */
export const API_MODULE = 'irlab/pass';

/** A plugin cannot be loaded, and the fault is its own. */
export class PluginError extends Error {
  constructor(
    readonly file: string,
    readonly reason: string,
    readonly line?: number,
  ) {
    super(`${line === undefined ? file : `${file}:${line}`}: ${reason}`);
  }
}
