/**
 * The first runs of a pass are several times slower than later ones: its rules have to be read, and
 * the JavaScript engine has not yet compiled it. So the time while the user reads is put to that use.
 */
import { PipelineRun, startOf } from '../../pipeline/run';
import type { Groundwork } from '../../trace/groundwork';
import { isLarge } from '../../trace/trace';
import { pipelineOfCommand } from '../shared/command';

/** For the life of a worker, so that an open tab does not go on using the processor. */
const BUDGET_MS = 3000;
const MAX_ROUNDS = 4;

export class Warmer {
  private spentMs = 0;
  private rounds = 0;

  *exercise({ module, snapshots }: Groundwork): Generator<void> {
    // One invocation on a large function could keep the next job waiting.
    if (isLarge(snapshots)) return;
    const pipeline = pipelineOfCommand({ pipeline: 'default<O2>', flags: '' });
    while (this.rounds++ < MAX_ROUNDS && this.spentMs < BUDGET_MS) {
      let start = performance.now();
      for (const _ of PipelineRun.from(startOf(module), pipeline, {
        explain: true,
        verify: true,
      })) {
        this.spentMs += performance.now() - start;
        if (this.spentMs >= BUDGET_MS) return;
        yield;
        start = performance.now();
      }
    }
  }
}
