/** Z3 has a worker to itself, so that a long proof can be ended without losing anything else. */
import { expose } from 'comlink';
import initZ3 from 'z3-solver/build/z3-built.js';
import wasmUrl from 'z3-solver/build/z3-built.wasm?url';
import { runScript } from '../../check/solver';
import type { SolverApi } from './protocol';

const loading = initZ3({ locateFile: () => wasmUrl });

expose({ solve: async (script) => runScript(await loading, script) } satisfies SolverApi);
