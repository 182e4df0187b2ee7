import type { ReactNode } from 'react';
import { startClang, stopClang } from '../../state/clang/compiling';
import { useMade } from '../../state/clang/made';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';

const SIZE = `${Math.round(CLANG_BYTES / 1e6)} MB`;

/** How far clang has been fetched, or why it does not run. */
export default function ClangStatus(): ReactNode {
  const { status, share } = useMade();
  const start = (label: string): ReactNode => (
    <Button label={label} variant="outlined" onClick={startClang} />
  );
  switch (status) {
    case 'asking':
      return (
        <Banner actions={start('Fetch clang')}>This example needs clang, which is {SIZE}.</Banner>
      );
    case 'fetching':
      return (
        <Banner actions={<Button label="Cancel" variant="outlined" onClick={stopClang} />}>
          <label className="fetching">
            {share < 1 ? `Fetching clang, ${SIZE}. It is kept for next time.` : 'Starting clang.'}
            <progress value={share} />
          </label>
        </Banner>
      );
    case 'stopped':
      return (
        <Banner tone="warning" actions={start('Go on')}>
          Clang was stopped. Your text is safe.
        </Banner>
      );
    case 'unavailable':
      return (
        <Banner tone="error" actions={start('Try again')}>
          Clang could not be started. It needs a network the first time.
        </Banner>
      );
    default:
      return null;
  }
}
