import { Bug, ListOrdered } from 'lucide-react';
import type { ReactNode } from 'react';
import { subjectKindOf } from '../../state/check';
import { useResults } from '../../state/results';
import { debugCounterexample } from '../../state/run';
import { showPlace } from '../../state/view';
import { updateWork, useWork } from '../../state/work';
import {
  exampleIn,
  type Counterexample,
  type Fact,
  type Finding,
  type Side,
} from '../../workers/check/protocol';
import { Button } from '../controls/Button';
import { Demangled } from '../controls/Demangled';
import { MemoryPicture } from './MemoryPicture';
import { VerdictIcon } from './VerdictIcon';

function Facts({
  title,
  facts,
}: {
  readonly title: string;
  readonly facts: readonly Fact[];
}): ReactNode {
  if (facts.length === 0) return null;
  return (
    <div>
      <h4>{title}</h4>
      <pre>{facts.map(({ name, text }) => `${name} = ${text}`).join('\n')}</pre>
    </div>
  );
}

function SideView({ title, side }: { readonly title: string; readonly side: Side }): ReactNode {
  return (
    <div>
      <h4>{title}</h4>
      <pre>{side.story.join('\n')}</pre>
    </div>
  );
}

export function Example({ example }: { readonly example: Counterexample }): ReactNode {
  return (
    <>
      <div className="check-columns">
        <Facts title="Arguments" facts={example.args} />
        <Facts title="Memory at the start" facts={example.memory} />
      </div>
      <div className="check-columns">
        <SideView title="Source" side={example.source} />
        <SideView title="Target" side={example.target} />
      </div>
      <MemoryPicture objects={example.objects} />
    </>
  );
}

function openInDebugger({ step }: Finding, { source, target }: Counterexample): void {
  const { work } = useWork.getState();
  const focus =
    step && source.module === undefined
      ? { step: step.number, invocation: step.invocation }
      : undefined;
  debugCounterexample([
    {
      label: 'Source',
      function: source.name,
      scenario: source.scenario,
      at: focus && { side: 'before', focus },
      source: source.module,
    },
    {
      label: 'Target',
      function: target.name,
      scenario: target.scenario,
      at: focus && { side: 'after', focus },
      source: target.module ?? (subjectKindOf(work) === 'module' ? work.after : undefined),
    },
  ]);
}

export function FindingCard({ finding }: { readonly finding: Finding }): ReactNode {
  const { name, verdict, step, blame } = finding;
  const example = exampleIn(verdict);
  const isLog = useResults((results) => results.isLog);
  const show = (rewrite?: number): void => {
    updateWork({ tab: 'passes', function: name });
    showPlace({ step: step?.number, invocation: step?.invocation, rewrite });
  };
  return (
    <li className={`finding ${verdict.kind}`}>
      <h3>
        <VerdictIcon kind={verdict.kind} />
        <span className={`verdict-${verdict.kind}`}>{verdict.kind}</span>{' '}
        <code>
          <Demangled>{name}</Demangled>
        </code>{' '}
        {step && (
          <button
            type="button"
            className="value-link muted"
            title="Show it in the Passes tab"
            onClick={() => show()}
          >
            {isLog ? step.text : `step ${step.number}, ${step.text}`}
          </button>
        )}
      </h3>
      <p className="finding-detail">{verdict.detail}.</p>
      {blame && (
        <div className="finding-blame">
          <p>
            It goes wrong at rewrite {blame.number} of {blame.total}: {blame.sentence}
          </p>
          <Button
            label="Show the rewrite"
            icon={ListOrdered}
            variant="outlined"
            onClick={() => show(blame.number)}
          />
        </div>
      )}
      {example && (
        <>
          <Example example={example} />
          <div>
            <Button
              label="Open in the debugger"
              icon={Bug}
              variant="outlined"
              onClick={() => openInDebugger(finding, example)}
            />
          </div>
        </>
      )}
    </li>
  );
}
