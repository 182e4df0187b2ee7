import './picker.css';
import './pipeline.css';
import { Flag, Plus } from 'lucide-react';
import { lazy, useState, type ReactNode } from 'react';
import { compareWith } from '../../state/view';
import { editCommand, useWork } from '../../state/work';
import { Button } from '../controls/Button';
import { LazyPart } from '../controls/LazyPart';
import { Popup } from '../controls/Popup';
import { BuildNotes, BuildSwitch } from './build-parts';
import { CommandError, useFaultyField } from './CommandError';
import { CompareAndCopy, IgnoredFlags, RunLineButton } from './command-parts';
import { CompletingField } from './CompletingField';
import { completeFlags, completePipeline } from './completions';
import { useMade } from '../../state/clang/made';

const PassPicker = lazy(() => import('./PassPicker'));
const ClangStatus = lazy(() => import('./ClangStatus'));
const EngineNote = lazy(() => import('./EngineNote'));
const PresetBar = lazy(() => import('./PresetBar'));

export function PipelineBar(): ReactNode {
  const pipeline = useWork(({ work }) => work.pipeline ?? '');
  const flags = useWork(({ work }) => work.flags ?? '');
  const compare = useWork(({ work }) => work.compare);
  const hasEngine = useWork(({ work }) => work.engine === 'clang');
  const usesClang = useMade(({ status }) => status !== 'idle');
  const faulty = useFaultyField();
  const [wantsFlags, setWantsFlags] = useState(false);
  const showsFlags = wantsFlags || flags !== '';

  return (
    <section className="pipeline-bar" aria-label="Command">
      <div className="bar">
        {pipeline.includes('\n') ? (
          <textarea
            className="field code pipeline-lines"
            aria-label="Pipeline"
            aria-invalid={faulty === 'pipeline'}
            spellCheck={false}
            value={pipeline}
            onChange={({ target }) => editCommand({ pipeline: target.value })}
          />
        ) : (
          <CompletingField
            prefix="opt -passes="
            name="Pipeline"
            placeholder="Name some passes, with commas between them"
            value={pipeline}
            isInvalid={faulty === 'pipeline'}
            onChange={(text) => editCommand({ pipeline: text })}
            complete={completePipeline}
          />
        )}
        <BuildSwitch />
        <RunLineButton />
        <Popup
          label="Pass picker"
          className="picker"
          trigger={<Button label="Add pass" icon={Plus} showLabel="wide" />}
        >
          <LazyPart name="The picker">
            <PassPicker />
          </LazyPart>
        </Popup>
        <Button
          label="Flags"
          icon={Flag}
          showLabel="wide"
          aria-pressed={showsFlags}
          onClick={() => setWantsFlags(!showsFlags)}
        />
        <CompareAndCopy rival={pipeline} />
      </div>
      {pipeline.includes('default<') && (
        <LazyPart name="The controls of the preset">
          <PresetBar />
        </LazyPart>
      )}
      {showsFlags && (
        <div className="bar">
          <CompletingField
            prefix="flags"
            name="Flags of opt"
            placeholder="-hoist-common-insts"
            value={flags}
            isInvalid={faulty === 'flags'}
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
            isInvalid={faulty === 'compare'}
            onChange={compareWith}
            complete={completePipeline}
          />
          <BuildSwitch isSecond />
        </div>
      )}
      {hasEngine && (
        <LazyPart name="The note on the engine">
          <EngineNote />
        </LazyPart>
      )}
      <BuildNotes />
      {usesClang && (
        <LazyPart name="The state of clang">
          <ClangStatus />
        </LazyPart>
      )}
      <CommandError />
      <IgnoredFlags tool="opt" />
    </section>
  );
}
