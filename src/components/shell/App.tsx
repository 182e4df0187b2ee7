import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import '../tokens.css';
import '../base.css';
import '../controls/panes.css';
import '../controls/controls.css';
import '../controls/popups.css';
import '../controls/syntax.css';
import '../header/header.css';
import './shell.css';
import { Tooltip } from 'radix-ui';
import { lazy, useLayoutEffect, type ReactNode } from 'react';
import { useDropzone } from 'react-dropzone';
import { IS_EMBEDDED } from '../../state/embedding';
import { openFile } from '../../state/files';
import { usePreferences } from '../../state/preferences';
import { usePresenting } from '../../state/presenting';
import { useWholeWindow } from '../../state/whole-window';
import { hasLesson, useWork } from '../../state/work';
import { LazyPart } from '../controls/LazyPart';
import { EmbedBar } from '../header/EmbedBar';
import { Header } from '../header/Header';
import { Notices } from './Notices';
import { Playground } from './Playground';
import { StatusBar } from './StatusBar';

const LessonPane = lazy(() => import('../lesson/LessonPane'));
const PresenterBar = lazy(() => import('../presenting/PresenterBar'));

async function openAnyFile(file: File): Promise<void> {
  if (/\.json$/i.test(file.name)) {
    const { importArchive } = await import('../../state/saved/archive');
    return importArchive(file);
  }
  if (!/\.(md|markdown)$/i.test(file.name)) return openFile(file);
  const { isLessonFile, openLessonFile } = await import('../../state/lesson');
  return (await isLessonFile(file)) ? openLessonFile(file) : openFile(file);
}

export function App(): ReactNode {
  const theme = usePreferences((preferences) => preferences.theme);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  const isPresenting = usePresenting((state) => state.isPresenting);
  const wholePane = useWholeWindow((state) => state.pane);
  const showsLesson = useWork(({ work }) => hasLesson(work));
  const { getRootProps, getInputProps, isDragActive, open } = useDropzone({
    noClick: true,
    noKeyboard: true,
    noDrag: IS_EMBEDDED,
    onDrop: ([file]) => file && void openAnyFile(file),
  });
  const header = IS_EMBEDDED ? <EmbedBar /> : <Header onOpen={open} />;
  const className = `app ${IS_EMBEDDED ? 'embedded' : ''} ${isPresenting ? 'presenting' : ''}`;

  return (
    <Tooltip.Provider delayDuration={350} disableHoverableContent>
      <div {...getRootProps({ className })} data-whole-window={wholePane}>
        <LazyPart name="The bar for presenting" placeholder={header}>
          {isPresenting ? <PresenterBar /> : header}
        </LazyPart>
        <main className="desk">
          <input {...getInputProps({ 'aria-label': 'File to open' })} />
          <LazyPart name="The lesson">{showsLesson && <LessonPane />}</LazyPart>
          <Playground />
        </main>
        <StatusBar />
        <Notices />
        {isDragActive && <div className="drop-hint">Drop the file to open it</div>}
      </div>
    </Tooltip.Provider>
  );
}
