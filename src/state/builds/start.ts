/** The code that drives a build is loaded only on a page whose server has one. */
import { findBuilds, useBuilds } from './served';

export function startBuilds(): void {
  const stop = useBuilds.subscribe(({ served }) => {
    if (served.length === 0) return;
    stop();
    void import('./running').then(({ startFollowing }) => startFollowing());
  });
  // A server that is started anew prints a new token.
  addEventListener('hashchange', () => void findBuilds());
  void findBuilds();
}
