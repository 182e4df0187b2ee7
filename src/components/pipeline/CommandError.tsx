import { ExternalLink } from 'lucide-react';
import type { ReactNode } from 'react';
import { compilerExplorerLink } from '../../state/command';
import { useResults } from '../../state/results';
import { showPass, useUserPass } from '../../state/my-pass/user-pass';
import { editCommand, useWork } from '../../state/work';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';

/** The ways on from a pipeline with passes that only LLVM has. */
function WaysOn({ rest }: { readonly rest: string }): ReactNode {
  const link = compilerExplorerLink(useWork(({ work }) => work));
  return (
    <>
      {rest !== '' && (
        <Button
          label="Run the rest"
          title={rest}
          variant="outlined"
          onClick={() => editCommand({ pipeline: rest })}
        />
      )}
      {link && (
        <a className="button outlined" href={link} target="_blank" rel="noreferrer">
          Send to Compiler Explorer (leaves irlab) <ExternalLink aria-hidden />
        </a>
      )}
    </>
  );
}

export function CommandError(): ReactNode {
  const error = useResults((results) => results.commandError);
  const rest = useResults((results) => results.runnableRest);
  const { isWaiting, isShown } = useUserPass();
  if (error === undefined) return null;
  if (isWaiting && error.startsWith('unknown pass')) {
    if (isShown) return null;
    const show = <Button label="Show the pass" variant="outlined" onClick={() => showPass()} />;
    return <Banner actions={show}>The pipeline waits until you agree to run its pass.</Banner>;
  }
  return (
    <Banner tone="error" actions={rest !== undefined && <WaysOn rest={rest} />}>
      {error}
    </Banner>
  );
}
