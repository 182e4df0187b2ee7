/** Does at compile time what the program would do before `main`, and drops idle work after it. */
import { directCallsOf } from '../../../core/analysis/global-uses';
import { calledLibraryFunction } from '../../../core/facts/library';
import { basePointer } from '../../../core/ir/base-pointer';
import { nullValue } from '../../../core/ir/constants';
import { is } from '../../../core/ir/instruction';
import type { Module } from '../../../core/ir/module';
import { replaceAndErase } from '../../../core/transform/dead-code';
import type { PassContext } from '../../pass';
import { why } from '../../reason';
import { constructorsOf, removeConstructors, returnsAtOnce } from '../shared/constructors';
import type { Constructor } from '../shared/constructors';
import { Evaluator } from './evaluator';

export function runConstructors(module: Module, cx: PassContext<unknown>): void {
  const evaluator = new Evaluator(module);
  const done: Constructor[] = [];
  // Constructors of one priority may run in any order, but none before one of a lower priority.
  let lastPriority: bigint | undefined;
  for (const constructor of constructorsOf(module)) {
    const { fn, priority } = constructor;
    if (lastPriority !== undefined && priority !== lastPriority) break;
    const obstacle = evaluator.run(fn);
    if (obstacle) {
      cx.missed(why`The constructor ${fn} is left to run at start-up: ${obstacle}`);
      lastPriority = priority;
    } else done.push(constructor);
  }
  if (done.length === 0) return;
  const { written } = evaluator.memory;
  const outcome =
    written.length > 0
      ? why`the results are now the initializers of ${written}`
      : why`nothing is written`;
  cx.rewrite(why`Ran ${done.map(({ fn }) => fn)} at compile time: ${outcome}`, () => {
    evaluator.memory.commit();
    removeConstructors(module, done);
  });
}

export function dropEmptyDestructors(module: Module, cx: PassContext<unknown>): void {
  for (const name of ['__cxa_atexit', 'atexit']) {
    const register = module.symbols.get(name);
    for (const call of register?.kind === 'function' ? directCallsOf(register) : []) {
      if (!is(call, 'call') || calledLibraryFunction(call) !== name) continue;
      const destructor = basePointer(call.operand(0));
      if (destructor.kind !== 'function' || !returnsAtOnce(destructor)) continue;
      cx.rewrite(why`Removed ${call}: at exit, ${destructor} would do nothing`, () =>
        replaceAndErase(call, nullValue(call.type)),
      );
    }
  }
}
