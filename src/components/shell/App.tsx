import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import '../tokens.css';
import '../base.css';
import '../controls/controls.css';
import './shell.css';
import { Tooltip } from 'radix-ui';
import { useLayoutEffect, type ReactNode } from 'react';
import { useDropzone } from 'react-dropzone';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';
import { openFile } from '../../state/files';
import { usePreferences } from '../../state/preferences';
import { useResults } from '../../state/results';
import { useIsNarrow } from '../controls/use-media';
import { InputPane } from '../input/InputPane';
import { MachineBar } from '../pipeline/MachineBar';
import { PipelineBar } from '../pipeline/PipelineBar';
import { Header } from './Header';
import { Notices } from './Notices';
import { ResultsPane } from './ResultsPane';
import { StatusBar } from './StatusBar';

export function App(): ReactNode {
  const theme = usePreferences((preferences) => preferences.theme);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  const isMachineIr = useResults((results) => results.isMachineIr);
  const orientation = useIsNarrow() ? 'vertical' : 'horizontal';
  const layout = useDefaultLayout({
    id: `irlab-${orientation}`,
    onlySaveAfterUserInteractions: true,
  });
  const { getRootProps, getInputProps, isDragActive, open } = useDropzone({
    noClick: true,
    noKeyboard: true,
    onDrop: ([file]) => file && void openFile(file),
  });

  return (
    <Tooltip.Provider delayDuration={350} disableHoverableContent>
      <div {...getRootProps({ className: 'app' })}>
        <Header onOpen={open} />
        <main className="pane">
          <input {...getInputProps({ 'aria-label': 'File to open' })} />
          {isMachineIr ? <MachineBar /> : <PipelineBar />}
          <Group key={orientation} className="workspace" orientation={orientation} {...layout}>
            <Panel id="input" defaultSize="35%" minSize="15%">
              <InputPane />
            </Panel>
            <Separator className="divider" aria-label="Resize the panes" />
            <Panel id="results" minSize="25%">
              <ResultsPane />
            </Panel>
          </Group>
        </main>
        <StatusBar />
        <Notices />
        {isDragActive && <div className="drop-hint">Drop the file to open it</div>}
      </div>
    </Tooltip.Provider>
  );
}
