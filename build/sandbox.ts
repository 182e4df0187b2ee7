import { build, type Rolldown } from 'vite';
import { QUIET } from './quiet.ts';
import { noteBundledPackages } from './licences.ts';
import { virtualModule } from './virtual-module.ts';

/** The sandbox can fetch nothing, so its workers are one classic script, given to it as text. */
export const sandboxScript = virtualModule('sandbox-script', async (context) => {
  const built = await build({
    configFile: false,
    publicDir: false,
    logLevel: 'warn',
    plugins: [noteBundledPackages],
    build: {
      write: false,
      rolldownOptions: { checks: QUIET },
      lib: { entry: 'src/workers/sandbox/main.ts', formats: ['iife'], name: 'sandbox' },
    },
  });
  const [{ code, moduleIds }] = (built as Rolldown.RolldownOutput[])[0].output;
  for (const file of moduleIds) if (!file.startsWith('\0')) context.addWatchFile(file);
  return code;
});
