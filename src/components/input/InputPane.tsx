import './input.css';
import { lazy, Suspense, type ReactNode } from 'react';
import { goToSource } from '../../state/cursor';
import { firstError, useResults } from '../../state/results';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';
import { LogBar, RepairBar } from './RepairBar';

// Monaco is most of the download, and the first diff does not wait for it.
const Editor = lazy(() => import('./Editor'));

function FirstProblem(): ReactNode {
  const problem = useResults((results) => firstError(results) ?? results.diagnostics[0]);
  const others = useResults((results) => results.diagnostics.length - 1);
  if (!problem) return null;
  const goThere = (
    <Button label={`Line ${problem.line}`} variant="outlined" onClick={() => goToSource(problem)} />
  );
  return (
    <Banner tone={problem.severity} actions={goThere}>
      {problem.message}
      {others > 0 && <span className="muted"> (and {others} more)</span>}
    </Banner>
  );
}

export function InputPane(): ReactNode {
  return (
    <section className="pane" aria-label="Input">
      <div className="bar tab-bar input-title">
        <h2>Input</h2>
      </div>
      <Suspense fallback={<div className="editor" />}>
        <Editor />
      </Suspense>
      <RepairBar />
      <LogBar />
      <FirstProblem />
    </section>
  );
}
