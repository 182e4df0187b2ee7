/** Z3 has a worker to itself, so that a long proof can be ended without losing anything else. */
import { expose } from 'comlink';
import loadZ3 from 'z3-solver/build/z3-built.js';
import wasmUrl from 'z3-solver/build/z3-built.wasm?url';
import { z3Solver } from '../../check/solver';
import type { SolverApi } from './protocol';

/** Z3 is fetched by the first call, so that a failed download always has a caller to go to. */
const solve = z3Solver(async () => {
  const response = await fetch(wasmUrl);
  return [loadZ3, new Uint8Array(await response.arrayBuffer())];
});

expose({ solve } satisfies SolverApi);
