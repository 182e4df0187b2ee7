import { useState, type ReactNode } from 'react';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { IS_READ_ONLY } from '../../state/embedding';
import { preferenceStorage } from '../../state/saved/storage';
import { usePresenting } from '../../state/presenting';
import { useResults } from '../../state/results';
import { IsCramped, useIsNarrow } from '../controls/use-media';
import { InputPane } from '../input/InputPane';
import { MachineBar } from '../pipeline/MachineBar';
import { PipelineBar } from '../pipeline/PipelineBar';
import { ResultsPane } from './ResultsPane';

/** With fewer pixels than this, most lines of a diff would wrap if it were side by side. */
const ROOM_FOR_TWO_COLUMNS = { usual: 640, presenting: 1000 };

/** The command, the input and the results. */
export function Playground(): ReactNode {
  const isMachineIr = useResults((results) => results.isMachineIr);
  const orientation = useIsNarrow() ? 'vertical' : 'horizontal';
  const layout = useDefaultLayout({
    id: `irlab-${orientation}`,
    onlySaveAfterUserInteractions: true,
    storage: preferenceStorage,
  });
  const [resultsWidth, setResultsWidth] = useState(Infinity);
  const mode = usePresenting(({ isPresenting }) => (isPresenting ? 'presenting' : 'usual'));
  const isCramped = orientation === 'horizontal' && resultsWidth < ROOM_FOR_TWO_COLUMNS[mode];
  return (
    <div className="pane">
      {!IS_READ_ONLY && (isMachineIr ? <MachineBar /> : <PipelineBar />)}
      <Group className="workspace" orientation={orientation} {...layout}>
        <Panel id="input" defaultSize="38%" minSize="15%">
          <InputPane />
        </Panel>
        <Separator className="divider" aria-label="Resize the panes" />
        <Panel id="results" minSize="25%" onResize={({ inPixels }) => setResultsWidth(inPixels)}>
          <IsCramped value={isCramped}>
            <ResultsPane />
          </IsCramped>
        </Panel>
      </Group>
    </div>
  );
}
