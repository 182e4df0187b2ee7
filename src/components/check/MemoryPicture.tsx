/** The objects of a counterexample, byte by byte: at the start, and as each side leaves them. */
import './memory-picture.css';
import type { ReactNode } from 'react';
import { counted } from '../../core/support/words';
import type { ByteView, Moment, ObjectPicture } from '../../workers/check/protocol';

const MOMENTS: Record<Moment, string> = {
  start: 'at the start',
  source: 'source',
  target: 'target',
};
const SIGNS = { undef: '?', poison: '×', pointer: '•' };
const MEANINGS = { undef: 'undef', poison: 'poison', pointer: 'part of a pointer' };
const OFFSET_STEP = 4;

const textOf = (byte: ByteView): string =>
  typeof byte === 'number' ? byte.toString(16).padStart(2, '0') : SIGNS[byte];

function ObjectTable({ picture }: { readonly picture: ObjectPicture }): ReactNode {
  const { name, size, offset, pointers, rows } = picture;
  const width = Math.max(...rows.map(({ bytes }) => bytes.length));
  const offsets = Array.from({ length: width }, (_, index) => offset + index);
  const bytesAt = (wanted: Moment): readonly ByteView[] | undefined =>
    rows.find(({ moment }) => moment === wanted)?.bytes;
  const [start, source, target] = [bytesAt('start'), bytesAt('source'), bytesAt('target')];
  const classOf = (byte: ByteView, index: number, moment: Moment): string => {
    if (moment !== 'start' && source?.length && target?.length && source[index] !== target[index])
      return 'differs';
    return moment !== 'start' && byte === start?.[index] ? 'muted' : '';
  };
  const entries = pointers.map((one) => `${one.name} at ${one.offset}`);
  return (
    <table>
      <caption>
        <code>{name}</code>{' '}
        <span className="muted">{[counted(size, 'byte'), ...entries].join(' · ')}</span>
      </caption>
      <thead>
        <tr>
          <th scope="row">offset</th>
          {offsets.map((at) => (
            <th key={at} scope="col">
              <span className={at % OFFSET_STEP === 0 ? undefined : 'visually-hidden'}>{at}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ moment, bytes }) => (
          <tr key={moment}>
            <th scope="row">{MOMENTS[moment]}</th>
            {bytes.length === 0 && <td colSpan={width}>freed</td>}
            {bytes.map((byte, index) => (
              <td
                key={offsets[index]}
                className={classOf(byte, index, moment)}
                aria-label={typeof byte === 'number' ? undefined : MEANINGS[byte]}
              >
                {textOf(byte)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function MemoryPicture({
  objects,
}: {
  readonly objects: readonly ObjectPicture[];
}): ReactNode {
  if (objects.length === 0) return null;
  const shown = new Set(objects.flatMap(({ rows }) => rows.flatMap(({ bytes }) => bytes)));
  const kinds = (['undef', 'poison', 'pointer'] as const).filter((kind) => shown.has(kind));
  const legend = [
    'bytes in hexadecimal',
    ...kinds.map((kind) => `${SIGNS[kind]} ${MEANINGS[kind]}`),
  ];
  return (
    <div className="memory-picture">
      <h4>
        Memory <span>{legend.join(' · ')}</span>
      </h4>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It scrolls by keyboard. */}
      <div tabIndex={0}>
        {objects.map((picture) => (
          <ObjectTable key={picture.name} picture={picture} />
        ))}
      </div>
    </div>
  );
}
