import { Bug, CircleX, Link, PanelLeftOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../../core/support/words';
import type { Catch, Symptom } from '../../fuzz/protocol';
import { lineCount } from '../../reduce/protocol';
import { openRepro, reproOf, type HuntRun } from '../../state/hunt';
import { copyBugReport, copyLink } from '../../state/reduce/output';
import { Example } from '../check/FindingCard';
import { Button } from '../controls/Button';
import { IrText } from '../controls/IrText';
import { Spinner } from '../controls/Working';

const KINDS: Readonly<Record<Symptom['kind'], { title: string; details: string }>> = {
  counterexample: { title: 'Counterexample', details: '' },
  crash: { title: 'Crash', details: 'What was thrown' },
  invalid: { title: 'Invalid IR', details: 'What the verifier says' },
  hang: { title: 'Hang', details: 'Its last rewrites' },
  timeout: { title: 'Endless loop', details: '' },
};
const SHOWN_DETAILS = 8;
const SHOWN_LINES = 60;

function Evidence({ symptom }: { readonly symptom: Symptom }): ReactNode {
  const { kind, finding, details } = symptom;
  if (finding?.verdict.kind === 'counterexample') {
    const { verdict, blame } = finding;
    return (
      <>
        <p className="finding-detail">{verdict.detail}.</p>
        {blame && <p>The rewrite that goes wrong: {blame.sentence}</p>}
        <Example example={verdict.example} />
      </>
    );
  }
  if (details.length === 0) return null;
  return (
    <div>
      <h4>{KINDS[kind].details}</h4>
      <pre>{details.slice(0, SHOWN_DETAILS).join('\n')}</pre>
    </div>
  );
}

function findingsOf({ message, finding }: Symptom): string[] {
  const sentences = [message, finding?.verdict.detail, finding?.blame?.sentence];
  return sentences.flatMap((sentence) => (sentence ? `- ${sentence}` : []));
}

/** One cause: the smallest module known to show it, and what goes wrong there. */
export function CatchCard({
  run,
  found,
}: {
  readonly run: HuntRun;
  readonly found: Catch;
}): ReactNode {
  const { snapshot, symptom, seed, modules, originalLines, isReduced } = found;
  const repro = reproOf(run, found);
  const isReducing = !isReduced && run.state === 'running';
  const stage = isReduced ? 'Reduced' : isReducing ? 'Reducing' : 'Partly reduced';
  const lines = snapshot.text.trim().split('\n');
  const more =
    lines.length > SHOWN_LINES ? [`; and ${counted(lines.length - SHOWN_LINES, 'more line')}`] : [];
  return (
    <li className="finding" aria-busy={isReducing}>
      <h3>
        <CircleX className="verdict-counterexample" aria-hidden />
        <span className="verdict-counterexample">{KINDS[symptom.kind].title}</span>{' '}
        <span>{symptom.message}</span>{' '}
        <span className="muted">
          in {counted(modules, 'module')}, first at seed {seed}
        </span>
      </h3>
      <div className="button-row">
        <Button
          label="Open"
          icon={PanelLeftOpen}
          variant="outlined"
          onClick={() => openRepro(repro)}
        />
        <Button label="Copy link" icon={Link} onClick={() => void copyLink(repro)} />
        <Button
          label="Copy bug report"
          icon={Bug}
          onClick={() => void copyBugReport(repro, 'What goes wrong:', findingsOf(symptom))}
        />
      </div>
      <div>
        <h4>
          {stage} from {originalLines} to {counted(lineCount(snapshot.text), 'line')}, with{' '}
          {snapshot.pipeline.join()}
          {isReducing && <Spinner />}
        </h4>
        <IrText text={[...lines.slice(0, SHOWN_LINES), ...more].join('\n')} />
      </div>
      <Evidence symptom={symptom} />
    </li>
  );
}
