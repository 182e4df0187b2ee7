import type { Plugin, Rolldown } from 'vite';

/** Makes `virtual:NAME` a module whose default export is the data that `make` gives. */
export function virtualModule(
  name: string,
  make: (context: Rolldown.PluginContext) => Promise<unknown>,
): Plugin {
  return {
    name,
    resolveId: { filter: { id: new RegExp(`^virtual:${name}$`) }, handler: (id) => `\0${id}` },
    load: {
      filter: { id: new RegExp(`^\0virtual:${name}$`) },
      async handler() {
        return `export default ${JSON.stringify(await make(this))};`;
      },
    },
  };
}
