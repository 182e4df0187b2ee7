/** Checks a request, a function at a time, and lets a newer one in between. */
import { checkRefinement } from '../../check';
import { findingsOf, tasksBetween, tasksWithin, type Checker } from '../../check/pairs';
import { reviewRule, type RuleReview } from '../../check/rules/review';
import { checkChanges } from '../../check/steps';
import { QUICK, testRefinement } from '../../check/testing';
import type { Module } from '../../core/ir/module';
import { firstErrorIn, SourceText } from '../../core/support/diagnostic';
import { ValueLabels } from '../../core/syntax/value-labels';
import { Replayer } from '../../pipeline/replay';
import { ToolError } from '../../tools/tool';
import { loadInput } from '../shared/input';
import { checkHandedChanges } from './handed-changes';
import type { ChangeSource, CheckApi, CheckEvent, CheckRequest, Solver, Verdict } from './protocol';
import { breathe } from '../shared/breathe';
import { pipelineOfCommand } from '../shared/command';
import { openLog } from '../shared/stages';

function load(text: string, what: string): Module {
  const { module, diagnostics } = loadInput(new SourceText(text));
  if (module) return module;
  const { line, message } = firstErrorIn(diagnostics) ?? diagnostics[0];
  throw new ToolError(`${what} is not valid LLVM IR. Line ${line}: ${message}`);
}

async function* eventsOf(
  { source, subject }: CheckRequest,
  changeAfter: ChangeSource,
  check: Checker,
): AsyncGenerator<CheckEvent> {
  const log = subject.kind === 'steps' && openLog(source);
  if (log) return yield* checkChanges(log.changes(), check);
  const module = load(source, 'The input');
  if (subject.kind === 'steps') {
    const replayer = new Replayer(module, pipelineOfCommand(subject));
    return yield* checkHandedChanges(replayer, changeAfter, check);
  }
  const tasks =
    subject.kind === 'pairs'
      ? tasksWithin(module)
      : tasksBetween(module, load(subject.after, 'The second module'));
  let done = 0;
  for await (const finding of findingsOf(tasks, check)) {
    yield { kind: 'finding', finding };
    yield { kind: 'progress', share: ++done / tasks.length };
  }
}

export class CheckEngine implements CheckApi {
  private currentJob = 0;
  /** The verdicts of the latest job, in the order of its pairs. */
  private verdicts: Verdict[] = [];

  reviewRule(text: string, solve: Solver): Promise<RuleReview> {
    return reviewRule(text, solve).catch((error: unknown) => {
      return { kind: 'unknown', sentence: `The proof broke down: ${String(error)}` };
    });
  }

  async check(
    request: CheckRequest,
    emit: (event: CheckEvent) => void,
    changeAfter: ChangeSource,
    solve?: Solver,
  ): Promise<void> {
    const job = ++this.currentJob;
    const verdicts = (this.verdicts = request.isRetry ? [...this.verdicts] : []);
    let count = 0;
    const check: Checker = async (pair) => {
      if (!solve) return testRefinement(pair, QUICK);
      const index = count++;
      const earlier = verdicts.at(index);
      if (earlier?.kind === 'proved' || earlier?.kind === 'counterexample') return earlier;
      emit({ kind: 'checking', name: new ValueLabels(pair.source.module).of(pair.source) });
      return (verdicts[index] = await checkRefinement(pair, solve, request.limits));
    };
    try {
      await breathe();
      if (job !== this.currentJob) return;
      for await (const event of eventsOf(request, changeAfter, check)) {
        emit(event);
        await breathe();
        if (job !== this.currentJob) return;
      }
      emit({ kind: 'done' });
    } catch (error) {
      const isOurFault = !(error instanceof ToolError);
      const message = error instanceof Error ? error.message : String(error);
      emit({ kind: 'done', error: isOurFault ? `The check broke down: ${message}` : message });
    }
  }
}
