/** Says which of the user's builds made the result, or why there is none, and what went wrong in it. */
import { Bug, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { asBuild, firstEngineOf } from '../../link/engines';
import { switchFirstEngine } from '../../state/builds/choosing';
import { stopBuilds } from '../../state/builds/running';
import { runAgain, servedAs, useBuilds, useHasAgreed } from '../../state/builds/served';
import { isAbout, requestFor, useChecks } from '../../state/check';
import { useMade, useTracedWork } from '../../state/clang/made';
import { reduceFault } from '../../state/reduce/reduction';
import { useWork } from '../../state/work';
import { sentenceOfFault, type BuildResult, type Fault } from '../../workers/build/protocol';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';
import { Demangled } from '../controls/Demangled';
import { useIsSlow } from '../controls/use-is-slow';
import { Working } from '../controls/Working';

const MAX_MESSAGES = 200;

const again = <Button label="Run again" icon={RotateCw} variant="outlined" onClick={runAgain} />;
const back = (
  <Button
    label="Use irlab’s passes"
    variant="outlined"
    onClick={() => switchFirstEngine(undefined)}
  />
);

/** The first step that a check of these dumps has found wrong. */
function useMiscompilation(): Fault | undefined {
  const request = requestFor(useTracedWork(), 'steps');
  const { thorough, quick } = useChecks();
  const findings = [thorough, quick].flatMap((report) =>
    isAbout(report, request) ? report.findings : [],
  );
  const wrong = findings.find(({ verdict }) => verdict.kind === 'counterexample');
  const pass = wrong?.step?.text ?? '';
  return wrong && { kind: 'counterexample', pass, name: wrong.name, cause: '', details: [] };
}

interface TroubleProps {
  readonly label: string;
  readonly result: Pick<BuildResult, 'fault' | 'error'>;
  /** Whether the tabs work on this build, so that its fault can be reduced. */
  readonly isMain?: boolean;
}

function Trouble({ label, result: { fault, error }, isMain }: TroubleProps): ReactNode {
  if (!fault) {
    const [cause, ...details] = error?.split('\n') ?? [];
    return <Banner tone="error" details={details} actions={again}>{`${label}: ${cause}`}</Banner>;
  }
  const reduce = isMain && (
    <Button
      label="Reduce and report"
      icon={Bug}
      variant="primary"
      onClick={() => reduceFault(fault.kind)}
    />
  );
  return (
    <Banner
      tone="error"
      details={fault.details}
      actions={
        <>
          {reduce}
          {again}
        </>
      }
    >
      In {label},{' '}
      <strong>
        <Demangled>{sentenceOfFault(fault)}</Demangled>
      </strong>
      .
    </Banner>
  );
}

export default function BuildNote(): ReactNode {
  const builds = useBuilds();
  const first = useWork(({ work }) => asBuild(firstEngineOf(work)));
  const second = useWork(({ work }) =>
    work.compare === undefined ? undefined : asBuild(work.engine),
  );
  const dumps = useMade((made) => made.dumps);
  const miscompilation = useMiscompilation();
  const hasAgreed = useHasAgreed();
  const isSlow = useIsSlow(builds.status === 'running');
  const [firstLabel = 'irlab', secondLabel = ''] = [first, second].map(
    (name) => name && servedAs(name, builds)?.label,
  );
  const label = first ? firstLabel : secondLabel;

  if ([first, second].some((name) => name && !servedAs(name, builds))) {
    return (
      <Banner tone="warning" actions={back}>
        This work is for a build of LLVM that the page does not have. To add one, run{' '}
        <code>irlab serve -opt=PROGRAM</code> and open the address that it prints.
      </Banner>
    );
  }
  if (!hasAgreed) {
    const run = <Button label={`Run it in ${label}`} variant="primary" onClick={runAgain} />;
    return (
      <Banner
        tone="warning"
        actions={
          <>
            {run}
            {back}
          </>
        }
      >
        This text and its command will be given to a program on your computer. LLVM is not safe
        against hostile input, so run it only if you trust where it came from.
      </Banner>
    );
  }
  if (isSlow)
    return (
      <Banner>
        <Working onStop={stopBuilds}>{`${label} is running…`}</Working>
      </Banner>
    );
  if (builds.status === 'stopped')
    return (
      <Banner tone="warning" actions={again}>
        {label} was stopped.
      </Banner>
    );
  const own = { ...dumps?.first, fault: dumps?.first?.fault ?? (first && miscompilation) };
  const troubles = [
    (own.fault ?? own.error) && <Trouble key="first" label={label} result={own} isMain />,
    dumps?.second && (dumps.second.fault ?? dumps.second.error) && (
      <Trouble key="second" label={secondLabel} result={dumps.second} />
    ),
  ];
  if (troubles.some(Boolean)) return troubles;
  const messages = own.messages?.split('\n').filter(Boolean).slice(0, MAX_MESSAGES);
  return (
    <Banner details={messages} actions={again}>
      {second
        ? `The first result is from ${firstLabel}, and the second from ${secondLabel}.`
        : `This result is from your ${label}.`}
    </Banner>
  );
}
