import './pass-source.css';
import { X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { lazy, type ReactNode } from 'react';
import { Button } from '../controls/Button';
import { LazyPart } from '../controls/LazyPart';

const SourceFiles = lazy(() => import('./SourceFiles'));

interface Props {
  readonly pass: string;
  /** A line of the source to open at, as it is written. */
  readonly line?: string;
  /** The button that opens it. */
  readonly children: ReactNode;
}

/** The source of a built-in pass. */
export function SourceDialog({ pass, line, children }: Props): ReactNode {
  return (
    <Dialog.Root>
      <Dialog.Trigger asChild>{children}</Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className="source-overlay" />
        <Dialog.Content className="source-dialog">
          <div className="bar">
            <Dialog.Title>
              <code>{pass}</code>
            </Dialog.Title>
            <Dialog.Description className="muted spacer">
              A pass of your own imports the core of these from <code>irlab/pass</code>.
            </Dialog.Description>
            <Dialog.Close asChild>
              <Button label="Close" icon={X} showLabel="never" />
            </Dialog.Close>
          </div>
          <LazyPart name="The source">
            <SourceFiles pass={pass} line={line} />
          </LazyPart>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
