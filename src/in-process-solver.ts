/** Z3 for the library and the command line. It takes a second to start, so it waits to be asked. */
import { runScript, type Solver, type Z3Module } from './check/solver';

let loading: Promise<Z3Module> | undefined;

export const solveInProcess: Solver = async (script) => {
  loading ??= import('z3-solver').then(async ({ init }) => (await init()).em as Z3Module);
  return runScript(await loading, script);
};
