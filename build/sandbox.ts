import { build, type Plugin, type Rolldown } from 'vite';
import { noteBundledPackages } from './licences.ts';

const NAME = 'virtual:sandbox-script';

/** The sandbox can fetch nothing, so its workers are one classic script, given to it as text. */
export const sandboxScript: Plugin = {
  name: 'sandbox-script',
  resolveId: (id) => (id === NAME ? `\0${NAME}` : undefined),
  async load(id) {
    if (id !== `\0${NAME}`) return undefined;
    const built = await build({
      configFile: false,
      publicDir: false,
      logLevel: 'warn',
      plugins: [noteBundledPackages],
      build: {
        write: false,
        lib: { entry: 'src/workers/sandbox/main.ts', formats: ['iife'], name: 'sandbox' },
      },
    });
    const [{ code, moduleIds }] = (built as Rolldown.RolldownOutput[])[0].output;
    for (const file of moduleIds) if (!file.startsWith('\0')) this.addWatchFile(file);
    return `export default ${JSON.stringify(code)};`;
  },
};

/** The other workers are of the page's origin. They are built without the means to run a pass. */
export const withoutPluginLoader: Plugin = {
  name: 'without-plugin-loader',
  enforce: 'pre',
  load: {
    filter: { id: /\/src\/plugin\/load\.ts$/ },
    handler: () => "export function passesOf() { throw new Error('not in the sandbox'); }",
  },
};
