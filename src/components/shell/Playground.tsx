import type { ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { IS_READ_ONLY } from '../../state/embedding';
import { useResults } from '../../state/results';
import { preferenceStorage } from '../../state/saved/storage';
import { IsCramped, useIsNarrow } from '../controls/use-media';
import { hasOneColumn, useSizeTest } from '../controls/use-size';
import { InputPane } from '../input/InputPane';
import { MachineBar } from '../pipeline/MachineBar';
import { PipelineBar } from '../pipeline/PipelineBar';
import { ResultsPane } from './ResultsPane';

/** Beside a lesson, the playground may be narrow in a window that is not. */
const isUpright = ({ width, height }: DOMRectReadOnly): boolean => width < 800 && height > width;

/** The command, the input and the results. */
export function Playground(): ReactNode {
  const isMachineIr = useResults((results) => results.isMachineIr);
  const [playground, isTall] = useSizeTest(isUpright);
  const [results, isCramped] = useSizeTest(hasOneColumn);
  const orientation = useIsNarrow() || isTall ? 'vertical' : 'horizontal';
  const layout = useDefaultLayout({
    id: `irlab-${orientation}`,
    onlySaveAfterUserInteractions: true,
    storage: preferenceStorage,
  });
  return (
    <div ref={playground} className="pane">
      {!IS_READ_ONLY && (isMachineIr ? <MachineBar /> : <PipelineBar />)}
      <Group className="workspace" orientation={orientation} {...layout}>
        <Panel id="input" defaultSize="38%" minSize="15%">
          <div className="pane" data-pane="input">
            <InputPane />
          </div>
        </Panel>
        <Separator className="divider" aria-label="Resize the panes" />
        <Panel id="results" minSize="25%">
          <div ref={results} className="pane" data-pane="results">
            <IsCramped value={isCramped}>
              <ResultsPane />
            </IsCramped>
          </div>
        </Panel>
      </Group>
    </div>
  );
}
