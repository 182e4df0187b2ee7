import { useResults } from '../../state/results';
import { useWork } from '../../state/work';
import type { ViewRequest } from '../../workers/engine/protocol';

/** What to call the two sides of a view. */
export function useTitles({ step, rewrite, compare }: Partial<ViewRequest>): string[] {
  const steps = useResults((results) => results.steps);
  const first = useWork(({ work }) => work.pipeline);
  const second = useWork(({ work }) => work.compare);
  if (compare) return [first, second].map((pipeline) => (pipeline ? `After ${pipeline}` : 'Input'));
  if (!step) return ['Input', 'Output'];
  const name = steps[step - 1]?.name ?? '';
  const subject = rewrite ? `this rewrite of ${name}` : name;
  return [`Before ${subject}`, `After ${subject}`];
}
