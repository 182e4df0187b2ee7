/** One path through a run, for the arrow keys: all of it, then each pass and its rewrites. */
import { engine } from './results';
import { currentRequest, showPlace } from './view';

let walking = Promise.resolve();

/** A key that is pressed before the last one has had its answer starts from where that leads. */
export function walkRun(distance: 1 | -1): void {
  const walk = async (): Promise<void> => {
    const next = await engine.ask((remote) => remote.walk(currentRequest(), distance));
    if (next) showPlace(next);
  };
  walking = walking.then(walk, walk);
}
