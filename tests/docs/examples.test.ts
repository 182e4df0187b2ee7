/**
 * Runs every fenced block of the manual. What follows its opening fence says how:
 *
 *   sh              each command succeeds
 *   console         `$ command`, and then all that it prints; `…` stands for any text
 *   llvm input.ll   a file that the commands of every page can read
 *   ts src/a.ts     an excerpt of that file of the project; `// …` stands for any text
 *   ts, js          a script. It prints the `output` block that follows it, or else a link
 *   markdown        a lesson
 */
import { readFileSync } from 'node:fs';
import { runInThisContext } from 'node:vm';
import * as zlib from 'node:zlib';
import { split } from 'shlex';
import { describe, expect, test } from 'vitest';
import { scripts } from '../../package.json';
import { runProgram } from '../../src/cli/programs';
import * as library from '../../src/library';
import { decodeLink } from '../../src/link/format';
import { readLesson } from '../../src/lessons/format/read';
import { TOOLS } from '../../src/tools';
import { dispatch } from '../../src/tools/dispatch';
import { MemoryHost } from '../../src/tools/memory-host';
import { examiner } from '../../src/workers/lesson/examiner';
import { hasLlvm, LLVM_BIN } from '../support/llvm';
import { pages, tokensOf } from './pages';

const blocks = pages.flatMap(({ path }) =>
  tokensOf(path, 'code').map(({ lang = '', text }, index, all) => {
    const [language, file = ''] = lang.split(' ');
    const output = all.at(index + 1)?.lang === 'output' ? all[index + 1].text : undefined;
    const kind = file === '' ? language : file.includes('/') ? 'excerpt' : 'file';
    return { path, kind, file, text, output };
  }),
);
const blocksOf = (...kinds: string[]) => blocks.filter(({ kind }) => kinds.includes(kind));

const commands = blocksOf('sh').flatMap(({ path, text }) =>
  text.split('\n').map((line) => ({ path, command: line.replace(/ +# .*/, '') })),
);
const sessions = blocksOf('console').map(({ path, text }) => {
  const [command, ...printed] = text.replace(/^\$ /, '').split('\n');
  return { path, command, printed: printed.join('\n') };
});

function filesOf(command: string) {
  const ofCheckout = command.match(/\b(public|examples)\/\S+/g) ?? [];
  return Object.fromEntries([
    ...blocksOf('file').map(({ file, text }) => [file, `${text}\n`]),
    ...ofCheckout.map((file) => [file, readFileSync(file, 'utf8')]),
  ]);
}

/** `opt-22` is LLVM 22's own. */
async function inLlvm(command: string) {
  const host = new MemoryHost('', new Map(Object.entries(filesOf(command))));
  const words = split(command.replace('=opt-22', `=${LLVM_BIN}/opt`)).slice(1);
  await dispatch(TOOLS, words, Object.assign(host, { runProgram }));
  return { stdout: host.output, stderr: host.errors };
}

function irlab(command: string) {
  const [program, ...argv] = split(command.replace(/^npx /, ''));
  expect(program).toBe('irlab');
  return library.run(argv, { files: filesOf(command), allowPlugins: true });
}

function patternOf(text: string, gap: string) {
  const parts = text.split(gap).map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  return parts.join('[^]*');
}

test('every block is of a kind that is run', () => {
  const known = blocksOf('sh', 'console', 'file', 'excerpt', 'ts', 'js', 'output', 'markdown');
  expect(blocks.filter((block) => !known.includes(block))).toEqual([]);
});

test('every file has a name of its own, and a command that reads it', () => {
  const names = blocksOf('file').map(({ file }) => file);
  const words = [...commands, ...sessions].flatMap(({ command }) => command.split(/[ =]/));
  expect(names).toEqual([...new Set(names)].filter((name) => words.includes(name)));
});

describe('commands', () => {
  // The library has no server. `tests/cli/` starts one.
  const ofIrlab = commands.filter(({ command }) => !/^(npm|irlab serve) /.test(command));
  const startsProgram = ({ command }: { command: string }) => /-test=\.|-opt=|-llc=/.test(command);

  test.each(ofIrlab.filter((line) => !startsProgram(line)))('$path: $command', async (line) => {
    const { status, stderr } = await irlab(line.command);
    expect({ status, stderr }).toEqual({ status: 0, stderr });
  });

  // The program is the reader's own, so these can go only as far as starting it.
  test.each(ofIrlab.filter(startsProgram))('$path: $command', async ({ command }) => {
    expect((await irlab(command)).stderr).toMatch(/only irlab's command line can run/);
  });

  test.for(sessions)('$path: $command', async ({ command, printed }, { skip }) => {
    skip(startsProgram({ command }) && !hasLlvm);
    const { stdout, stderr } = await (startsProgram({ command }) ? inLlvm : irlab)(command);
    expect((stdout + stderr).trimEnd()).toMatch(new RegExp(`^${patternOf(printed, '…')}$`));
  });

  test.each(pages)('$path names only scripts that the package has', ({ text }) => {
    const named = Array.from(text.matchAll(/npm (?:run |(?=start|test))([\w:]+)/g), (m) => m[1]);
    expect(Object.keys(scripts)).toEqual(expect.arrayContaining(named));
  });
});

test.each(blocksOf('excerpt'))('$path quotes $file', ({ file, text }) => {
  expect(readFileSync(file, 'utf8')).toMatch(new RegExp(patternOf(text, '  // …\n')));
});

describe('scripts', () => {
  async function printedBy(script: string) {
    const body = script.replace(/^import (.*) from (.*);$/gm, 'const $1 = modules[$2];');
    const lines: string[] = [];
    const log = (...values: unknown[]) => lines.push(values.join(' '));
    const start = runInThisContext(`async (modules, console) => {\n${body}\n}`);
    await start({ irlab: library, 'node:zlib': zlib }, { log });
    return lines.join('\n');
  }
  const all = blocksOf('ts', 'js');

  test.each(all.filter(({ output }) => output))('$path: prints $output', async (block) => {
    expect(await printedBy(block.text)).toBe(block.output);
  });

  test.each(all.filter(({ output }) => !output))('$path: prints a link', async ({ text }) => {
    const link = decodeLink(new URL(await printedBy(text)).hash);
    const [, source, pipeline] = /source: '(.*?)', pipeline: '(.*?)'/.exec(text) ?? [];
    expect(link).toEqual({ work: { source, pipeline } });
  });
});

test.each(blocksOf('markdown'))('$path: the lesson reads, and can be passed', async ({ text }) => {
  const lesson = readLesson(text);
  if (!('steps' in lesson)) throw new Error(`line ${lesson.line}: ${lesson.message}`);
  expect(lesson.steps.at(-1)?.exercise?.answer).toBeDefined();
  expect(await examiner.review(lesson.steps)).toEqual([]);
});
