import './presenting.css';
import { X } from 'lucide-react';
import { useLayoutEffect, type ReactNode } from 'react';
import { monaco } from '../../editor/monaco';
import { walkFlow } from '../../state/graph/scene';
import { walkLesson } from '../../state/lesson';
import { setPresenting } from '../../state/presenting';
import { walkRun } from '../../state/walk';
import { hasLesson, useWork } from '../../state/work';
import { Button } from '../controls/Button';

/** Enlarges the editors as much as presenting.css does the rest. Each level is a tenth more. */
function enlargeEditors(): void {
  const app = document.querySelector('.presenting');
  const enlargement = app ? Number(getComputedStyle(app).getPropertyValue('--enlargement')) : 1;
  monaco.editor.EditorZoom.setZoomLevel(Math.round((enlargement - 1) * 10));
}

/** A presenter's remote control sends the page keys. */
const SIDEWAYS: Readonly<Record<string, 1 | -1>> = {
  ArrowRight: 1,
  PageDown: 1,
  ArrowLeft: -1,
  PageUp: -1,
};
const VERTICAL: Readonly<Record<string, 1 | -1>> = { ArrowDown: 1, ArrowUp: -1 };

/** Where the arrow keys already mean something. */
const KEEPS_ARROWS =
  'input, textarea, select, .monaco-editor, [role=menu], [role=dialog], [role=separator]';

function onArrow(event: KeyboardEvent): void {
  const { key, target, altKey, ctrlKey, metaKey, shiftKey } = event;
  const distance = SIDEWAYS[key] ?? VERTICAL[key];
  if (!distance || altKey || ctrlKey || metaKey || shiftKey) return;
  if (target instanceof Element && target.closest(KEEPS_ARROWS)) return;
  // A tab that has been clicked has the focus, and would take the key to mean the next tab.
  event.preventDefault();
  event.stopPropagation();
  if (key in SIDEWAYS && hasLesson(useWork.getState().work)) walkLesson(distance);
  else if (!walkFlow(distance)) walkRun(distance);
}

/** An Escape that closes a menu has done its job. */
function onEscape({ key, defaultPrevented }: KeyboardEvent): void {
  if (key === 'Escape' && !defaultPrevented) setPresenting(false);
}

/** Takes the place of the header while presenting. */
export default function PresenterBar(): ReactNode {
  const isLesson = useWork(({ work }) => hasLesson(work));
  useLayoutEffect(() => {
    const listening = new AbortController();
    addEventListener('keydown', onArrow, { signal: listening.signal, capture: true });
    addEventListener('keydown', onEscape, { signal: listening.signal });
    addEventListener('resize', enlargeEditors, { signal: listening.signal });
    enlargeEditors();
    return () => {
      listening.abort();
      monaco.editor.EditorZoom.setZoomLevel(0);
    };
  }, []);
  return (
    <header className="bar header presenter">
      <h1>irlab</h1>
      <p className="muted spacer">
        <kbd>←</kbd> <kbd>→</kbd>{' '}
        {isLesson && (
          <>
            lesson <kbd>↑</kbd> <kbd>↓</kbd>{' '}
          </>
        )}
        passes, rewrites or data flow
      </p>
      <Button
        label="Stop presenting"
        icon={X}
        after={<kbd aria-hidden>Esc</kbd>}
        showLabel="wide"
        onClick={() => setPresenting(false)}
      />
    </header>
  );
}
