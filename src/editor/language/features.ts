/** The parts of Monaco that show what the language worker knows. */
import 'monaco-editor/editor/contrib/suggest/browser/suggestController';
import 'monaco-editor/features/codeAction/register';
import 'monaco-editor/features/folding/register';
import 'monaco-editor/features/format/register';
import 'monaco-editor/features/gotoSymbol/register';
import 'monaco-editor/features/quickOutline/register';
import 'monaco-editor/features/referenceSearch/register';
import 'monaco-editor/features/rename/register';
import { EditorExtensionsRegistry } from 'monaco-editor/editor/browser/editorExtensions';
import { StandaloneServices } from 'monaco-editor/editor/standalone/browser/standaloneServices';
import { getSingletonServiceDescriptors } from 'monaco-editor/platform/instantiation/common/extensions';
import { monaco } from '../monaco';

interface EditorInternals {
  readonly _instantiationService: unknown;
  readonly _contributions: {
    initialize(editor: unknown, contributions: readonly unknown[], services: unknown): void;
  };
}

/**
 * Monaco looks for features only when it makes an editor, and making this one anew would take the
 * user's place, open widgets and half-typed characters. So this reaches past Monaco's public API,
 * and e2e/editor.spec.ts is what tells whether a new release still allows it.
 */
export function addFeatures(editor: monaco.editor.ICodeEditor): void {
  const { _services: services } = StandaloneServices.initialize({});
  for (const [id, descriptor] of getSingletonServiceDescriptors()) {
    if (!services.get(id)) services.set(id, descriptor);
  }
  const missing = EditorExtensionsRegistry.getEditorContributions().filter(
    ({ id }) => !editor.getContribution(id),
  );
  const internals = editor as unknown as EditorInternals;
  internals._contributions.initialize(editor, missing, internals._instantiationService);
  // Asking for one is what starts it.
  for (const { id } of missing) editor.getContribution(id);
  // A change of rules makes Monaco look again at which keys do what.
  monaco.editor.addKeybindingRules([]);
}
