import { BookOpen, Download, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { download } from '../../state/files';
import { SAMPLE_PASSES } from '../../state/sample-passes';
import { openSamplePass, removePass } from '../../state/my-pass/user-pass';
import { useWork } from '../../state/work';
import { USER_PASS_FILE } from '../../workers/sandbox/protocol';
import { Button } from '../controls/Button';
import { Menu, MenuItem } from '../controls/Menu';

export function PassActions(): ReactNode {
  const pass = useWork(({ work }) => work.pass);
  return (
    <>
      <Menu trigger={<Button label="Sample passes" title="Sample passes" icon={BookOpen} />}>
        {SAMPLE_PASSES.map((sample) => (
          <MenuItem
            key={sample.name}
            label={sample.title}
            detail={sample.pipeline}
            onSelect={() => openSamplePass(sample)}
          />
        ))}
      </Menu>
      {pass !== undefined && (
        <>
          <Button
            label={`Download ${USER_PASS_FILE}`}
            icon={Download}
            showLabel="never"
            onClick={() => download(USER_PASS_FILE, pass)}
          />
          <Button label="Remove the pass" icon={Trash2} showLabel="never" onClick={removePass} />
        </>
      )}
    </>
  );
}
