import { CircleHelp } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../controls/Button';
import { Popup } from '../controls/Popup';
import { OfflineParts } from './OfflineParts';

export function Help(): ReactNode {
  return (
    <Popup
      label="Help"
      className="padded help"
      trigger={<Button label="Help" icon={CircleHelp} showLabel="never" />}
    >
      <h2>LLVM’s middle end, in this tab</h2>
      <ul>
        <li>Paste LLVM IR or C, or drop a file. The results follow your typing.</li>
        <li>
          Name the passes as you would for <code>opt -passes=</code>. A <code>RUN:</code> line in
          the text fills them in.
        </li>
        <li>
          Choose a pass above the diff to see only what it did, then step through its rewrites.
        </li>
        <li>
          <kbd>@</kbd> finds a function, and <kbd>/</kbd> a pass in a long pipeline or a log.
        </li>
        <li>Hover over a changed line to read why it changed. Click a value to follow it.</li>
        <li>New to IR? Start with the first of the Lessons.</li>
        <li>Your work is saved in this browser, and never leaves it unless you share a link.</li>
        <li>
          In the editor, <kbd>F8</kbd> goes to the next error, and <kbd>Ctrl</kbd> <kbd>M</kbd> lets{' '}
          <kbd>Tab</kbd> move on to the next control.
        </li>
      </ul>

      <p className="muted">
        irlab works offline after one visit.{' '}
        <a href="licences.txt" target="_blank">
          Licences
        </a>
      </p>
      <OfflineParts />
    </Popup>
  );
}
