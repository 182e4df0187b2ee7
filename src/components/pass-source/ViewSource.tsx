import './pass-source.css';
import { CodeXml, X } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { lazy, type ReactNode } from 'react';
import { showPass } from '../../state/my-pass/user-pass';
import { USER_GROUP, type PassInfo } from '../../workers/engine/protocol';
import { Button } from '../controls/Button';
import { LazyPart } from '../controls/LazyPart';

const SourceFiles = lazy(() => import('./SourceFiles'));

/** The button beside a pass in the picker. The built-in passes are the API's worked examples. */
export function ViewSource({ name, group }: Pick<PassInfo, 'name' | 'group'>): ReactNode {
  const look = { label: `View source of ${name}`, icon: CodeXml, showLabel: 'never' } as const;
  if (group === USER_GROUP) return <Button {...look} onClick={() => showPass()} />;
  return (
    <Dialog.Root>
      <Dialog.Trigger asChild>
        <Button {...look} />
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className="source-overlay" />
        <Dialog.Content className="source-dialog">
          <div className="bar">
            <Dialog.Title>
              <code>{name}</code>
            </Dialog.Title>
            <Dialog.Description className="muted spacer">
              A pass of your own imports the core of these from <code>irlab/pass</code>.
            </Dialog.Description>
            <Dialog.Close asChild>
              <Button label="Close" icon={X} showLabel="never" />
            </Dialog.Close>
          </div>
          <LazyPart name="The source">
            <SourceFiles pass={name} />
          </LazyPart>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
