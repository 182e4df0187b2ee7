/** Clang as WebAssembly. Its files are gzipped, so that each fits in what static hosts take. */
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Plugin } from 'vite';

const PACKAGE = 'node_modules/@yowasp/clang';
const FILES = [
  'llvm.core.wasm',
  'llvm.core2.wasm',
  'llvm.core3.wasm',
  'llvm.core4.wasm',
  'llvm-resources.tar',
];
const ID = 'virtual:packed-clang';

/** Packing takes seconds, so it is done once for each version. */
function packed(name: string): string {
  const { version } = JSON.parse(readFileSync(`${PACKAGE}/package.json`, 'utf8')) as {
    version: string;
  };
  const folder = resolve('.cache/clang', version);
  const path = `${folder}/clang-${name.replaceAll('.', '-')}.bin`;
  if (!existsSync(path)) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(path, gzipSync(readFileSync(`${PACKAGE}/gen/${name}`)));
  }
  return path;
}

/** The loader fetches files from beside itself, and has no option for that. */
const EDITS: readonly [RegExp, string][] = [
  [/new URL\((["`])\.\/(.+?)\1, import\.meta\.url\)/g, '$1$2$1'],
  [
    /var fetch_default = fetch2;/g,
    `import { fetchClangFile as fetch_default } from ${JSON.stringify(resolve('src/workers/clang/files.ts'))};`,
  ],
];

export const packedClang: Plugin = {
  name: 'packed-clang',
  enforce: 'pre',
  config: () => ({
    define: { CLANG_BYTES: FILES.reduce((sum, name) => sum + statSync(packed(name)).size, 0) },
    optimizeDeps: { exclude: ['@yowasp/clang'] },
  }),
  resolveId: { filter: { id: /^virtual:packed-clang$/ }, handler: () => `\0${ID}` },
  load: {
    filter: { id: /virtual:packed-clang$/ },
    handler() {
      const imports = FILES.map(
        (name, at) => `import file${at} from ${JSON.stringify(`${packed(name)}?url`)};`,
      );
      return `${imports.join('\n')}\nexport default { ${FILES.map((name, at) => `'${name}': file${at}`).join()} };`;
    },
  },
  transform: {
    filter: { id: /@yowasp\/clang\/gen\/bundle\.js/ },
    handler(code) {
      if (EDITS.some(([pattern]) => code.search(pattern) === -1))
        this.error("clang's loader has changed");
      return {
        code: EDITS.reduce((edited, [pattern, text]) => edited.replace(pattern, text), code),
        map: null,
      };
    },
  },
};
