/**
 * Every start of the command line would compile megabytes of JavaScript. V8 can keep what it has
 * compiled, but Node 20 offers that only for scripts. So the engine's chunk becomes a script with
 * caches beside it, and a small module that runs it. Another release of V8 just ignores a cache.
 */
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Plugin } from 'vite';

const IMPORTS = /^import \{([^}]*)\} from "[^"]*";$/gm;
const EXPORTS = /^export \{([^}]*)\};$/m;

/** A cache holds the functions that its pipeline calls on these. */
const INPUTS = ['build/typical.ll', 'public/samples/56-whole-module.ll'];

/** To read a cache takes time too, so a command that names only a few light passes gets a small one. */
const PIPELINES = { small: 'sroa,simplifycfg', large: 'default<O2>' };
const NEEDS_LARGE =
  /-O[123sz]$|default<|instcombine|indvars|unroll|inline|^(llvm-reduce|fuzz|lit)$/;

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
const size = process.argv.some((word) => ${NEEDS_LARGE}.test(word)) ? 'large' : 'small';
export const script = new Script(readFileSync(file, 'latin1'), {
  filename: file.href,
  cachedData: readFileSync(new URL(\`\${file.href}.\${size}\`)),
});
const values = script.runInThisContext()((chunk) => import(chunk), ${taken.join(', ')});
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
      const body = chunk.code
        .replace(IMPORTS, '')
        .replace(EXPORTS, '')
        .replaceAll('import("./', 'importChunk("./');
      if (/String\.raw`[^`]*[^\0-\x7f]/.test(body))
        return this.error('a raw string is not in ASCII');
      const result = `return [${given.map(([local]) => local).join(', ')}];`;
      [loader, script] = [chunk.fileName, chunk.fileName.replace(/js$/, 'script.js')];
      const parameters = ['importChunk', ...taken].join(', ');
      const source = inAscii(`(function (${parameters}) { 'use strict';${body}${result} })`);
      this.emitFile({ type: 'asset', fileName: script, source });
      for (const size of Object.keys(PIPELINES))
        this.emitFile({ type: 'asset', fileName: `${script}.${size}`, source: '' });
      chunk.code = loaderOf(
        script,
        imports.map(([line]) => line),
        taken,
        given.map(([, name]) => name),
      );
    },
    writeBundle({ dir = '' }) {
      const urlOf = (file: string): string => JSON.stringify(pathToFileURL(join(dir, file)));
      // The second starts from the first.
      for (const [size, pipeline] of Object.entries(PIPELINES)) {
        const program = `
          import { readFileSync, writeFileSync } from 'node:fs';
          import { run } from ${urlOf('library.js')};
          import { script } from ${urlOf(loader)};
          for (const input of ${JSON.stringify(INPUTS)}) {
            const stdin = readFileSync(input, 'utf8');
            const { status, stderr } = await run(['opt', '-S', '-passes=${pipeline}'], { stdin });
            if (status !== 0) throw new Error(stderr);
          }
          writeFileSync(new URL(${urlOf(`${script}.${size}`)}), script.createCachedData());`;
        execFileSync(process.execPath, ['--input-type=module', '--eval', program]);
      }
    },
  };
}
