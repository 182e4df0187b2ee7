/** Checks the changes that the engine has recorded. Passes run here only to find a wrong rewrite. */
import { type Checker } from '../../check/pairs';
import { blameRewrite } from '../../check/steps';
import { present } from '../../core/support/invariant';
import { definitionsByName } from '../../core/syntax/value-labels';
import type { Replayer } from '../../pipeline/replay';
import { ToolError } from '../../tools/tool';
import { ChangeReceiver } from '../../trace/handover/changes';
import type { ChangeSource, CheckEvent } from './protocol';

export async function* checkHandedChanges(
  replayer: Replayer,
  changeAfter: ChangeSource,
  check: Checker,
): AsyncGenerator<CheckEvent> {
  const { steps, knowledge } = replayer.pipeline;
  const receiver = new ChangeReceiver();
  for (let invocation = 0; ;) {
    const { change, error } = await changeAfter(invocation);
    if (error !== undefined) throw new ToolError(error);
    if (!change) return;
    invocation = change.invocation;
    const modules = receiver.apply(change, steps[change.step - 1].pass.unit === 'scc');
    const [sources, targets] = modules.map((module) =>
      definitionsByName(Object.assign(module, knowledge)),
    );
    const step = { number: change.step, text: change.pass, invocation };
    for (const [name, newName] of change.functions) {
      const [source, target] = [sources.get(name), targets.get(newName)].map((fn) =>
        present(fn, name),
      );
      const verdict = await check({ source, target });
      const isWrong = verdict.kind === 'counterexample';
      const blame = isWrong ? blameRewrite(replayer, change, source, verdict.example) : undefined;
      yield { kind: 'finding', finding: { name, verdict, step, blame } };
    }
    yield { kind: 'progress', share: change.share };
  }
}
