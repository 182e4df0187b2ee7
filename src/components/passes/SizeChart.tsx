import type { ReactNode } from 'react';
import { showPlace } from '../../state/view';
import { isEventful, type Outline, type OutlineRow } from '../../workers/engine/protocol';

/** With more changes than this, a bar stands for several. */
const MAX_BARS = 100;
const HEIGHT = 24;

interface Bar {
  readonly row?: OutlineRow;
  readonly size: number;
  readonly when: string;
  readonly isCurrent?: boolean;
}

interface Props {
  readonly outline: Outline;
  readonly current: OutlineRow | undefined;
}

/** The number of instructions along the pipeline: a bar for the input, and one for each change. */
export function SizeChart({ outline: { rows, inputSize, outputSize }, current }: Props): ReactNode {
  const sized = rows.filter(({ size }) => size !== undefined);
  if (!rows.some(isEventful)) return null;
  const stride = Math.ceil(sized.length / MAX_BARS);
  const bars: Bar[] = [{ size: inputSize, when: 'in the input' }];
  for (let at = 0; at < sized.length; at += stride) {
    const group = sized.slice(at, at + stride);
    const row = group[group.length - 1];
    const isCurrent = group.some((own) => own === current);
    bars.push({ row, size: row.size ?? 0, when: `after ${row.pass}`, isCurrent });
  }
  // Steps that take turns have no size of the whole module after them.
  if (bars[bars.length - 1].size !== outputSize)
    bars.push({ size: outputSize, when: 'at the end' });
  const most = Math.max(1, ...bars.map(({ size }) => size));
  const [first, last] = [inputSize, outputSize].map((size) => size.toLocaleString('en-US'));
  return (
    <figure className="size-chart" aria-label={`From ${first} to ${last} instructions`}>
      {/* The list has the same places for the keyboard. */}
      <svg aria-hidden viewBox={`0 0 ${bars.length} ${HEIGHT}`} preserveAspectRatio="none">
        {bars.map(({ row, size, when, isCurrent }, x) => {
          const height = Math.max(1, (HEIGHT * size) / most);
          return (
            <g
              key={x}
              className={isCurrent ? 'current' : undefined}
              onClick={() => showPlace(row ?? {})}
            >
              <title>{`${size.toLocaleString('en-US')} instructions ${when}`}</title>
              <rect x={x} width={1} height={HEIGHT} fill="transparent" />
              <rect className="size" x={x} y={HEIGHT - height} width={0.85} height={height} />
            </g>
          );
        })}
      </svg>
      <figcaption title="Instructions in the input, and at the end">{`${first} → ${last}`}</figcaption>
    </figure>
  );
}
