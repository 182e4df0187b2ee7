/**
 * Runs a pipeline on one function of a large module, so that its diff need not wait for thousands
 * of others. It is a first look only: the numbers of metadata nodes depend on the other functions,
 * and so do the few facts that one pass leaves on a callee for a later one.
 */
import { cloneModule } from '../../core/ir/clone';
import type { IRFunction } from '../../core/ir/function';
import type { Module } from '../../core/ir/module';
import { nameText } from '../../core/syntax/names';
import type { Listing } from '../../diff/listing';
import { listFunction } from '../../diff/module-listing';
import type { Pipeline } from '../../pipeline/tree';
import { runStep } from './run-step';
import type { FirstLook } from './trace';

/** With no function chosen, how many to try in search of one that changes. */
const MAX_TRIED = 20;

export function canGoAhead(pipeline: Pipeline): boolean {
  return (
    pipeline.steps.length > 0 &&
    pipeline.steps.every(({ pass }) => pass.unit !== 'module' && !pass.userCode)
  );
}

/** Only these functions have bodies in the copy, and those they name, which a pass may look at. */
function copyAround(module: Module, functions: readonly IRFunction[]): Module {
  const named = functions.flatMap((fn) => fn.instructions.flatMap(({ operands }) => operands));
  const needed = new Set([...functions, ...named]);
  return cloneModule(module, {
    bodies: new Set(module.definitions.filter((fn) => !needed.has(fn))),
  });
}

/** Runs the steps, of which those from `firstShown` on, counted from 0, make the difference. */
export function firstLookAt(
  { module: original, input }: { readonly module: Module; readonly input: Listing },
  name: string | undefined,
  steps: readonly Pipeline[],
  firstShown: number,
): FirstLook | undefined {
  const { definitions } = original;
  const chosen = definitions.find((fn) => `@${nameText(fn.name)}` === name);
  const candidates = chosen ? [chosen] : definitions.slice(0, MAX_TRIED);
  const module = copyAround(original, candidates);
  const lookAt = (fn: IRFunction): FirstLook | undefined => {
    const start = input.find(({ functionId }) => functionId === fn.id);
    if (!start) return undefined;
    let before = start;
    const remarks = [];
    for (const [index, step] of steps.entries()) {
      if (index === firstShown && index > 0) before = listFunction(fn, start);
      const result = runStep(module, step, { explain: true, verify: true, only: fn });
      if (result.failure) return undefined;
      remarks.push(index < firstShown ? [] : result.remarks);
    }
    const isChanged = remarks.flat().some(({ kind }) => kind === 'rewrite');
    return isChanged || chosen ? { before, after: listFunction(fn, start), remarks } : undefined;
  };
  for (const fn of module.definitions.filter(({ id }) => candidates.some((own) => own.id === id))) {
    const look = lookAt(fn);
    if (look) return look;
  }
  return undefined;
}
