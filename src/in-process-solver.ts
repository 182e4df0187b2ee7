/** Z3 for the library and the command line. It takes a second to start, so it waits to be asked. */
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { z3Solver, type Z3Loader } from './check/solver';

export const solveInProcess = z3Solver(async () => {
  const require = createRequire(import.meta.url);
  const wasm = await readFile(require.resolve('z3-solver/build/z3-built.wasm'));
  return [require('z3-solver/build/z3-built.js') as Z3Loader, wasm];
});
