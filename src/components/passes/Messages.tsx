/** What there is to say about a result besides its diff: failures, and why nothing changed. */
import type { ReactNode } from 'react';
import { engine, isStale, runNow, useResults } from '../../state/results';
import { goToPassLine } from '../../state/my-pass/user-pass';
import { showFunction, useView } from '../../state/view';
import { reviseSource, useWork } from '../../state/work';
import { WHOLE_MODULE } from '../../workers/engine/protocol';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';

export function Failures(): ReactNode {
  const crash = useResults((results) => results.crash);
  const failure = useResults(
    ({ steps }) => steps.find(({ summary }) => summary?.failure)?.summary?.failure,
  );
  const isOutdated = useResults(isStale);
  const viewError = useView((state) => state.error);
  const again = <Button label="Run again" variant="outlined" onClick={runNow} />;
  const [headline, ...details] = (crash ?? viewError)?.split('\n') ?? [];
  if (headline !== undefined) {
    return (
      <Banner tone="error" details={details} actions={again}>
        <strong>{headline}</strong> Your text is safe.
      </Banner>
    );
  }
  if (!failure || (failure.isInUserCode && isOutdated)) return null;
  const { line } = failure;
  const goThere = line && (
    <Button label={`Line ${line}`} variant="outlined" onClick={() => goToPassLine(line)} />
  );
  return (
    <Banner tone="error" details={failure.details} actions={goThere ?? again}>
      <strong>{failure.message}.</strong> The steps before it are kept.
      {failure.details.length > 0 &&
        !failure.isInUserCode &&
        ' This is a bug in irlab, not in your input.'}
    </Banner>
  );
}

async function removeOptnone(): Promise<void> {
  const source = await engine.ask((remote) =>
    remote.withoutOptnone(useWork.getState().work.source),
  );
  if (source !== undefined) reviseSource(source, 'Removed optnone.');
}

export function Optnone(): ReactNode {
  const skipsFunctions = useResults(
    (results) => results.hasOptnone && results.steps.length > 0 && !isStale(results),
  );
  if (!skipsFunctions) return null;
  const remove = (
    <Button label="Remove optnone" variant="outlined" onClick={() => void removeOptnone()} />
  );
  return (
    <Banner tone="warning" actions={remove}>
      The passes skip functions that are <code>optnone</code>, which <code>clang -O0</code> adds to
      all of them.
    </Banner>
  );
}

function NothingChanged(): ReactNode {
  const { view, request } = useView();
  const results = useResults();
  const { steps, hasOptnone } = results;
  if (!view || !request || view.hasChanges || isStale(results)) return null;
  if (request.compare) return <Banner>Both pipelines give the same result here.</Banner>;
  if (steps.length === 0)
    return <Banner>This is the input as LLVM prints it. Add a pass to transform it.</Banner>;
  const shown = request.step ? [steps[request.step - 1]] : steps;
  if (shown.some((step) => !step?.summary || step.summary.failure)) return null;

  const subject = shown.length === 1 ? shown[0].name : 'The pipeline';
  const changedElsewhere = view.functions.some(
    ({ name, added, removed }) => name !== view.function && added + removed > 0,
  );
  if (view.function !== WHOLE_MODULE && changedElsewhere) {
    const widen = (
      <Button
        label="Show whole module"
        variant="outlined"
        onClick={() => showFunction(WHOLE_MODULE)}
      />
    );
    return (
      <Banner
        actions={widen}
      >{`${subject} changed other functions, but not ${view.function}.`}</Banner>
    );
  }
  if (view.reasons.rewriteCount > 0) {
    return <Banner>What changed here is hidden from the view, or was changed back.</Banner>;
  }
  if (hasOptnone) return null;
  const cause = view.reasons.listed.length > 0 ? 'the reasons are below' : view.whenIdle;
  return <Banner>{`${subject} changed nothing${cause ? `: ${cause}` : ''}.`}</Banner>;
}

export function Messages(): ReactNode {
  return (
    <>
      <Failures />
      <Optnone />
      <NothingChanged />
    </>
  );
}
