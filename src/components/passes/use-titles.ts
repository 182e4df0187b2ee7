import { asBuild, usesBuild, type Engine } from '../../link/engines';
import { servedAs } from '../../state/builds/served';
import { useResults } from '../../state/results';
import { useWork } from '../../state/work';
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
  const work = useWork((state) => state.work);
  if (compare && usesBuild(work)) {
    const labelOf = (engine: Engine | undefined): string => {
      const build = asBuild(engine);
      return (build && servedAs(build)?.label) ?? 'irlab';
    };
    const isSame = work.engine === work.firstEngine && !isMachineIr;
    if (isSame) return [work.pipeline, work.compare].map((own) => `After ${own}`);
    return [work.firstEngine, work.engine].map((engine) => `From ${labelOf(engine)}`);
  }
  if (compare && ran?.compareWith !== undefined) {
    const { pipeline, flags, compareWith } = ran;
    if (isMachineIr) return [flags, compareWith].map((own) => `After ${pipeline} ${own}`.trim());
    return [pipeline, compareWith].map((own) => (own ? `After ${own}` : 'Input'));
  }
  if (title === undefined) return isLog ? ['First dump', 'Last dump'] : ['Input', 'Output'];
  const subject = rewrite ? `this rewrite of ${title}` : title;
  return [`Before ${subject}`, `After ${subject}`];
}
