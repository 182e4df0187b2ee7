// The declarations of `irlab/pass`, for the editor in the app and for the package.
import { posix } from 'node:path';
import ts from 'typescript';

const ENTRY = 'src/plugin/api.ts';
const RELATIVE_IMPORT = /(from |import\()(['"])(\.[^'"]*)\2/g;

/** The text of each `.d.ts` that the API reaches, by its path from `src/`. */
export function passDeclarations() {
  const { config } = ts.readConfigFile('tsconfig.base.json', (path) => ts.sys.readFile(path));
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, '.');
  const settings = {
    composite: false,
    declaration: true,
    noCheck: true,
    stripInternal: true,
    types: [],
  };
  const program = ts.createProgram([ENTRY], { ...options, ...settings, lib: ['lib.es2023.d.ts'] });
  const declarations = {};
  const reached = new Set([ENTRY]);
  for (const path of reached) {
    const write = (_, text) => {
      // Under Node's own rules of resolution, an import must name its file in full.
      const inFull = text.replace(RELATIVE_IMPORT, (__, start, quote, name) => {
        const whole = [`${name}.ts`, `${name}/index.ts`].find((candidate) => {
          return program.getSourceFile(posix.join(posix.dirname(path), candidate));
        });
        reached.add(posix.join(posix.dirname(path), whole));
        return `${start}${quote}${whole.replace(/ts$/, 'js')}${quote}`;
      });
      declarations[posix.relative('src', path).replace(/ts$/, 'd.ts')] = inFull;
    };
    program.emit(program.getSourceFile(path), write);
  }
  return declarations;
}
