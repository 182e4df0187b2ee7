/** Who runs a pipeline, if irlab's own passes do not. */
import * as v from 'valibot';

/** Those that `irlab serve -opt=PROGRAM` offers, in the order of its options. */
export const BUILDS = ['build-1', 'build-2'] as const;
export const BuildSchema = v.picklist(BUILDS);
export const EngineSchema = v.picklist(['clang', ...BUILDS]);

export type BuildName = v.InferOutput<typeof BuildSchema>;
export type Engine = v.InferOutput<typeof EngineSchema>;

interface Choice {
  readonly engine?: Engine;
  readonly firstEngine?: BuildName;
  readonly compare?: string;
}

/** That of the main pipeline, which every tab follows. */
export function firstEngineOf({ engine, firstEngine, compare }: Choice): Engine | undefined {
  return compare === undefined || engine === undefined ? engine : firstEngine;
}

export function asBuild(engine: Engine | undefined): BuildName | undefined {
  return engine === 'clang' ? undefined : engine;
}

export function usesBuild(choice: Choice): boolean {
  return (asBuild(choice.engine) ?? asBuild(firstEngineOf(choice))) !== undefined;
}
