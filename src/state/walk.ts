/** One path through a run, for the arrow keys: all of it, then each pass and its rewrites. */
import type { ViewRequest } from '../workers/engine/protocol';
import { engine, useResults } from './results';
import { showStep, useView } from './view';
import { useWork } from './work';

type Stop = Pick<ViewRequest, 'step' | 'rewrite'>;

async function stops(): Promise<Stop[]> {
  const shown = useWork.getState().work.function ?? useView.getState().view?.function;
  const whole = await engine.ask((remote) => {
    return remote.view({ function: shown, hidden: [], unfolded: [] }, { reasonCount: Infinity });
  });
  const rewrites = whole?.reasons.listed.filter(({ kind }) => kind === 'rewrite') ?? [];
  const passes = useResults.getState().steps.flatMap((_, index): Stop[] => {
    const own = rewrites.filter(({ step }) => step === index + 1);
    return [{ step: index + 1 }, ...own];
  });
  return [{}, ...passes];
}

export async function walkRun(distance: 1 | -1): Promise<void> {
  const all = await stops();
  const { work } = useWork.getState();
  const here = all.findIndex(({ step, rewrite }) => step === work.step && rewrite === work.rewrite);
  const next: Stop | undefined = all[Math.max(here, 0) + distance];
  if (next) showStep(next.step, next.rewrite);
}
