/** The editor of the user's pass, kept in step with the stores in both directions. */
import { IS_READ_ONLY } from '../../state/embedding';
import { passProblem } from '../../state/my-pass/report';
import { useRuleReviews } from '../../state/my-pass/rule-reviews';
import { useResults } from '../../state/results';
import { editPass, useUserPass } from '../../state/my-pass/user-pass';
import { useWork } from '../../state/work';
import { USER_PASS_FILE } from '../../workers/sandbox/protocol';
import { monaco } from '../monaco';
import { EDITOR_OPTIONS } from '../options';
import { LANGUAGE } from './language-service';

/** Gives a function that removes the editor again. */
export function mountPassEditor(container: HTMLElement): () => void {
  /** The store's text as the editor last saw it. */
  let shown = useWork.getState().work.pass ?? '';
  const model = monaco.editor.createModel(shown, LANGUAGE, monaco.Uri.file(USER_PASS_FILE));
  model.updateOptions({ tabSize: 2 });
  const editor = monaco.editor.create(container, {
    ...EDITOR_OPTIONS,
    model,
    ariaLabel: 'My pass, in TypeScript. Press Control M to let Tab move the focus.',
    placeholder: 'Write a pass here, or open a sample pass.',
    wrappingIndent: 'indent',
    // Somebody who is reading a stranger's code must see all of it.
    stopRenderingLineAfter: -1,
  });

  model.onDidChangeContent(({ isFlush }) => {
    if (!isFlush) editPass((shown = model.getValue()));
  });

  const showPass = (pass = ''): void => {
    // This forgets the editor's own Undo, with which a pass that was never allowed could be typed.
    if (pass !== shown) model.setValue((shown = pass));
  };
  const showLock = (): void => {
    const { isWaiting } = useUserPass.getState();
    const value = isWaiting ? 'Choose Run this pass before you edit it.' : 'This is read-only.';
    editor.updateOptions({ readOnly: isWaiting || IS_READ_ONLY, readOnlyMessage: { value } });
  };
  const showProblem = (): void => {
    const { text = '', line } = passProblem(useResults.getState()) ?? {};
    monaco.editor.setModelMarkers(model, 'irlab', markersOf(model, line, text));
  };
  const showWrongRules = (): void => {
    const markers = useRuleReviews.getState().rules.flatMap(({ line, review }) => {
      return review?.kind === 'counterexample' ? markersOf(model, line, review.sentence) : [];
    });
    monaco.editor.setModelMarkers(model, 'prover', markers);
  };
  const goTo = (lineNumber: number): void => {
    editor.setPosition({ lineNumber, column: 1 });
    // The pane may be hidden until React has drawn it.
    requestAnimationFrame(() => {
      editor.layout();
      editor.revealLineInCenterIfOutsideViewport(lineNumber);
      editor.focus();
    });
  };
  showLock();
  showProblem();
  showWrongRules();
  const { wanted: first } = useUserPass.getState();
  if (first) goTo(first.line);

  const subscriptions = [
    useWork.subscribe(({ work }) => showPass(work.pass)),
    useResults.subscribe(({ isRunning }) => isRunning || showProblem()),
    useRuleReviews.subscribe(showWrongRules),
    useUserPass.subscribe(({ isWaiting, wanted }, previous) => {
      if (isWaiting !== previous.isWaiting) showLock();
      if (wanted && wanted !== previous.wanted) goTo(wanted.line);
    }),
  ];
  return () => {
    for (const unsubscribe of subscriptions) unsubscribe();
    editor.dispose();
    model.dispose();
  };
}

/** None for a line that the text does not have. */
function markersOf(
  model: monaco.editor.ITextModel,
  line: number | undefined,
  message: string,
): monaco.editor.IMarkerData[] {
  if (line === undefined || line < 1 || line > model.getLineCount()) return [];
  const marker = {
    severity: monaco.MarkerSeverity.Error,
    message,
    startLineNumber: line,
    endLineNumber: line,
    startColumn: model.getLineFirstNonWhitespaceColumn(line),
    endColumn: model.getLineMaxColumn(line),
  };
  return [marker];
}
