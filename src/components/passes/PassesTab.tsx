import './passes.css';
import type { ReactNode } from 'react';
import { isStale, useResults } from '../../state/results';
import { openSample, SAMPLES } from '../../state/samples';
import { useUserPass } from '../../state/my-pass/user-pass';
import { useView } from '../../state/view';
import { isBlank, useWork } from '../../state/work';
import { EmptyState } from '../controls/EmptyState';
import { Diff } from './Diff';
import { History } from './History';
import { Messages } from './Messages';
import { OutputActions } from './OutputActions';
import { Reasons } from './Reasons';
import { Steps } from './Steps';

export function PassesTab(): ReactNode {
  const { view, request, history } = useView();
  const stale = useResults(isStale);
  const isEmpty = useWork(({ work }) => isBlank(work.source));
  const isWaiting = useUserPass((state) => state.isWaiting);
  const isRunning = useResults((results) => results.isRunning);

  if (isEmpty && !isRunning) {
    return (
      <EmptyState action={['Open a sample', () => openSample(SAMPLES[0])]}>
        Paste LLVM IR into the editor, or drop a file anywhere, and see what the passes do to it.
      </EmptyState>
    );
  }
  return (
    <>
      <div className="bar">
        <Steps />
        <OutputActions />
      </div>
      <Messages />
      {view && request ? (
        <div className={`pane ${stale ? 'stale' : ''}`}>
          <Diff view={view} request={request} />
          {history ? <History history={history} /> : <Reasons view={view} request={request} />}
        </div>
      ) : (
        stale && (
          <EmptyState>
            The passes will run as soon as {isWaiting ? 'you agree' : 'the error is mended'}.
          </EmptyState>
        )
      )}
    </>
  );
}
