import type { ReactNode } from 'react';
import type { ValueHistory } from '../../workers/engine/protocol';
import { Remark } from './Remark';

/** The end of the history of a value that no pass has erased. */
export function NearMisses({ history }: { readonly history: ValueHistory }): ReactNode {
  const { events, nearMisses = [] } = history;
  if (events.some(({ what }) => what === 'erased' || what === 'replaced')) return null;
  return (
    <>
      <li className="remark missed">
        <p>
          <strong>Why is it still here?</strong>{' '}
          {nearMisses.length === 0
            ? 'No pass came close to removing it.'
            : 'This is what stopped the passes that came close.'}
        </p>
      </li>
      {nearMisses.map((remark, index) => (
        <Remark key={index} remark={remark} label="" place={remark.pass} />
      ))}
    </>
  );
}
