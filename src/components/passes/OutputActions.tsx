import { Copy, Download, EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { copyText, download } from '../../state/files';
import { setHidden, usePreferences } from '../../state/preferences';
import { isStale, useResults } from '../../state/results';
import { chosenOutput } from '../../state/view';
import type { Clutter } from '../../workers/engine/protocol';
import { Button } from '../controls/Button';
import { Menu, MenuCheck, MenuHeading } from '../controls/Menu';

const CLUTTER: readonly (readonly [Clutter, string])[] = [
  ['debugInfo', 'Debug info'],
  ['metadata', 'Metadata'],
  ['attributes', 'Attributes'],
  ['comments', 'Comments'],
];

async function withOutput(deliver: (text: string) => unknown): Promise<void> {
  const text = await chosenOutput();
  if (text !== undefined) await deliver(text);
}

export function OutputActions(): ReactNode {
  const hidden = usePreferences((preferences) => preferences.hidden);
  const isUnavailable = useResults((results) => isStale(results) || results.revision === 0);
  const fileName = useResults((results) => (results.isMachineIr ? 'output.mir' : 'output.ll'));
  const count = hidden.length > 0 && <span className="counts">{hidden.length}</span>;
  return (
    <>
      <Menu trigger={<Button label="Hide" icon={EyeOff} showLabel="wide" after={count} />}>
        <MenuHeading>Hide from this view only</MenuHeading>
        {CLUTTER.map(([kind, label]) => (
          <MenuCheck
            key={kind}
            label={label}
            staysOpen
            checked={hidden.includes(kind)}
            onChange={(isHidden) => setHidden(kind, isHidden)}
          />
        ))}
      </Menu>
      <Button
        label="Copy output"
        icon={Copy}
        showLabel="never"
        disabled={isUnavailable}
        onClick={() => void withOutput((text) => copyText(text, 'the output'))}
      />
      <Button
        label="Download output"
        icon={Download}
        showLabel="never"
        disabled={isUnavailable}
        onClick={() => void withOutput((text) => download(fileName, text))}
      />
    </>
  );
}
