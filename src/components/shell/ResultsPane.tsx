import { Tabs } from 'radix-ui';
import { Suspense, type ReactNode } from 'react';
import { ErrorBoundary, type FallbackProps } from 'react-error-boundary';
import { useResults } from '../../state/results';
import { updateWork, useWork } from '../../state/work';
import { Banner } from '../controls/Banner';
import { FunctionPicker } from './FunctionPicker';
import { MACHINE_TABS, TABS } from './tabs';

/** A tab whose code did not arrive, or that choked on an answer, must not take the editor along. */
function TabFailure({ error }: FallbackProps): ReactNode {
  return (
    <Banner tone="error">
      This tab cannot be shown. Your text is safe, and reloading the page may help.
      <pre>{String(error)}</pre>
    </Banner>
  );
}

export function ResultsPane(): ReactNode {
  const wanted = useWork(({ work }) => work.tab);
  const tabs = useResults(({ isMachineIr }) => (isMachineIr ? MACHINE_TABS : TABS));
  const revision = useResults((results) => results.revision);
  const current = tabs.find(({ id }) => id === wanted) ?? tabs[0];
  return (
    <Tabs.Root className="pane" value={current.id} onValueChange={(tab) => updateWork({ tab })}>
      <div className="bar wraps tab-bar">
        <Tabs.List aria-label="Results">
          {tabs.map(({ id, label }) => (
            <Tabs.Trigger key={id} value={id}>
              {label}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {!current.ignoresFunction && <FunctionPicker />}
      </div>
      {tabs.map(({ id, Panel }) => (
        <Tabs.Content key={id} value={id} className="pane" tabIndex={-1}>
          <ErrorBoundary FallbackComponent={TabFailure} resetKeys={[revision]}>
            <Suspense>
              <Panel />
            </Suspense>
          </ErrorBoundary>
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
