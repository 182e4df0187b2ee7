/** What a whole program has beyond a lone function: a start, an end, and standard input. */
import { memberOf } from '../core/ir/constants';
import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import type { Machine } from './machine';
import type { Routine } from './routine';
import { StandardInput } from './standard-input';
import { unsupported } from './stop';
import type { RuntimeValue } from './values';

export class Process {
  readonly stdin: StandardInput;
  /** What `atexit` has been given, oldest first. */
  readonly exitHandlers: (() => Routine)[] = [];
  private readonly destructors: IRFunction[] = [];

  /** Without `stdin`, the input is fed to it as the run goes. */
  constructor(
    private readonly machine: Machine,
    stdin: string | undefined,
  ) {
    this.stdin = new StandardInput(stdin);
  }

  /** The global constructors, the function that the machine runs, and what `exit` would do. */
  *lifetime(args: readonly RuntimeValue[]): Routine {
    const { machine } = this;
    const listed = (name: string): IRFunction[] =>
      functionsListedIn(machine.module, name).filter((fn) => fn !== machine.fn);
    this.destructors.push(...listed('llvm.global_dtors'));
    for (const fn of listed('llvm.global_ctors')) yield { fn, args: [] };
    const result = yield { fn: machine.fn, args };
    const { frame } = machine;
    if (this.exitHandlers.length + this.destructors.length > 0) {
      for (const object of frame.objects) machine.memory.release(object);
    }
    yield* this.shutDown();
    machine.frame = frame;
    return result;
  }

  /** Last registered, first called. A handler may register another. */
  *shutDown(): Routine {
    const { exitHandlers, destructors } = this;
    for (let next = exitHandlers.pop(); next; next = exitHandlers.pop()) yield* next();
    for (let fn = destructors.pop(); fn; fn = destructors.pop()) yield { fn, args: [] };
  }
}

/** The functions of `@llvm.global_ctors` or `@llvm.global_dtors`, lowest priority first. */
function functionsListedIn(module: Module, name: string): IRFunction[] {
  const list = module.globals.find((global) => global.name === name);
  if (list?.kind !== 'variable' || list.initializer?.kind !== 'aggregate') return [];
  const entries = list.initializer.operands.flatMap((entry) => {
    const [priority, listed] = [memberOf(entry, 0), memberOf(entry, 1)];
    if (listed?.kind === 'zero') return [];
    const fn = listed?.kind === 'alias' ? listed.target : listed;
    if (fn?.kind !== 'function' || fn.isDeclaration || fn.args.length > 0) {
      return unsupported(`an entry of @${name} that is not a definition without parameters`);
    }
    return { fn, priority: priority?.kind === 'int' ? Number(priority.value) : 0 };
  });
  return entries.sort((a, b) => a.priority - b.priority).map(({ fn }) => fn);
}
