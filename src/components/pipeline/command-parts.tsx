/** What the bars for `opt` and for `llc` have in common. */
import { Columns2, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { startComparing } from '../../state/builds/choosing';
import { copyCommand } from '../../state/command';
import { useResults } from '../../state/results';
import { isInForce } from '../../state/run-line';
import { compareWith } from '../../state/view';
import { followRunLine, useWork } from '../../state/work';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';

/** Shown once the user's command has parted from the one in the text. */
export function RunLineButton(): ReactNode {
  const runLine = useResults((results) => results.runLine);
  const hasParted = useWork((state) => runLine !== undefined && !isInForce(runLine, state));
  return hasParted && <Button label="Use RUN line" onClick={followRunLine} />;
}

/** `rival` is what a new comparison starts with. */
export function CompareAndCopy({ rival }: { readonly rival: string }): ReactNode {
  const isComparing = useWork(({ work }) => work.compare !== undefined);
  return (
    <>
      <Button
        label="Compare"
        icon={Columns2}
        showLabel="wide"
        aria-pressed={isComparing}
        onClick={() => (isComparing ? compareWith(undefined) : startComparing(rival))}
      />
      <Button
        label="Copy command"
        icon={SquareTerminal}
        showLabel="wide"
        onClick={() => void copyCommand()}
      />
    </>
  );
}

export function IgnoredFlags({ tool }: { readonly tool: string }): ReactNode {
  const runLine = useResults((results) => results.runLine);
  const isOfRunLine = useWork((state) => runLine !== undefined && isInForce(runLine, state));
  const ignored = useWork(({ work }) => (isOfRunLine ? runLine?.ignored : work.ignoredFlags));
  if (!ignored?.length) return null;
  if (ignored.some((flag) => /^--?load-pass-plugin/.test(flag))) {
    return (
      <Banner tone="warning">
        The app cannot load a plugin, so <code>{ignored.join(' ')}</code> is left out. Put the pass
        in My pass.
      </Banner>
    );
  }
  return (
    <Banner tone="warning">
      irlab does not model <code>{ignored.join(' ')}</code> in the{' '}
      {isOfRunLine ? 'RUN line' : 'command that came with the text'}, so the result may differ from
      what <code>{tool}</code> gives.
    </Banner>
  );
}
