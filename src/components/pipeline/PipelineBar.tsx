import './pipeline.css';
import { Columns2, Flag, Plus, SquareTerminal } from 'lucide-react';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import { copyCommand } from '../../state/command';
import { useResults } from '../../state/results';
import { showComparison } from '../../state/view';
import { editCommand, followRunLine, updateWork, useWork } from '../../state/work';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';
import { Popup } from '../controls/Popup';
import { CommandError } from './CommandError';
import { CompletingField } from './CompletingField';
import { completeFlags, completePipeline } from './completions';

const PassPicker = lazy(() => import('./PassPicker'));

function compareWith(compare: string | undefined): void {
  updateWork({ compare });
  showComparison();
}

export function PipelineBar(): ReactNode {
  const pipeline = useWork(({ work }) => work.pipeline ?? '');
  const flags = useWork(({ work }) => work.flags ?? '');
  const compare = useWork(({ work }) => work.compare);
  const followsRunLine = useWork((state) => state.followsRunLine);
  const error = useResults((results) => results.commandError);
  const runLine = useResults((results) => results.runLine);
  const [wantsFlags, setWantsFlags] = useState(false);
  const showsFlags = wantsFlags || flags !== '';
  const differsFromRunLine = runLine && (runLine.pipeline !== pipeline || runLine.flags !== flags);
  const ignored = (followsRunLine && runLine?.ignored) || [];

  return (
    <section className="pipeline-bar" aria-label="Command">
      <div className="bar">
        <CompletingField
          prefix="opt -passes="
          name="Pipeline"
          placeholder="Name some passes, with commas between them"
          value={pipeline}
          isInvalid={error !== undefined}
          onChange={(text) => editCommand({ pipeline: text })}
          complete={completePipeline}
        />
        {!followsRunLine && differsFromRunLine && (
          <Button label="Use RUN line" onClick={followRunLine} />
        )}
        <Popup
          label="Pass picker"
          className="picker"
          trigger={<Button label="Add pass" icon={Plus} showLabel="wide" />}
        >
          <Suspense>
            <PassPicker />
          </Suspense>
        </Popup>
        <Button
          label="Flags"
          icon={Flag}
          showLabel="wide"
          aria-pressed={showsFlags}
          onClick={() => setWantsFlags(!showsFlags)}
        />
        <Button
          label="Compare"
          icon={Columns2}
          showLabel="wide"
          aria-pressed={compare !== undefined}
          onClick={() => compareWith(compare === undefined ? pipeline : undefined)}
        />
        <Button
          label="Copy command"
          icon={SquareTerminal}
          showLabel="wide"
          onClick={() => void copyCommand()}
        />
      </div>
      {showsFlags && (
        <div className="bar">
          <CompletingField
            prefix="flags"
            name="Flags of opt"
            placeholder="-hoist-common-insts"
            value={flags}
            onChange={(text) => {
              setWantsFlags(true);
              editCommand({ flags: text });
            }}
            complete={completeFlags}
          />
        </div>
      )}
      {compare !== undefined && (
        <div className="bar">
          <CompletingField
            prefix="compare with"
            name="Second pipeline"
            placeholder="Another pipeline for the same input"
            value={compare}
            onChange={compareWith}
            complete={completePipeline}
          />
        </div>
      )}
      <CommandError />
      {ignored.length > 0 && (
        <Banner tone="warning">
          irlab does not model <code>{ignored.join(' ')}</code> in the RUN line, so the result may
          differ from what <code>opt</code> gives.
        </Banner>
      )}
    </section>
  );
}
