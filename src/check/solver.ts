/**
 * The solver as the engine sees it: SMT-LIB text in, text out. Each host loads Z3 its own way, and
 * may answer `unavailable`.
 */
export type Solver = (script: string) => Promise<string>;

/** The part of Z3's WebAssembly module that is used. */
export interface Z3Module {
  ccall(name: string, result: string | null, types: string[], args: unknown[]): unknown;
}

/**
 * Runs a script in a context of its own. It calls the C function directly, because the package's
 * wrapper runs it on a thread, which a page can only have with cross-origin isolation.
 */
export function runScript(z3: Z3Module, script: string): string {
  const call = (name: string, ...args: unknown[]): unknown => {
    const types = args.map((arg) => typeof arg);
    return z3.ccall(name, name.includes('eval') ? 'string' : 'number', types, args);
  };
  const config = call('Z3_mk_config');
  const context = call('Z3_mk_context', config);
  call('Z3_del_config', config);
  // The default handler ends the process. With this one an error is only reported in the output.
  call('set_noop_error_handler', context);
  try {
    return String(call('Z3_eval_smtlib2_string', context, script));
  } finally {
    call('Z3_del_context', context);
  }
}
