import { ExternalLink } from 'lucide-react';
import type { ReactNode } from 'react';
import { compilerExplorerLink } from '../../state/command';
import { useResults } from '../../state/results';
import { showPass, useUserPass } from '../../state/my-pass/user-pass';
import { compareWith } from '../../state/view';
import { editCommand, useWork } from '../../state/work';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';

type Field = 'pipeline' | 'flags' | 'compare';

/** The field of the bar that has a mistake, if any has. */
export function useFaultyField(): Field | undefined {
  return useResults(({ commandError, commandErrorIn }) =>
    commandError === undefined ? undefined : (commandErrorIn ?? 'pipeline'),
  );
}

/** The ways on from a pipeline with passes that only LLVM has. */
function WaysOn({ rest }: { readonly rest: string }): ReactNode {
  const work = useWork((state) => state.work);
  const isSecond = useFaultyField() === 'compare';
  const link = compilerExplorerLink(isSecond ? { ...work, pipeline: work.compare } : work);
  return (
    <>
      {rest !== '' && (
        <Button
          label="Run the rest"
          title={rest}
          variant="outlined"
          onClick={() => (isSecond ? compareWith(rest) : editCommand({ pipeline: rest }))}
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
  const isSecond = useFaultyField() === 'compare';
  const { isWaiting, isShown } = useUserPass();
  if (error === undefined) return null;
  if (isWaiting && error.startsWith('unknown pass')) {
    if (isShown) return null;
    const show = <Button label="Show the pass" variant="outlined" onClick={() => showPass()} />;
    return <Banner actions={show}>The pipeline waits until you agree to run its pass.</Banner>;
  }
  return (
    <Banner tone="error" actions={rest !== undefined && <WaysOn rest={rest} />}>
      {isSecond ? `In the comparison: ${error}` : error}
    </Banner>
  );
}
