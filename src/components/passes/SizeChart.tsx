import type { ReactNode } from 'react';
import { showPlace } from '../../state/view';
import type { Outline, OutlineRow } from '../../workers/engine/protocol';

/** With more changes than this, a bar stands for several. */
const MAX_BARS = 100;
const HEIGHT = 24;

interface Props {
  readonly outline: Outline;
  readonly current: OutlineRow | undefined;
}

/** The number of instructions along the pipeline: a bar for the input, and one for each change. */
export function SizeChart({ outline: { rows, inputSize }, current }: Props): ReactNode {
  const sized = rows.filter(({ size }) => size !== undefined);
  if (sized.length === 0) return null;
  const stride = Math.ceil(sized.length / MAX_BARS);
  const bars: { row?: OutlineRow; size: number; isCurrent: boolean }[] = [
    { size: inputSize, isCurrent: false },
  ];
  for (let at = 0; at < sized.length; at += stride) {
    const group = sized.slice(at, at + stride);
    const row = group[group.length - 1];
    bars.push({ row, size: row.size ?? 0, isCurrent: group.some((own) => own === current) });
  }
  const most = Math.max(1, ...bars.map(({ size }) => size));
  const [first, last] = [inputSize, bars[bars.length - 1].size].map((size) =>
    size.toLocaleString('en-US'),
  );
  return (
    <figure className="size-chart" aria-label={`From ${first} to ${last} instructions`}>
      {/* The list has the same places for the keyboard. */}
      <svg aria-hidden viewBox={`0 0 ${bars.length} ${HEIGHT}`} preserveAspectRatio="none">
        {bars.map(({ row, size, isCurrent }, x) => {
          const height = Math.max(1, (HEIGHT * size) / most);
          return (
            <g
              key={x}
              className={isCurrent ? 'current' : undefined}
              onClick={() => showPlace(row ?? {})}
            >
              <title>{`${size.toLocaleString('en-US')} instructions ${row ? `after ${row.pass}` : 'in the input'}`}</title>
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
