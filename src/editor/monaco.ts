/** Monaco, with only the features that irlab uses, and with the IR language registered. */
import * as monaco from 'monaco-editor/editor';
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import 'monaco-editor/editor/contrib/suggest/browser/suggestController';
import 'monaco-editor/features/bracketMatching/register';
import 'monaco-editor/features/clipboard/register';
import 'monaco-editor/features/codeAction/register';
import 'monaco-editor/features/codicon/register';
import 'monaco-editor/features/comment/register';
import 'monaco-editor/features/contextmenu/register';
import 'monaco-editor/features/find/register';
import 'monaco-editor/features/folding/register';
import 'monaco-editor/features/format/register';
import 'monaco-editor/features/gotoError/register';
import 'monaco-editor/features/gotoLine/register';
import 'monaco-editor/features/gotoSymbol/register';
import 'monaco-editor/features/hover/register';
import 'monaco-editor/features/linesOperations/register';
import 'monaco-editor/features/multicursor/register';
import 'monaco-editor/features/parameterHints/register';
import 'monaco-editor/features/placeholderText/register';
import 'monaco-editor/features/quickOutline/register';
import 'monaco-editor/features/readOnlyMessage/register';
import 'monaco-editor/features/referenceSearch/register';
import 'monaco-editor/features/rename/register';
import 'monaco-editor/features/toggleTabFocusMode/register';
import 'monaco-editor/features/wordHighlighter/register';
import 'monaco-editor/features/wordOperations/register';
import type { Edit } from '../workers/language/protocol';
import { tokenize } from './tokens';

export { monaco };
export const LANGUAGE = 'llvm';

/** The changes of one event are made one after another. */
export function editOf({
  rangeOffset,
  rangeLength,
  text,
}: monaco.editor.IModelContentChange): Edit {
  return { start: rangeOffset, end: rangeOffset + rangeLength, text };
}

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };

// Monaco would colour even the lines on screen only when the page is idle, which a hunt or a
// reduction on every core can put off for long.
monaco.editor.onDidCreateEditor((editor) => {
  editor.onDidLayoutChange(() => editor.handleInitialized?.());
  queueMicrotask(() => editor.handleInitialized?.());
});

/** No token runs over the end of a line, so the tokenizer has nothing to remember. */
const NO_STATE: monaco.languages.IState = { clone: () => NO_STATE, equals: () => true };

monaco.languages.register({ id: LANGUAGE });
monaco.languages.setTokensProvider(LANGUAGE, {
  getInitialState: () => NO_STATE,
  tokenize: (line) => ({
    tokens: tokenize(line).map(({ kind, start }) => ({ scopes: kind, startIndex: start })),
    endState: NO_STATE,
  }),
});
monaco.languages.setLanguageConfiguration(LANGUAGE, {
  comments: { lineComment: ';' },
  brackets: [
    ['{', '}'],
    ['[', ']'],
    ['(', ')'],
  ],
  colorizedBracketPairs: [],
  wordPattern: /[%@!#$]?[-\w$.]+/,
});
