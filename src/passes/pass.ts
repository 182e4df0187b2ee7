/** What a pass is, and what it is given. */
import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import type { Reason } from './reason';

export interface PassOption<T extends boolean | number = boolean | number> {
  readonly default: T;
  readonly summary: string;
  /** Its name in `pass<name>`, `pass<no-name>` or `pass<name=3>`. */
  readonly parameter?: string;
  /** Its name as a flag of `opt`, which wins over the parameter. */
  readonly flag?: string;
}

export type OptionValues = Readonly<Record<string, boolean | number>>;

export interface PassContext<Options = OptionValues> {
  readonly options: Options;
  /** @internal True if nobody will read what `missed` is told, so it need not be found. */
  readonly isQuiet?: boolean;
  /**
   * Makes one logical change. Every edit belongs inside one, and the function must be valid IR
   * again when `edit` returns, because the user can stop there and look.
   */
  rewrite<T>(reason: Reason, edit: () => T): T;
  /** Says why something that looked promising was left alone. */
  missed(reason: Reason): void;
  /**
   * Says something that the user should know, such as where irlab differs from `opt` on purpose.
   */
  note(reason: Reason): void;
  /**
   * Writes text as it is: to standard error on the command line, and among the reasons in the app.
   */
  print(text: string): void;
}

export interface Pass<Options = OptionValues> {
  /** As in `opt -passes=`. */
  readonly name: string;
  readonly summary: string;
  /** Ends the sentence "It changed nothing: ...", when the pass gave no more precise reason. */
  readonly whenIdle: string;
  readonly options?: {
    readonly [Key in keyof Options]: PassOption<Options[Key] & (boolean | number)>;
  };
  /** Whether it may stand inside `loop(...)`. It is still given a whole function. */
  readonly isLoopPass?: boolean;
  /** Whether it runs on `optnone` functions too, as passes that do not optimize do. */
  readonly isRequired?: boolean;
  run(fn: IRFunction, cx: PassContext<Options>): void;
  /** Work on the module as a whole, once `run` has seen every function. */
  finish?(module: Module, cx: PassContext<Options>): void;
  /** Only on a pass that came from a plugin. */
  readonly userCode?: UserCode;
}

/** What a user's pass gave to `console.log`, and from which line of its file. */
export interface LogLine {
  readonly text: string;
  readonly line?: number;
}

export interface UserCode {
  readonly file: string;
  /** The pass with its file's variables as they first were, so that a replay does the same. */
  start(log: (line: LogLine) => void): Pick<Pass, 'run' | 'finish'>;
  /** What it threw, and the lines of its file that were running, the innermost first. */
  explain(thrown: unknown): { readonly message: string; readonly lines: readonly number[] };
}

/** Checks a pass against its own options, then forgets their type so that it fits in the table. */
export function definePass<Options = object>(pass: Pass<Options>): Pass {
  return pass as Pass;
}
