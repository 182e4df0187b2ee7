/**
 * Every start of the command line would compile megabytes of JavaScript. V8 can keep what it has
 * compiled, but Node 20 offers that only for scripts. So the engine's chunk becomes a script with a
 * cache beside it, and a small module that runs it. Another release of V8 just ignores the cache.
 */
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Plugin } from 'vite';

const IMPORTS = /^import \{([^}]*)\} from "[^"]*";$/gm;
const EXPORTS = /^export \{([^}]*)\};$/m;

/** The cache holds the functions that these commands call. */
const EXERCISES = [
  ['opt', '-S', '-passes=sroa,simplifycfg,early-cse,gvn', 'public/samples/41-split-structs.ll'],
  ['opt', '-S', '-O2', 'public/samples/52-closed-form.ll'],
  ['opt', '-S', '-O2', 'public/samples/56-whole-module.ll'],
];

/** `a as b, c` gives `[[a, b], [c, c]]`. */
function namesIn(list: string): string[][] {
  return list
    .split(',')
    .map((item) => [item.trim().split(' as ')[0], item.trim().replace(/.* as /, '')]);
}

function loaderOf(file: string, imports: string[], taken: string[], given: string[]): string {
  return `${imports.join('\n')}
import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';
const file = new URL('./${file}', import.meta.url);
export const script = new Script(readFileSync(file, 'latin1'), {
  filename: file.href,
  cachedData: readFileSync(new URL('./${file}.cache', import.meta.url)),
});
const values = script.runInThisContext()(${taken.join(', ')});
const [${given.map((_, at) => `v${at}`).join(', ')}] = values;
export { ${given.map((name, at) => `v${at} as ${name}`).join(', ')} };
`;
}

function inAscii(code: string): string {
  return code.replace(
    /[^\0-\x7f]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function codeCache(chunkName: string): Plugin {
  let [loader, script] = ['', ''];
  return {
    name: 'code-cache',
    generateBundle(_, bundle) {
      const chunk = Object.values(bundle).find(({ name }) => name === chunkName);
      const exported = chunk?.type === 'chunk' && EXPORTS.exec(chunk.code);
      if (!exported) return this.error(`there is no chunk '${chunkName}' with exports`);
      const imports = [...chunk.code.matchAll(IMPORTS)];
      const taken = imports.flatMap(([, list]) => namesIn(list).map(([, local]) => local));
      const given = namesIn(exported[1]);
      const body = chunk.code.replace(IMPORTS, '').replace(EXPORTS, '');
      if (/String\.raw`[^`]*[^\0-\x7f]/.test(body))
        return this.error('a raw string is not in ASCII');
      const result = `return [${given.map(([local]) => local).join(', ')}];`;
      [loader, script] = [chunk.fileName, chunk.fileName.replace(/js$/, 'script.js')];
      const source = inAscii(`(function (${taken.join(', ')}) { 'use strict';${body}${result} })`);
      this.emitFile({ type: 'asset', fileName: script, source });
      this.emitFile({ type: 'asset', fileName: `${script}.cache`, source: '' });
      chunk.code = loaderOf(
        script,
        imports.map(([line]) => line),
        taken,
        given.map(([, name]) => name),
      );
    },
    writeBundle({ dir = '' }) {
      const urlOf = (file: string): string => JSON.stringify(pathToFileURL(join(dir, file)));
      const program = `
        import { readFileSync, writeFileSync } from 'node:fs';
        import { run } from ${urlOf('library.js')};
        import { script } from ${urlOf(loader)};
        for (const words of ${JSON.stringify(EXERCISES)}) {
          const { status, stderr } = await run(words.slice(0, -1), { stdin: readFileSync(words.at(-1), 'utf8') });
          if (status !== 0) throw new Error(stderr);
        }
        writeFileSync(new URL(${urlOf(`${script}.cache`)}), script.createCachedData());`;
      execFileSync(process.execPath, ['--input-type=module', '--eval', program]);
    },
  };
}
