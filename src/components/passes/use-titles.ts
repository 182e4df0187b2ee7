import { useResults } from '../../state/results';
import type { ViewRequest } from '../../workers/engine/protocol';

/** What two versions of the code are on either side of. */
export interface Titled extends Pick<ViewRequest, 'rewrite' | 'compare'> {
  /** Of the step or the change. Absent for the whole pipeline. */
  readonly title?: string;
}

/** What to call the two sides of a view. */
export function useTitles({ title, rewrite, compare }: Titled): string[] {
  const ran = useResults((results) => results.ran);
  const isMachineIr = useResults((results) => results.isMachineIr);
  const isLog = useResults((results) => results.isLog);
  if (compare && ran?.compareWith !== undefined) {
    const { pipeline, flags, compareWith } = ran;
    if (isMachineIr) return [flags, compareWith].map((own) => `After ${pipeline} ${own}`.trim());
    return [pipeline, compareWith].map((own) => (own ? `After ${own}` : 'Input'));
  }
  if (title === undefined) return isLog ? ['First dump', 'Last dump'] : ['Input', 'Output'];
  const subject = rewrite ? `this rewrite of ${title}` : title;
  return [`Before ${subject}`, `After ${subject}`];
}
