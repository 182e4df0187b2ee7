import { ExternalLink } from 'lucide-react';
import type { ReactNode } from 'react';
import { commandOf } from '../../state/command';
import { IS_READ_ONLY } from '../../state/embedding';
import { linkToWork } from '../../state/links';
import { useWork } from '../../state/work';
import { Button } from '../controls/Button';

/** Takes the place of the header in a frame. */
export function EmbedBar(): ReactNode {
  const command = useWork(({ work }) => commandOf(work));
  return (
    <header className="bar header">
      <h1>
        <img src="icon.svg" width={16} height={16} alt="" />
        irlab
      </h1>
      {IS_READ_ONLY && <code title={command}>{command}</code>}
      <span className="spacer" />
      <Button
        label="Open in irlab"
        icon={ExternalLink}
        onClick={() => window.open(linkToWork(), '_blank', 'noopener')}
      />
    </header>
  );
}
