/** The input editor, kept in step with the stores in both directions. */
import { useChosenLine, useCursor, useMarkedLines } from '../state/cursor';
import { IS_READ_ONLY } from '../state/embedding';
import { repairIfNeeded } from '../state/repair';
import { useResults } from '../state/results';
import { editSource, isLong, openSource, restoreWork, useWork, type OpenWork } from '../state/work';
import type { Diagnostic } from '../workers/engine/protocol';
import { addLanguage } from './language/providers';
import { editOf, LANGUAGE, monaco } from './monaco';
import { EDITOR_OPTIONS } from './options';
import { WorkHistory } from './work-history';
import { followLanguage } from './c-source';

const FIRST_LINE = new monaco.Range(1, 1, 2, 1);

/** Each of these goes through the whole text: at every key, or when the pane's width changes. */
function optionsFor(source: string): monaco.editor.IEditorOptions {
  return isLong(source)
    ? { folding: false, matchBrackets: 'near', wordWrap: 'off' }
    : { folding: true, matchBrackets: 'always', wordWrap: 'on' };
}

function markerOf({
  severity,
  message,
  line,
  column,
  endColumn,
}: Diagnostic): monaco.editor.IMarkerData {
  return {
    severity: severity === 'error' ? monaco.MarkerSeverity.Error : monaco.MarkerSeverity.Warning,
    message,
    startLineNumber: line,
    endLineNumber: line,
    startColumn: column,
    endColumn,
  };
}

export interface InputEditor {
  readonly editor: monaco.editor.IStandaloneCodeEditor;
  readonly unmount: () => void;
}

export function mountInputEditor(container: HTMLElement): InputEditor {
  /** The store's text as the editor last saw it. */
  let shown = useWork.getState().work.source;
  let isLoading = false;
  const model = monaco.editor.createModel(shown, LANGUAGE);
  model.updateOptions({ tabSize: 2 });
  const language = addLanguage(model);
  const editor = monaco.editor.create(container, {
    ...EDITOR_OPTIONS,
    ...optionsFor(shown),
    model,
    ariaLabel: 'Input IR. Press Control M to let Tab move the focus.',
    placeholder: 'Paste LLVM IR or C here, drop a file, or open a sample.',
    // Enter at the end of a word that is already whole starts a new line.
    acceptSuggestionOnEnter: 'smart',
    readOnly: IS_READ_ONLY,
  });
  void document.fonts
    .load(`13px ${EDITOR_OPTIONS.fontFamily}`)
    .then(() => monaco.editor.remeasureFonts());

  const history = new WorkHistory(model);
  /** Set while the editor is changing the store, which then has nothing to tell it. */
  let isTelling = false;
  let length = model.getValueLength();
  model.onDidChangeContent(({ changes, isUndoing, isRedoing }) => {
    const [change] = changes;
    // Pasting over everything, or deleting it, starts other work: the old text goes to Recent.
    const replacesAll = change?.rangeLength === length && !isUndoing && !isRedoing;
    const isNewText = replacesAll && (length > 0 || change.text.length > 1);
    // Monaco makes all line ends alike, and then its offsets are not those of the store's text.
    const edits = length === shown.length ? changes.map(editOf) : undefined;
    length = model.getValueLength();
    if (isLoading) return;
    const current = useWork.getState();
    let other: OpenWork | undefined;
    if (isUndoing) other = history.undone(current);
    else if (isRedoing) other = history.redone(current);
    else history.edited(isNewText ? current : undefined);
    shown = other?.work.source ?? model.getValue();
    isTelling = true;
    if (other) restoreWork(other);
    else if (isNewText) openSource(shown);
    else editSource(shown, edits);
    isTelling = false;
  });

  // After a choice in a menu, the focus is not in the editor.
  const undoOpening = ({ key, ctrlKey, metaKey, shiftKey, target }: KeyboardEvent): void => {
    const isUndo = key === 'z' && (ctrlKey || metaKey) && !shiftKey;
    const isInField =
      target instanceof Element && target.closest('input, textarea, .monaco-editor');
    if (isUndo && !isInField && history.isJustOpened && !IS_READ_ONLY) void model.undo();
  };
  addEventListener('keydown', undoOpening);

  editor.onDidPaste(({ range }) => {
    // A line or two pasted into the middle is an edit, like typing.
    const isFromTop = range.startLineNumber === 1 && range.startColumn === 1;
    // A module ends in metadata, and starts with what the user came to see.
    if (isFromTop) editor.setScrollTop(0);
    if (!isFromTop && range.endLineNumber - range.startLineNumber < 2) return;
    const before = shown.slice(0, model.getOffsetAt(range.getStartPosition()));
    const after = shown.slice(model.getOffsetAt(range.getEndPosition()));
    repairIfNeeded(before.trim() || after.trim() ? [before, after] : undefined);
  });

  /** As an edit, even of the same text, so that the editor's own Undo brings `replaced` back. */
  const showOtherWork = (source: string, replaced: OpenWork): void => {
    const isSameText = source === shown;
    if (isSameText && length === 0) return;
    shown = source;
    const range = isSameText ? model.validateRange(FIRST_LINE) : model.getFullModelRange();
    const text = isSameText ? model.getValueInRange(range) : source;
    isLoading = true;
    model.pushStackElement();
    model.pushEditOperations(null, [{ range, text }], () => null);
    model.pushStackElement();
    isLoading = false;
    history.edited(replaced);
    if (isSameText) return;
    editor.setPosition({ lineNumber: 1, column: 1 });
    editor.setScrollTop(0);
  };
  const showDiagnostics = (diagnostics: readonly Diagnostic[]): void =>
    monaco.editor.setModelMarkers(model, 'irlab', diagnostics.map(markerOf));
  showDiagnostics(useResults.getState().diagnostics);

  editor.onDidChangeCursorPosition(({ position, reason, source }) => {
    const isChosen = source !== 'api' && reason === monaco.editor.CursorChangeReason.Explicit;
    if (isChosen) useChosenLine.setState({ line: position.lineNumber });
  });
  const marks = editor.createDecorationsCollection();

  const subscriptions = [
    ...followLanguage(editor, model),
    useMarkedLines.subscribe(({ range }) => {
      const options = { isWholeLine: true, className: 'marked-line' };
      marks.set(range ? [{ range: new monaco.Range(range.first, 1, range.last, 1), options }] : []);
      if (!range || editor.hasTextFocus()) return;
      editor.revealLinesInCenterIfOutsideViewport(range.first, range.last);
    }),
    useWork.subscribe(({ work: { source }, edition }, previous) => {
      if (isLong(source) !== isLong(previous.work.source)) editor.updateOptions(optionsFor(source));
      const isOther = edition !== previous.edition || source !== shown;
      if (isOther && !isTelling) showOtherWork(source, previous);
    }),
    useResults.subscribe(({ diagnostics }, previous) => {
      if (diagnostics !== previous.diagnostics) showDiagnostics(diagnostics);
    }),
    useCursor.subscribe(({ wanted }) => {
      if (!wanted) return;
      editor.setPosition({ lineNumber: wanted.line, column: wanted.column });
      editor.revealLineInCenterIfOutsideViewport(wanted.line);
      editor.focus();
    }),
  ];
  const unmount = (): void => {
    removeEventListener('keydown', undoOpening);
    for (const unsubscribe of subscriptions) unsubscribe();
    for (const part of [...language, editor, model]) part.dispose();
  };
  return { editor, unmount };
}
