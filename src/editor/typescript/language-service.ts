/** Completion and type errors for a pass, from the declarations of the API as it really is. */
import '../monaco';
import {
  ScriptTarget,
  typescriptDefaults,
} from 'monaco-editor/languages/features/typescript/register';
import TypeScriptWorker from 'monaco-editor/languages/features/typescript/ts.worker?worker';
import declarations from 'virtual:pass-declarations';
import { API_MODULE } from '../../plugin/protocol';
import { registerHighlighting } from './highlighting';

export const LANGUAGE = 'typescript';

const ROOT = 'file:///irlab';

/** A pass has the language itself and this, and none of the browser. */
const GLOBALS = `declare const console: {
  /** Shows values, instructions and functions as IR, in the console below the editor. */
  log(...items: unknown[]): void;
} & Record<'info' | 'debug' | 'warn' | 'error', (...items: unknown[]) => void>;`;

function startTypeScript(): Worker {
  const worker = new TypeScriptWorker();
  // A plain event is a failed download. The service worker reports it, and Monaco would throw it.
  worker.addEventListener('error', (event: Event) => {
    if (!(event instanceof ErrorEvent)) event.stopImmediatePropagation();
  });
  return worker;
}

const others = self.MonacoEnvironment;
self.MonacoEnvironment = {
  getWorker: (id, label) =>
    label === LANGUAGE ? startTypeScript() : (others?.getWorker?.(id, label) as Worker),
};

typescriptDefaults.setCompilerOptions({
  target: ScriptTarget.ESNext,
  lib: ['lib.es2023.d.ts'],
  strict: true,
  allowNonTsExtensions: true,
  paths: { [API_MODULE]: [`${ROOT}/plugin/api.d.ts`] },
});
typescriptDefaults.setExtraLibs([
  { filePath: `${ROOT}/globals.d.ts`, content: GLOBALS },
  ...Object.entries(declarations).map(([path, content]) => {
    return { filePath: `${ROOT}/${path}`, content };
  }),
]);
registerHighlighting(LANGUAGE);
