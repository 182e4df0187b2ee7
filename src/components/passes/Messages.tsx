/** What there is to say about a result besides its diff: failures, and why nothing changed. */
import type { ReactNode } from 'react';
import { enumerated } from '../../core/support/words';
import {
  engine,
  isStale,
  runNow,
  useResults,
  type Results,
  type StepResult,
} from '../../state/results';
import { goToPassLine } from '../../state/my-pass/user-pass';
import { showFunction, useView } from '../../state/view';
import { reviseSource, useWork } from '../../state/work';
import { WHOLE_MODULE } from '../../workers/engine/protocol';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';
import { Demangled } from '../controls/Demangled';
import { chooseEngine, levelOf } from '../../state/clang/made';

const MAX_NAMED = 3;

/** What a run that was stopped has not done. */
function unfinishedOf({ steps, isLog }: Results): string {
  if (isLog) return 'The rest of the log has not been read.';
  const names = (isOwn: (step: StepResult) => boolean | undefined): string =>
    enumerated(
      steps.filter(isOwn).map(({ name }) => name),
      MAX_NAMED,
    );
  const partial = names(({ summary }) => summary?.isPartial);
  const unrun = names(({ summary }) => !summary);
  return [
    partial && `Not yet run on every function: ${partial}.`,
    unrun && `Not run at all: ${unrun}.`,
  ].join(' ');
}

export function Failures(): ReactNode {
  const crash = useResults((results) => results.crash);
  const failure = useResults(
    ({ steps }) => steps.find(({ summary }) => summary?.failure)?.summary?.failure,
  );
  const isStopped = useResults((results) => results.isStopped);
  const unfinished = useResults(unfinishedOf);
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
  if (isStopped && !isOutdated) {
    return (
      <Banner tone="warning" actions={again}>
        <strong>Stopped.</strong> What was done is kept. {unfinished}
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
      <strong>
        <Demangled>{failure.message}</Demangled>.
      </strong>{' '}
      The steps before it are kept.
      {failure.details.length > 0 &&
        !failure.isInUserCode &&
        ' This is a bug in irlab, not in your input.'}
    </Banner>
  );
}

async function removeAttributes(names: readonly ('optnone' | 'noinline')[]): Promise<void> {
  const source = await engine.ask((remote) =>
    remote.withoutAttributes(useWork.getState().work.source, names),
  );
  if (source !== undefined) reviseSource(source, `Removed ${names.join(' and ')}.`);
}

export function Optnone(): ReactNode {
  const hasRun = useResults((results) => results.steps.length > 0 && !isStale(results));
  const hasOptnone = useResults((results) => results.hasOptnone);
  const hasNoinline = useResults((results) => results.hasNoinline);
  if (!hasRun || !(hasOptnone || hasNoinline)) return null;
  const names = [
    ...(hasOptnone ? ['optnone' as const] : []),
    ...(hasNoinline ? ['noinline' as const] : []),
  ];
  const remove = (
    <Button
      label={`Remove ${names.join(' and ')}`}
      variant="outlined"
      onClick={() => void removeAttributes(names)}
    />
  );
  return (
    <Banner tone="warning" actions={!useWork.getState().work.language && remove}>
      {hasOptnone
        ? 'The passes skip functions that are '
        : 'The inliner leaves alone functions that are '}
      <code>{names[0]}</code>, which <code>clang -O0</code> adds to all of them.
    </Banner>
  );
}

/** Says that the result may not be LLVM's. A single step has no need of that. */
function Omitted(): ReactNode {
  const omitted = useResults((results) =>
    isStale(results) ? undefined : results.account?.omitted,
  );
  const canAsk = useWork(
    ({ work }) =>
      levelOf(work.pipeline) !== undefined && !work.engine && work.compare === undefined,
  );
  const isOnStep = useWork(({ work }) => work.step !== undefined || work.invocation !== undefined);
  if (!omitted?.length || isOnStep) return null;
  const ask = (
    <Button label="Run LLVM’s own" variant="outlined" onClick={() => chooseEngine('clang')} />
  );
  return (
    <Banner actions={canAsk && ask}>
      irlab does not have {enumerated(omitted, MAX_NAMED)}, which could have changed this, so LLVM’s
      result may differ.
    </Banner>
  );
}

/** What a log cannot tell about the chosen change. */
export function LogNotes(): ReactNode {
  const notes = useView(({ view }) => view?.notes.join(' '));
  return notes ? <Banner>{notes}</Banner> : null;
}

function NothingChanged(): ReactNode {
  const { view, request } = useView();
  const results = useResults();
  const { steps, hasOptnone, isLog } = results;
  if (!view || !request || view.hasChanges || view.notes.length > 0 || isStale(results))
    return null;
  if (request.compare) return <Banner>Both pipelines give the same result here.</Banner>;
  if (steps.length === 0)
    return <Banner>This is the input as LLVM prints it. Add a pass to transform it.</Banner>;
  if (!view.isComplete) return null;

  const { idle, reasons } = view;
  const all = isLog ? 'The passes of the log' : 'The pipeline';
  const subject = view.title ?? (steps.length === 1 ? steps[0].name : all);
  if (!idle || reasons.rewriteCount > 0) {
    return <Banner>What changed here is hidden from the view, or was changed back.</Banner>;
  }
  if (hasOptnone && idle.why?.includes('optnone')) return null;
  if (idle.status === 'not shown') return <Banner>{`${subject} ran, but ${idle.why}.`}</Banner>;
  const cause = reasons.listed.length > 0 ? 'the reasons are below' : idle.why;
  const because = cause ? `: ${cause}.` : '.';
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
      <Banner actions={widen}>
        <Demangled>{`${subject} changed other functions, but not ${view.function}${because}`}</Demangled>
      </Banner>
    );
  }
  if (hasOptnone && !view.title) return null;
  const verb = idle.status === 'not run' ? 'did not run' : 'changed nothing';
  return <Banner>{`${subject} ${verb}${because}`}</Banner>;
}

export function Messages(): ReactNode {
  return (
    <>
      <Failures />
      <Optnone />
      <Omitted />
      <LogNotes />
      <NothingChanged />
    </>
  );
}
