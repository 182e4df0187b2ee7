import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SourceText } from '../../src/core/support/diagnostic';
import { loadModule } from '../../src/core/verify/load';

/** A valid module, or a failed test. */
export function moduleOf(text: string) {
  const { module, diagnostics } = loadModule(new SourceText(text), '<stdin>');
  if (!module) throw new Error(diagnostics.map((d) => `${d.line}: ${d.message}`).join('\n'));
  return module;
}

export function diagnosticsOf(text: string) {
  return loadModule(new SourceText(text), '<stdin>').diagnostics;
}

/** The files with this ending in a folder and all below it. */
export function filesUnder(folder: string, ending = '.ll') {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith(ending))
    .sort()
    .map((name) => ({
      name,
      path: join(folder, name),
      text: readFileSync(join(folder, name), 'utf8'),
    }));
}
