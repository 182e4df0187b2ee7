// Writes the types that `import ... from 'irlab/pass'` finds in the package.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { passDeclarations } from './pass-declarations.mjs';

for (const [name, text] of Object.entries(passDeclarations())) {
  const path = join('dist/types/pass', name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
