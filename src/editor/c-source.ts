/** The editor while it holds C or C++: its colours, and its tie to the IR on the right. */
import { conf, language } from 'monaco-editor/languages/definitions/cpp/cpp';
import { usePointedLine } from '../state/cursor';
import { useWork } from '../state/work';
import { LANGUAGE, monaco } from './monaco';

const C_LANGUAGE = 'c-source';

/** The theme has the colours of IR, where it is the opcodes that stand out as keywords do here. */
const words: monaco.languages.IMonarchLanguageRule = [
  /[a-zA-Z_]\w*/,
  { cases: { '@keywords': 'opcode', '@default': 'local' } },
];
const [rawStrings, ...others] = language.tokenizer.root;

monaco.languages.register({ id: C_LANGUAGE });
monaco.languages.setMonarchTokensProvider(C_LANGUAGE, {
  ...language,
  tokenizer: { ...language.tokenizer, root: [rawStrings, words, ...others] },
});
monaco.languages.setLanguageConfiguration(C_LANGUAGE, { ...conf, colorizedBracketPairs: [] });

/** Gives the functions that end it. */
export function followLanguage(
  editor: monaco.editor.IStandaloneCodeEditor,
  model: monaco.editor.ITextModel,
): (() => void)[] {
  const showLanguage = (): void => {
    const wanted = useWork.getState().work.language ? C_LANGUAGE : LANGUAGE;
    if (model.getLanguageId() !== wanted) monaco.editor.setModelLanguage(model, wanted);
  };
  showLanguage();
  const point = (line: number | undefined): void => {
    if (model.getLanguageId() === C_LANGUAGE) usePointedLine.setState({ line });
  };
  editor.onMouseMove(({ target }) => point(target.position?.lineNumber));
  // Monaco's own event comes late, and would undo the pointing at a row that the mouse has reached.
  editor
    .getContainerDomNode()
    .addEventListener('mouseleave', () =>
      point(editor.hasTextFocus() ? editor.getPosition()?.lineNumber : undefined),
    );
  editor.onDidChangeCursorPosition(
    ({ position }) => editor.hasTextFocus() && point(position.lineNumber),
  );

  const marks = editor.createDecorationsCollection();
  const mark = ({ line }: { readonly line?: number }): void => {
    const options = { isWholeLine: true, className: 'marked-line' };
    marks.set(
      line && model.getLanguageId() === C_LANGUAGE
        ? [{ range: new monaco.Range(line, 1, line, 1), options }]
        : [],
    );
  };
  return [useWork.subscribe(showLanguage), usePointedLine.subscribe(mark)];
}
