/** The page of reasons that a view has room for, and the path that stepping takes. */
import { isEventful } from '../protocol';
import type { Outline, Place, Reasons, RemarkView } from '../protocol';
import type { Trace } from '../trace';
import { entriesIn, findPlace, runsAt } from './place';

/** The whole pipeline, and then each row of the outline with its rewrites. */
export function stopsOf(trace: Trace, { isList, rows, function: subject }: Outline): Place[] {
  const stops: Place[] = [{}];
  for (const row of isList ? rows.filter(isEventful) : rows) {
    const place = { step: row.step, invocation: row.invocation };
    stops.push(place);
    const runs = runsAt(trace, findPlace(trace, place), subject);
    for (const { view } of entriesIn(runs, subject)) {
      if (view.rewrite)
        stops.push({ step: view.step, invocation: view.invocation, rewrite: view.rewrite });
    }
  }
  return stops;
}

/** The stop that a place is, or -1. */
export function stopAt(stops: readonly Place[], { step, invocation, rewrite }: Place): number {
  const isHere = (stop: Place): boolean => stop.step === step && stop.rewrite === rewrite;
  const exact = stops.findIndex((stop) => isHere(stop) && stop.invocation === invocation);
  return exact >= 0 ? exact : stops.findIndex(isHere);
}

export function reasonsOf(
  all: readonly RemarkView[],
  place: Place,
  count: number,
  stops: () => readonly Place[],
): Reasons {
  const isRewrite = ({ kind }: RemarkView): boolean => kind === 'rewrite';
  const rewrites = all.filter(isRewrite);
  const position = place.rewrite
    ? rewrites.findIndex(({ rewrite }) => rewrite === place.rewrite)
    : -1;
  const current = position < 0 ? undefined : rewrites[position];
  const path = current ? stops().filter(({ rewrite }) => rewrite) : [];
  const here = stopAt(path, place);
  const beside = (distance: number): Place | undefined => {
    const remark: RemarkView | undefined = rewrites[position + distance];
    if (here >= 0) return path[here + distance];
    return remark && { step: remark.step, invocation: remark.invocation, rewrite: remark.rewrite };
  };

  const start = current ? Math.max(0, all.indexOf(current) - count + 1) : 0;
  let number = all.slice(0, start).filter(isRewrite).length;
  return {
    rewriteCount: rewrites.length,
    missCount: all.filter(({ kind }) => kind === 'missed').length,
    listed: all.slice(start, start + count).map((remark) => {
      return isRewrite(remark) ? { ...remark, number: ++number } : remark;
    }),
    hasMore: start + count < all.length,
    current: current && { ...current, number: position + 1 },
    previous: beside(-1),
    next: beside(1),
  };
}
