/** `loop(...)`: takes each loop of a function through some passes, inner loops before outer. */
import { innerLoopsFirst, keepLoops, loopsOf, type Loop } from '../core/analysis/loops';
import type { IRFunction } from '../core/ir/function';
import { lcssa } from '../passes/loop/lcssa';
import { loopSimplify } from '../passes/loop/loop-simplify';
import type { LoopContext } from '../passes/pass';
import type { Invocation } from './invocation';
import type { Invoker } from './invoker';
import { stepsIn, type Adaptor, type Step } from './tree';

export function* runOnLoops(
  invoker: Invoker,
  adaptor: Adaptor,
  fn: IRFunction,
): Generator<Invocation> {
  const steps = stepsIn(adaptor.children);
  const isAlone = steps.length === 1 && !steps[0].pass.userCode;
  const hasLoops = (): boolean => loopsOf(fn).roots.length > 0;
  function* prepare(step: Step): Generator<Invocation> {
    const unit = { kind: 'function', fn } as const;
    const continues = isAlone ? hasLoops : undefined;
    yield invoker.invoke({ step, pass: loopSimplify, unit, continues });
    yield invoker.invoke({ step, pass: lcssa, unit, continues });
  }
  yield* prepare(steps[0]);

  let forest = loopsOf(fn);
  /** The next to be visited is the last. */
  let waiting = forest.innermostFirst().reverse();
  const exists = (loop: Loop): boolean => forest.loopOf(loop.header) === loop;
  const visitNext = (loops: readonly Loop[]): void => {
    const added = new Set(loops);
    waiting = [...waiting.filter((loop) => !added.has(loop)), ...loops.toReversed()];
  };
  const continues = isAlone ? (): boolean => waiting.findLast(exists) !== undefined : undefined;

  for (let loop = waiting.pop(); loop; loop = waiting.pop()) {
    for (const step of steps) {
      if (!loop || !exists(loop)) break;
      const current: Loop = loop;
      if (step.pass.unit === 'loop' && step.pass.wants?.(loop, step.options) === false) continue;
      let isInterrupted = false;
      const extras: Pick<LoopContext, 'forest' | 'hasMemorySSA' | 'visitNext' | 'revisit'> = {
        forest,
        hasMemorySSA: adaptor.head === 'loop-mssa',
        visitNext: (loops) => visitNext(innerLoopsFirst(loops)),
        revisit() {
          isInterrupted = true;
          visitNext([current]);
        },
      };
      const unit = { kind: 'loop', fn, loop: current } as const;
      const invocation = invoker.invoke({ step, pass: step.pass, unit, extras, continues });
      if (!step.pass.userCode) keepLoops(fn, forest);
      yield invocation;
      if (isInterrupted) break;
      if (!step.pass.userCode || !invocation.hasRewritten) continue;

      // A user's pass need not keep the loops up to date or in shape: they are found again.
      yield* prepare(step);
      forest = loopsOf(fn);
      const foundAgain = ({ header }: Loop): Loop[] => {
        const found = forest.loopOf(header);
        return found?.header === header ? [found] : [];
      };
      waiting = waiting.flatMap(foundAgain);
      loop = foundAgain(current).at(0);
    }
  }
}
