/** The plain data that the page and clang's worker exchange. */
import type { Diagnostic } from '../../core/support/diagnostic';

export const DEFAULT_TARGET = 'x86_64-unknown-linux-gnu';

export interface CompileRequest {
  readonly source: string;
  readonly language: 'c' | 'c++';
  readonly flags: string;
  /** The level that the IR is meant for, since `-Os` and `-Oz` show in its attributes. */
  readonly level: string;
}

export interface Compilation {
  /** Absent after an error. */
  readonly ir?: string;
  /** The same with its table of lines, for the workers. */
  readonly located?: string;
  readonly diagnostics: readonly Diagnostic[];
}

export interface OptimizeRequest {
  readonly ir: string;
  /** `O2`. */
  readonly level: string;
  /** Those of `opt`. */
  readonly flags: string;
}

export interface Optimization {
  /** The dumps, as far as it got. */
  readonly log: string;
  readonly failure?: string;
}

export interface ClangApi {
  /** Fetches clang, and reports how much of it has come, from 0 to 1. */
  load(onProgress: (share: number) => void): Promise<void>;
  compile(request: CompileRequest): Promise<Compilation>;
  optimize(request: OptimizeRequest): Promise<Optimization>;
  /** The text of a file of bitcode. It throws if clang cannot read it. */
  disassemble(bitcode: Uint8Array): Promise<string>;
}
