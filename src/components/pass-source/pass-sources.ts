/** The source of the built-in passes, as text. */
import { findLine } from '../../core/support/find-line';

export interface SourceFile {
  /** From `src/passes/`. */
  readonly path: string;
  readonly text: string;
}

const TEXTS = import.meta.glob<string>('../../passes/**/*.ts', {
  query: '?raw',
  import: 'default',
  eager: true,
});

const FILES = Object.entries(TEXTS).map(([path, text]): SourceFile => {
  return { path: path.replace('../../passes/', ''), text };
});

/** Every pass imports these. */
const FRAMEWORK = ['pass.ts', 'reason.ts'];

function importsOf({ path, text }: SourceFile): SourceFile[] {
  return [...text.matchAll(/ from '(\.[^']*)'/g)].flatMap(([, name]) => {
    const target = new URL(name, `file:///passes/${path}`).pathname.replace('/passes/', '');
    return FILES.filter((file) => [`${target}.ts`, `${target}/index.ts`].includes(file.path));
  });
}

/** The file that defines the pass, and then all that it reaches among the passes, by name. */
export function sourceFilesOf(pass: string): SourceFile[] {
  const main = FILES.filter(({ text }) => {
    return text.includes('definePass') && text.includes(`\n  name: '${pass}',`);
  });
  const reached = new Set(main);
  for (const file of reached) {
    for (const other of importsOf(file)) if (!FRAMEWORK.includes(other.path)) reached.add(other);
  }
  return [...main, ...FILES.filter((file) => reached.has(file) && !main.includes(file))];
}

/** A file in which this is a whole line, or else one that holds it. */
export function fileWithLine(files: readonly SourceFile[], line: string): SourceFile | undefined {
  const holders = files.filter(({ text }) => findLine(text, line) !== undefined);
  return holders.find(({ text }) => text.includes(`  ${line}\n`)) ?? holders[0];
}
