import type { Loop } from '../core/analysis/loops';
import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import type { PassContext } from '../passes/pass';

interface DefinitionBase<Options> {
  /** What to write in a pipeline: letters, digits, `-` and `_`, and not a name that LLVM has. */
  readonly name: string;
  /** A few words for the pass picker. */
  readonly summary?: string;
  /** Ends the sentence "It changed nothing: ...". */
  readonly whenIdle?: string;
  /** Each is set by its key, as in `my-pass<eager;no-loops;limit=3>`, and read in `cx.options`. */
  readonly options?: {
    readonly [Key in keyof Options]: {
      readonly default: Options[Key] & (boolean | number);
      readonly summary: string;
    };
  };
}

/** The usual kind of pass. */
export interface PassDefinition<Options = object> extends DefinitionBase<Options> {
  readonly unit?: 'function';
  /** Called for each function that has a body. */
  run(fn: IRFunction, cx: PassContext<Options>): void;
  /** Work on the module as a whole, once `run` has seen every function. */
  finish?(module: Module, cx: PassContext<Options>): void;
}

export interface ModulePassDefinition<Options = object> extends DefinitionBase<Options> {
  readonly unit: 'module';
  /** Called once. */
  run(module: Module, cx: PassContext<Options>): void;
}

export interface LoopPassDefinition<Options = object> extends DefinitionBase<Options> {
  readonly unit: 'loop';
  /** Called for each loop, inner ones first, after `loop-simplify` and `lcssa`. */
  run(loop: Loop, cx: PassContext<Options>): void;
}

export type AnyDefinition = PassDefinition | ModulePassDefinition | LoopPassDefinition;

const definitions = new WeakSet<object>();

/** Makes a pass. Export it, under any name or as the default, and irlab finds it. */
export function definePass<Options = object>(
  pass: ModulePassDefinition<Options>,
): ModulePassDefinition<Options>;
export function definePass<Options = object>(
  pass: LoopPassDefinition<Options>,
): LoopPassDefinition<Options>;
export function definePass<Options = object>(
  pass: PassDefinition<Options>,
): PassDefinition<Options>;
export function definePass(pass: object): object {
  definitions.add(pass);
  return pass;
}

export function isDefinition(value: unknown): value is AnyDefinition {
  return definitions.has(value as object);
}
