import { monaco } from '../monaco';
import { EDITOR_OPTIONS } from '../options';
import { registerHighlighting } from './highlighting';

/** Not `typescript`, which would start the type checker on a file that is only there to be read. */
const LANGUAGE = 'typescript-source';
registerHighlighting(LANGUAGE);

/** Shows a file that cannot be edited. Gives a function that removes it again. */
export function mountSourceViewer(
  container: HTMLElement,
  name: string,
  value: string,
  markedLine?: number,
): () => void {
  const editor = monaco.editor.create(container, {
    ...EDITOR_OPTIONS,
    ariaLabel: `The source of ${name}`,
    language: LANGUAGE,
    value,
    readOnly: true,
    tabFocusMode: true,
  });
  if (markedLine) {
    const range = new monaco.Range(markedLine, 1, markedLine, 1);
    const options = { isWholeLine: true, className: 'marked-line' };
    editor.createDecorationsCollection([{ range, options }]);
    editor.setPosition(range.getStartPosition());
    editor.revealLineInCenter(markedLine, monaco.editor.ScrollType.Immediate);
  }
  return () => editor.dispose();
}
