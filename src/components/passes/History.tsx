import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { followValue, stopFollowing, useView } from '../../state/view';
import type { ValueHistory } from '../../workers/engine/protocol';
import { Button } from '../controls/Button';
import { NearMisses } from './NearMisses';
import { Remark } from './Remark';

/** Where one value was made, moved, replaced and erased, through the whole pipeline. */
export function History({ history }: { readonly history: ValueHistory }): ReactNode {
  const request = useView((state) => state.request);
  const { name, events, isInInput } = history;
  return (
    <section className="reasons" aria-label="History of a value">
      <div className="bar">
        <h3>
          Following&nbsp;<code>{name}</code>
        </h3>
        <span className="spacer" />
        <Button label="Stop following" icon={X} showLabel="wide" onClick={stopFollowing} />
      </div>
      <ol>
        {isInInput && (
          <li className="remark missed">
            <p>It is in the input{events.length === 0 && ', and no pass touches it'}.</p>
          </li>
        )}
        {events.map(({ what, remark, replacement }, index) => (
          <Remark
            key={index}
            remark={remark}
            label={what}
            place={remark.pass}
            isCurrent={request?.step === remark.step && request.rewrite === remark.rewrite}
          >
            {replacement && (
              <Button
                label={`Follow ${replacement.name}`}
                variant="outlined"
                onClick={() => void followValue(replacement.id)}
              />
            )}
          </Remark>
        ))}
        <NearMisses history={history} />
      </ol>
    </section>
  );
}
