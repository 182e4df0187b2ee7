import { useEffect, useRef, type ReactNode } from 'react';
import { mountPassEditor } from '../../editor/typescript/pass-editor';
import { applyTheme } from '../../editor/theme';
import { agreeToRun, removePass, useUserPass } from '../../state/my-pass/user-pass';
import { useWork } from '../../state/work';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';
import { useIsDark } from '../controls/use-media';

/** It comes with the editor, so that nobody is asked about code that is not on their screen. */
function Consent(): ReactNode {
  const isWaiting = useUserPass((state) => state.isWaiting);
  const pass = useWork(({ work }) => work.pass ?? '');
  if (!isWaiting) return null;
  return (
    <Banner tone="warning">
      <strong>This pass came from somewhere else, and has not run.</strong> Read it first. It will
      see the input, but not this page, your saved work or the network.
      <div className="button-row">
        <Button label="Run this pass" variant="primary" onClick={() => agreeToRun(pass)} />
        <Button label="Remove it" variant="outlined" onClick={removePass} />
      </div>
    </Banner>
  );
}

export default function PassEditor(): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const isDark = useIsDark();
  useEffect(() => applyTheme(isDark), [isDark]);
  useEffect(() => (container.current ? mountPassEditor(container.current) : undefined), []);
  return (
    <>
      <Consent />
      <div ref={container} className="editor" />
    </>
  );
}
