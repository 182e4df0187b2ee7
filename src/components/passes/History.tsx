import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useDemangled } from '../../state/names';
import { shortened } from '../../state/short-names';
import { followLead, stopFollowing, useView } from '../../state/view';
import type { Lead, ValueHistory } from '../../workers/engine/protocol';
import { Button } from '../controls/Button';
import { NearMisses } from './NearMisses';
import { Remark } from './Remark';

const MAX_NAME_LENGTH = 24;

function FollowButton({ lead }: { readonly lead: Lead }): ReactNode {
  const home = shortened(useDemangled(lead.function ?? ''), MAX_NAME_LENGTH);
  const label = home ? `Follow ${lead.name} in ${home}` : `Follow ${lead.name}`;
  return <Button label={label} variant="outlined" onClick={() => void followLead(lead)} />;
}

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
        {events.map(({ what, remark, replacement, original }, index) => (
          <Remark
            key={index}
            remark={remark}
            label={what}
            place={remark.pass}
            isCurrent={request?.step === remark.step && request.rewrite === remark.rewrite}
          >
            {original && <FollowButton lead={original} />}
            {replacement && <FollowButton lead={replacement} />}
          </Remark>
        ))}
        <NearMisses history={history} />
      </ol>
    </section>
  );
}
