/** The ways that a program ends, and what it asks to have done then. */
import type { Routine } from '../../routine';
import { abort, exitWith, unsupported } from '../../stop';
import type { RuntimeValue } from '../../values';
import type { LibraryCall, Row } from './call';
import { functionAt } from './function-pointers';

function exitAtOnce(c: LibraryCall): never {
  return exitWith(Number(c.signed(0)), `exit(${c.signed(0)}) was called`);
}

function* exit(c: LibraryCall): Routine {
  if (c.machine.process) yield* c.machine.process.shutDown();
  exitAtOnce(c);
}

export const ENDINGS: readonly Row[] = [
  ['exit', 'v i', exit],
  ['_exit _Exit', 'v i', exitAtOnce],
  ['abort', 'v ', () => abort('abort was called')],
  ['__assert_fail', 'v p', (c) => abort(`the assertion '${c.string(0)}' failed`)],
  ['__assert_rtn', 'v ppip', (c) => abort(`the assertion '${c.string(3)}' failed`)],
];

/** It flushes `std::cout`. Every C++ file that includes `<iostream>` registers it. */
const END_OF_IOSTREAM = '_ZNSt8ios_base4InitD1Ev';

function registerHandler(c: LibraryCall, args: readonly RuntimeValue[]): number {
  const { machine } = c;
  const fn = functionAt(c, 0, args.length);
  if (fn.name === END_OF_IOSTREAM) return 0;
  c.process.exitHandlers.push(function* () {
    const name = machine.labels.of(fn);
    if (!fn.isDeclaration) yield { fn, args };
    else if (machine.scenario.world) machine.outside.madeUp.add(name);
    else unsupported(`a call of ${name}, which is only declared`);
  });
  return 0;
}

export const EXIT_HANDLERS: readonly Row[] = [
  ['atexit', 'i p', (c) => registerHandler(c, [])],
  ['__cxa_atexit', 'i ppp', (c) => registerHandler(c, [c.pointer(1)])],
];
