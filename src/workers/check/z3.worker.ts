/** Z3 has a worker to itself, so that a long proof can be ended without losing anything else. */
import { expose } from 'comlink';
import packedZ3 from 'virtual:packed-z3';
import loadZ3 from 'z3-solver/build/z3-built.js';
import { z3Solver } from '../../check/solver';
import type { SolverApi } from './protocol';

/** Z3 is fetched by the first call, so that a failed download always has a caller to go to. */
const solve = z3Solver(async () => {
  const { body } = await fetch(packedZ3);
  const wasm = new Response(body?.pipeThrough(new DecompressionStream('gzip')));
  return [loadZ3, new Uint8Array(await wasm.arrayBuffer())];
});

expose({ solve } satisfies SolverApi);
