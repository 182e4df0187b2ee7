import type { ReactNode } from 'react';
import { chooseEngine, levelOf, useMade } from '../../state/clang/made';
import { editCommand, useWork } from '../../state/work';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';

/** Says plainly that a result is LLVM's, or why there is none. */
export default function EngineNote(): ReactNode {
  const isComparing = useWork(({ work }) => work.compare !== undefined);
  const level = useWork(({ work }) => levelOf(work.compare ?? work.pipeline));
  const failure = useMade(({ optimization }) => optimization?.failure);
  const back = (
    <Button label="Use irlab’s passes" variant="outlined" onClick={() => chooseEngine(undefined)} />
  );
  if (!level) {
    const usual = !isComparing && (
      <Button
        label="Run -O2"
        variant="outlined"
        onClick={() => editCommand({ pipeline: 'default<O2>' })}
      />
    );
    return (
      <Banner
        tone="error"
        actions={
          <>
            {usual}
            {back}
          </>
        }
      >
        The LLVM in this tab is clang’s, which runs only a whole level, such as{' '}
        <code>default&lt;O2&gt;</code>.
      </Banner>
    );
  }
  const [headline, ...details] = failure?.split('\n') ?? [];
  if (headline)
    return (
      <Banner tone="error" details={details} actions={back}>
        {headline}
      </Banner>
    );
  return (
    <Banner>
      {isComparing ? 'The second result' : 'This result'} is LLVM 22’s own. This build has target
      costs only for WebAssembly, so it may unroll and vectorize otherwise than yours.
    </Banner>
  );
}
