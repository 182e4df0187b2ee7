import './passes.css';
import type { ReactNode } from 'react';
import { isStale, useResults } from '../../state/results';
import { openSample, SAMPLES } from '../../state/samples';
import { useUserPass } from '../../state/my-pass/user-pass';
import { useView } from '../../state/view';
import { isBlank, useWork } from '../../state/work';
import { EmptyState } from '../controls/EmptyState';
import { hasOneColumn, useSizeTest } from '../controls/use-size';
import { Diff } from './Diff';
import { History } from './History';
import { Messages } from './Messages';
import { OutputActions } from './OutputActions';
import { Reasons } from './Reasons';
import { StepList } from './StepList';
import { Steps } from './Steps';
import { useAwaitsRival, useTracedWork } from '../../state/clang/made';

const isWide = ({ width }: DOMRectReadOnly): boolean => width >= 640;

export function PassesTab(): ReactNode {
  const { view, request, outline, history } = useView();
  const [pane, hasRoomForList] = useSizeTest(isWide);
  const [body, isCramped] = useSizeTest(hasOneColumn);
  const stale = useResults(isStale);
  const isEmpty = useWork(({ work }) => isBlank(work.source));
  const isTraceEmpty = useTracedWork().source === '';
  const awaitsRival = useAwaitsRival() && request?.compare === true;
  const hasNoIr = isTraceEmpty || awaitsRival;
  const isWaiting = useUserPass((state) => state.isWaiting);
  const isRunning = useResults((results) => results.isRunning);

  if (isEmpty && !isRunning) {
    return (
      <EmptyState action={['Open a sample', () => openSample(SAMPLES[0])]}>
        Paste LLVM IR into the editor, or drop a file anywhere, and see what the passes do to it.
      </EmptyState>
    );
  }
  if (hasNoIr && !isEmpty && !stale) return null;
  const list = hasRoomForList && !hasNoIr && outline?.isList ? outline : undefined;
  return (
    <div ref={pane} className="with-steps">
      {list && <StepList outline={list} />}
      <div ref={body} className="pane">
        <div className="bar">
          <Steps hasList={list !== undefined} />
          <OutputActions />
        </div>
        <Messages />
        {view && request && (isEmpty || !hasNoIr) ? (
          <div className={`pane ${stale ? 'stale' : ''}`}>
            <Diff view={view} request={request} isCramped={isCramped} />
            {history ? <History history={history} /> : <Reasons view={view} />}
          </div>
        ) : (
          stale && (
            <EmptyState>
              The passes will run as soon as {isWaiting ? 'you agree' : 'the error is mended'}.
            </EmptyState>
          )
        )}
      </div>
    </div>
  );
}
