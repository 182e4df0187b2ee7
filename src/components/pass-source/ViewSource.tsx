import { CodeXml } from 'lucide-react';
import type { ReactNode } from 'react';
import { showPass } from '../../state/my-pass/user-pass';
import { USER_GROUP, type PassInfo } from '../../workers/engine/protocol';
import { Button } from '../controls/Button';
import { SourceDialog } from './SourceDialog';

/** The button beside a pass in the picker. The built-in passes are the API's worked examples. */
export function ViewSource({ name, group }: Pick<PassInfo, 'name' | 'group'>): ReactNode {
  const look = { label: `View source of ${name}`, icon: CodeXml, showLabel: 'never' } as const;
  if (group === USER_GROUP) return <Button {...look} onClick={() => showPass()} />;
  return (
    <SourceDialog pass={name}>
      <Button {...look} />
    </SourceDialog>
  );
}
