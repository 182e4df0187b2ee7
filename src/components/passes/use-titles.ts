import { useResults } from '../../state/results';
import type { ViewRequest } from '../../workers/engine/protocol';

/** What to call the two sides of a view. */
export function useTitles({ step, rewrite, compare }: Partial<ViewRequest>): string[] {
  const steps = useResults((results) => results.steps);
  const ran = useResults((results) => results.ran);
  const isMachineIr = useResults((results) => results.isMachineIr);
  if (compare && ran?.compareWith !== undefined) {
    const { pipeline, flags, compareWith } = ran;
    if (isMachineIr) return [flags, compareWith].map((own) => `After ${pipeline} ${own}`.trim());
    return [pipeline, compareWith].map((own) => (own ? `After ${own}` : 'Input'));
  }
  if (!step) return ['Input', 'Output'];
  const name = steps[step - 1]?.name ?? '';
  const subject = rewrite ? `this rewrite of ${name}` : name;
  return [`Before ${subject}`, `After ${subject}`];
}
