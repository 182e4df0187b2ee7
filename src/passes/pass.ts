/** What a pass is, and what it is given. */
import type { SccWalk } from '../core/analysis/call-graph/walk';
import type { Loop, LoopForest } from '../core/analysis/loops';
import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import type { Omission } from './omitted';
import type { Reason } from './reason';

/** The optimization levels, as in `default<O2>`. `Os` and `Oz` prefer small code. */
export const LEVELS = ['O0', 'O1', 'O2', 'O3', 'Os', 'Oz'] as const;
export type Level = (typeof LEVELS)[number];

export interface PassOption<T extends boolean | number = boolean | number> {
  readonly default: T;
  readonly summary: string;
  /** Its default inside the presets of these levels, where no parameter says so. */
  readonly byLevel?: Partial<Record<Level, T>>;
  /** @internal A switch that is on wherever this pass stands earlier in the pipeline. */
  readonly isOnAfter?: string;
  /** Its name in `pass<name>`, `pass<no-name>` or `pass<name=3>`. */
  readonly parameter?: string;
  /** The parameter that turns it off, where that is not `no-name`. */
  readonly opposite?: string;
  /** Whether the number follows the name directly, as in `loop-unroll<O2>`. */
  readonly isJoined?: boolean;
  /** When `-print-pipeline-passes` shows the parameter, if not always. */
  readonly printed?: 'if given' | 'if changed' | 'never';
  /** Its name as a flag of `opt`, which wins over the parameter. */
  readonly flag?: string;
  /** Whether it is the other way round, so that the parameter wins over the flag. */
  readonly parameterWins?: boolean;
}

export type OptionValues = Readonly<Record<string, boolean | number>>;

export interface PassContext<Options = OptionValues> {
  readonly options: Options;
  /** @internal The keys of the options that a parameter or a flag has set. */
  readonly given?: ReadonlySet<string>;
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

export interface LoopContext<Options = OptionValues> extends PassContext<Options> {
  /** The function's loops. A pass that changes the control flow keeps them up to date. */
  readonly forest: LoopForest;
  /** @internal Whether the adaptor is `loop-mssa`. Some of LLVM's passes do less without it. */
  readonly hasMemorySSA?: boolean;
  /** Takes these new loops, and those inside them, through the loop passes next. */
  visitNext(loops: readonly Loop[]): void;
  /** Skips the remaining passes, and takes this loop through them all again. */
  revisit(): void;
}

export interface SccContext<Options = OptionValues> extends PassContext<Options> {
  /** Knows the SCCs, and is to be told when the calls in a function have changed. */
  readonly walk: SccWalk;
}

/** What a pass runs on, from the largest down. An SCC is a group of functions that call each other. */
export const UNIT_KINDS = ['module', 'scc', 'function', 'loop'] as const;
export type UnitKind = (typeof UNIT_KINDS)[number];

interface PassBase<Options> {
  /** As in `opt -passes=`. */
  readonly name: string;
  /** What LLVM's dumps call it, where that is not the name in capitals with `Pass` after it. */
  readonly className?: string;
  readonly summary: string;
  /** Ends the sentence "It changed nothing: ...", when the pass gave no more precise reason. */
  readonly whenIdle: string;
  /** `-print-pipeline-passes` lists the parameters in this order. */
  readonly options?: {
    readonly [Key in keyof Options]: PassOption<Options[Key] & (boolean | number)>;
  };
  /** Whether `optnone`, `-opt-bisect-limit` and `-opt-disable` have no say over it. */
  readonly isRequired?: boolean;
  /** Only on a pass of a preset that irlab does not have. */
  readonly omission?: Omission;
  /** Only on a pass that came from a plugin. */
  readonly userCode?: UserCode;
}

export interface ModulePass<Options = OptionValues> extends PassBase<Options> {
  readonly unit: 'module';
  run(module: Module, cx: PassContext<Options>): void;
}

/** Is given callees before their callers. */
export interface SccPass<Options = OptionValues> extends PassBase<Options> {
  readonly unit: 'scc';
  run(functions: readonly IRFunction[], cx: SccContext<Options>): void;
}

export interface FunctionPass<Options = OptionValues> extends PassBase<Options> {
  readonly unit: 'function';
  run(fn: IRFunction, cx: PassContext<Options>): void;
}

/**
 * Is given inner loops before outer ones. `loop-simplify` and `lcssa` have run on the function, and
 * the pass leaves every loop in the form that they give.
 */
export interface LoopPass<Options = OptionValues> extends PassBase<Options> {
  readonly unit: 'loop';
  /** @internal For a pass that runs only where another has asked for it. */
  wants?(loop: Loop, options: Options): boolean;
  run(loop: Loop, cx: LoopContext<Options>): void;
}

export type Pass = ModulePass | SccPass | FunctionPass | LoopPass;

/** What a user's pass gave to `console.log`, and from which line of its file. */
export interface LogLine {
  readonly text: string;
  readonly line?: number;
}

/** A rule of a user's pass, and the line of its file that it starts on. */
export interface WrittenRule {
  readonly text: string;
  readonly line?: number;
}

export interface StartedCode {
  run(unit: unknown, cx: PassContext): void;
  finish(module: Module, cx: PassContext): void;
}

export interface UserCode {
  readonly file: string;
  /** Whether it has work to do on the module, once it has seen every function or loop. */
  readonly hasFinish: boolean;
  readonly rules: readonly WrittenRule[];
  /** The pass with its file's variables as they first were, so that a replay does the same. */
  start(log: (line: LogLine) => void): StartedCode;
  /** What it threw, and the lines of its file that were running, the innermost first. */
  explain(thrown: unknown): { readonly message: string; readonly lines: readonly number[] };
}

// Each of these checks a pass against its own options, then forgets their type so that the pass
// fits in the table.

/** A pass that runs on each function with a body. */
export function definePass<Options = object>(pass: Omit<FunctionPass<Options>, 'unit'>): Pass {
  return { ...pass, unit: 'function' } as Pass;
}

export function defineModulePass<Options = object>(pass: Omit<ModulePass<Options>, 'unit'>): Pass {
  return { ...pass, unit: 'module' } as Pass;
}

export function defineSccPass<Options = object>(pass: Omit<SccPass<Options>, 'unit'>): Pass {
  return { ...pass, unit: 'scc' } as Pass;
}

export function defineLoopPass<Options = object>(pass: Omit<LoopPass<Options>, 'unit'>): Pass {
  return { ...pass, unit: 'loop' } as Pass;
}
