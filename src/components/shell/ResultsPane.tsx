import { Tabs } from 'radix-ui';
import type { ReactNode } from 'react';
import { useResults } from '../../state/results';
import { updateWork, useWork } from '../../state/work';
import { LazyPart } from '../controls/LazyPart';
import { FunctionPicker } from './FunctionPicker';
import { MACHINE_TABS, TABS } from './tabs';
import { WholeWindow } from './WholeWindow';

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
        <WholeWindow pane="results" />
      </div>
      {tabs.map(({ id, Panel }) => (
        <Tabs.Content key={id} value={id} className="pane" tabIndex={-1}>
          <LazyPart name="This tab" retryOn={revision}>
            <Panel />
          </LazyPart>
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}
