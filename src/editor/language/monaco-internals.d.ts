/** As much of Monaco's own modules as `features.ts` uses. */

declare module 'monaco-editor/editor/browser/editorExtensions' {
  export const EditorExtensionsRegistry: { getEditorContributions(): { id: string }[] };
}

declare module 'monaco-editor/editor/standalone/browser/standaloneServices' {
  export const StandaloneServices: {
    initialize(overrides: object): { _services: Pick<Map<unknown, unknown>, 'get' | 'set'> };
  };
}

declare module 'monaco-editor/platform/instantiation/common/extensions' {
  export function getSingletonServiceDescriptors(): [id: unknown, descriptor: unknown][];
}
