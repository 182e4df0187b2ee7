/** The solver as the engine sees it: SMT-LIB text in, text out. Each host fetches Z3 its own way. */
import { invariant } from '../core/support/invariant';

export type Solver = (script: string) => Promise<string>;

/** Answers that come from the host, and not from Z3. */
export const UNAVAILABLE = 'unavailable';
export const OUT_OF_MEMORY = 'out of memory';

/** The part of Z3's WebAssembly module that is used. */
interface Z3Module {
  ccall(name: string, result: string | null, types: string[], args: unknown[]): unknown;
}

/** The function that `z3-built.js` exports. */
export type Z3Loader = (options: {
  wasmBinary: Uint8Array;
  INITIAL_MEMORY: number;
  printErr(text: string): void;
}) => Promise<Z3Module>;

const PAGE = 1 << 16;
/** Z3's memory cannot grow. This is enough for all that the usual budget has time for. */
const MEMORY_BYTES = 256 << 20;
/** A script is copied onto Z3's stack, which has 20 MB. */
const MAX_SCRIPT_LENGTH = 12 << 20;

/** The import `env.memory`, shared, of at least 2 GiB. The size is its last three bytes. */
const MEMORY_IMPORT = '\x03env\x06memory\x02\x03\x80\x80\x02';

/** Z3 is built to ask for 2 GiB at once, which phones refuse. This lowers the least that it takes. */
function withLessMemory(wasm: Uint8Array): Uint8Array {
  const at = String.fromCharCode(...wasm.subarray(0, 1 << 14)).indexOf(MEMORY_IMPORT);
  invariant(at >= 0, 'Z3 imports its memory');
  const pages = MEMORY_BYTES / PAGE;
  wasm.set(
    [0x80 | (pages & 0x7f), 0x80 | ((pages >> 7) & 0x7f), pages >> 14],
    at + MEMORY_IMPORT.length - 3,
  );
  return wasm;
}

/** Z3 starts with the first script. One that runs out of memory ends it, and the next starts another. */
export function z3Solver(fetchZ3: () => Promise<[Z3Loader, Uint8Array]>): Solver {
  let starting: Promise<Z3Module> | undefined;
  const start = async (): Promise<Z3Module> => {
    const [load, wasm] = await fetchZ3();
    return load({
      wasmBinary: withLessMemory(wasm),
      INITIAL_MEMORY: MEMORY_BYTES,
      printErr: () => {},
    });
  };
  const solve: Solver = async (script) => {
    if (script.length > MAX_SCRIPT_LENGTH) return OUT_OF_MEMORY;
    const current = (starting ??= start());
    const z3 = await current;
    if (current !== starting) return solve(script);
    try {
      return runScript(z3, script);
    } catch (error) {
      starting = undefined;
      // A RangeError is the engine's own stack, which Z3's recursion uses too.
      if (error instanceof RangeError || /OOM/.test(String(error))) return OUT_OF_MEMORY;
      throw error;
    }
  };
  return solve;
}

/**
 * Runs a script in a context of its own. It calls the C function directly, because the package's
 * wrapper runs it on a thread, which a page can only have with cross-origin isolation.
 */
function runScript(z3: Z3Module, script: string): string {
  const call = (name: string, ...args: unknown[]): unknown => {
    const types = args.map((arg) => typeof arg);
    return z3.ccall(name, name.includes('eval') ? 'string' : 'number', types, args);
  };
  const config = call('Z3_mk_config');
  const context = call('Z3_mk_context', config);
  call('Z3_del_config', config);
  // The default handler ends the process. With this one an error is only reported in the output.
  call('set_noop_error_handler', context);
  const output = String(call('Z3_eval_smtlib2_string', context, script));
  call('Z3_del_context', context);
  return output;
}
