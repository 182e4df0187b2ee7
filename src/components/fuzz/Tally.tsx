import type { ReactNode } from 'react';
import { counted } from '../../core/support/words';
import { modulesPerSecond } from '../../fuzz/protocol';
import type { HuntRun } from '../../state/hunt';
import { Spinner } from '../controls/Working';

const STATES = { running: 'Hunting', finished: 'Finished', stopped: 'Stopped' };

/** How far a hunt has come. Only its state and its findings are announced: the rest never rests. */
export function Tally({ run }: { readonly run: HuntRun }): ReactNode {
  const { report, count, state } = run;
  const { tried, changed, inputs, skipped, catches } = report;
  const figures = Object.entries({
    'Modules tried': tried,
    'Per second': modulesPerSecond(report),
    Changed: changed,
    'Inputs compared': inputs,
    ...(skipped > 0 && { 'Too slow to test': skipped }),
  });
  return (
    <section className="fuzz-tally" aria-label="Progress">
      <dl>
        {figures.map(([name, figure]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{figure.toLocaleString('en-US')}</dd>
          </div>
        ))}
      </dl>
      <output>
        {state === 'running' && <Spinner />}
        {STATES[state]}: {catches.length === 0 ? 'no finding' : counted(catches.length, 'finding')}
      </output>
      <progress className="along" aria-label="Modules tried" value={tried} max={count} />
    </section>
  );
}
