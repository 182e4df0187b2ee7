import type { ReactNode } from 'react';
import { counted } from '../../core/support/words';
import { useReduction } from '../../state/reduce/reduction';
import type { ReductionRun } from '../../state/reduce/saved';

/** Size against attempts, and a slider that opens any result on the way. */
export function Chart({
  run,
  shown,
}: {
  readonly run: ReductionRun;
  readonly shown: number;
}): ReactNode {
  const { results } = run;
  const most = results.reduce((largest, { lines }) => Math.max(largest, lines), 1);
  // Most lines go in the first few attempts, so the scale is logarithmic. Both run from 0 to 100.
  const height = (lines: number): number => 100 - (94 * Math.log1p(lines)) / Math.log1p(most);
  const across = (attempts: number): number => (100 * attempts) / Math.max(run.attempts, 1);
  const steps = results.map(({ attempts, lines }) => `H${across(attempts)}V${height(lines)}`);
  const line = `M0 ${height(results[0].lines)}${steps.join('')}H100`;

  const kept = [...results.keys()].filter((index) => results[index].snapshot);
  const open = (index: number): void =>
    useReduction.setState({ shown: index === results.length - 1 ? undefined : index });
  const { attempts, lines, delta } = results[shown];
  const caption = `${counted(lines, 'line')}, ${shown === 0 ? 'the original' : `after ${delta}`}`;
  return (
    <figure className="reduce-chart" aria-label="Lines against attempts">
      <span className="axis">{counted(most, 'line')}</span>
      <div className="plot">
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden>
          <path className="area" d={`${line}V100H0Z`} />
          <path className="line" d={line} />
        </svg>
        <span
          className="point"
          style={{ left: `${across(attempts)}%`, top: `${height(lines)}%` }}
        />
      </div>
      <figcaption>
        <input
          type="range"
          aria-label="Earlier results"
          aria-valuetext={caption}
          max={kept.length - 1}
          value={kept.indexOf(shown)}
          onChange={({ target }) => open(kept[target.valueAsNumber])}
        />
        <span>{caption}</span>
        <span className="spacer" />
        <span>{counted(run.attempts, 'attempt')}</span>
      </figcaption>
    </figure>
  );
}
