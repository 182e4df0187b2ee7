/** Gives the input editor its knowledge of IR. It is loaded once the first diff has shown. */
import type { monaco } from '../monaco';
import { addFeatures } from './features';
import { editingProviders, navigationProviders } from './providers';
import { Session } from './session';

const OPTIONS: monaco.editor.IEditorOptions & monaco.editor.IGlobalEditorOptions = {
  // Enter at the end of a word that is already whole starts a new line.
  acceptSuggestionOnEnter: 'smart',
  wordBasedSuggestions: 'off',
};

/** Gives a function that takes it away again. */
export function addLanguage(editor: monaco.editor.IStandaloneCodeEditor): () => void {
  const model = editor.getModel();
  if (!model) return () => undefined;
  const session = new Session(model);
  const parts = [session, ...navigationProviders(session), ...editingProviders(session)];
  editor.updateOptions(OPTIONS);
  addFeatures(editor);
  return () => {
    for (const part of parts) part.dispose();
  };
}
