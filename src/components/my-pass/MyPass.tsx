import './my-pass.css';
import { lazy, type ReactNode } from 'react';
import { IS_READ_ONLY } from '../../state/embedding';
import { namesIn, passLogs, passProblem, userPassNames } from '../../state/my-pass/report';
import { useResults } from '../../state/results';
import { SAMPLE_PASSES } from '../../state/sample-passes';
import { openSamplePass, useUserPass } from '../../state/my-pass/user-pass';
import { editCommand, updateWork, useWork } from '../../state/work';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';
import { LazyPart } from '../controls/LazyPart';
import { PassConsole } from './PassConsole';
import { RuleReviews } from './RuleReviews';

// TypeScript's compiler comes with it.
const PassEditor = lazy(() => import('./PassEditor'));

const [STARTER] = SAMPLE_PASSES;

function addToPipeline(name: string): void {
  const { pipeline } = useWork.getState().work;
  editCommand({ pipeline: pipeline?.trim() ? `${pipeline},${name}` : name });
}

function startOnThisInput(): void {
  updateWork({ pass: STARTER.pass });
  addToPipeline(STARTER.pipeline);
}

function Invitation(): ReactNode {
  return (
    <div className="empty-state">
      <p>
        Write a pass in TypeScript, with the same API as the built-in ones. It runs as you type, and
        gets diffs, reasons, checks and reductions like any other.
      </p>
      <Button label="Write a pass" variant="primary" onClick={() => openSamplePass(STARTER)} />
      <Button label="Write one for this input" variant="outlined" onClick={startOnThisInput} />
    </div>
  );
}

function NotInPipeline(): ReactNode {
  const names = userPassNames(useResults((results) => results.catalog));
  const isSettled = useResults(({ isRunning, isMachineIr }) => !isRunning && !isMachineIr);
  const hasError = useResults(({ commandError }) => commandError !== undefined);
  const used = namesIn(useWork(({ work }) => `${work.pipeline},${work.compare ?? ''}`));
  const [name] = names;
  if (!isSettled || IS_READ_ONLY || !name || names.some((own) => used.includes(own))) return null;
  // After a pass is renamed, its old name is what is wrong with the pipeline.
  const mend = hasError ? (
    <Button
      label="Run it alone"
      variant="outlined"
      onClick={() => editCommand({ pipeline: name })}
    />
  ) : (
    <Button label="Add it" variant="outlined" onClick={() => addToPipeline(name)} />
  );
  return (
    <Banner actions={mend}>
      <code>{name}</code> is not in the pipeline.
    </Banner>
  );
}

/** A pass of rules has no use for a console, until something goes wrong. */
function Reports(): ReactNode {
  const hasRules = useResults(({ catalog }) => Boolean(catalog?.rules.length));
  const hasOutput = useResults((results) => !!passProblem(results) || passLogs(results).length > 0);
  return (
    <>
      {hasRules && <RuleReviews />}
      {(!hasRules || hasOutput) && <PassConsole />}
    </>
  );
}

export default function MyPass(): ReactNode {
  const hasPass = useWork(({ work }) => work.pass !== undefined);
  const isWaiting = useUserPass((state) => state.isWaiting);
  if (!hasPass) return <Invitation />;
  return (
    <>
      <LazyPart name="The editor" placeholder={<div className="editor" />}>
        <PassEditor />
      </LazyPart>
      <NotInPipeline />
      {!isWaiting && <Reports />}
    </>
  );
}
