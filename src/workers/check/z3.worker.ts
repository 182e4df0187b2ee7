/** Z3 has a worker to itself, so that a long proof can be ended without losing anything else. */
import { expose } from 'comlink';
import initZ3 from 'z3-solver/build/z3-built.js';
import wasmUrl from 'z3-solver/build/z3-built.wasm?url';
import { runScript } from '../../check/solver';
import type { SolverApi } from './protocol';

let loading: ReturnType<typeof initZ3> | undefined;

/** Z3 is loaded by the first call, so that a failed download always has a caller to go to. */
async function solve(script: string): Promise<string> {
  loading ??= initZ3({ locateFile: () => wasmUrl });
  return runScript(await loading, script);
}

expose({ solve } satisfies SolverApi);
