import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runProgram } from '../../src/cli/programs';
import { TOOLS } from '../../src/tools';
import { dispatch } from '../../src/tools/dispatch';
import type { ProgramResult, RunProgram } from '../../src/tools/llvm/protocol';
import { MemoryHost } from '../../src/tools/memory-host';
import { hasLlvm, hasOlderLlvm, LLVM_BIN, OLDER_LLVM_BIN } from '../support/llvm';

async function hunt(program: RunProgram, ...words: string[]) {
  const host = Object.assign(new MemoryHost('', new Map()), { runProgram: program });
  const status = await dispatch(TOOLS, ['fuzz', ...words], host);
  return { status, stdout: host.output, stderr: host.errors };
}

type Pass = (text: string, seconds: number) => string | Partial<ProgramResult>;

/** Hunts in an `opt` whose passes `a` and `b` give a new text, or else end the run. */
function huntIn(passes: { a?: Pass; b?: Pass }) {
  const program: RunProgram = async ({ command, input, seconds }) => {
    if (command.includes('--version'))
      return { status: 0, stdout: 'LLVM version 22.0.0\n', stderr: '' };
    const dumps = command.includes('-print-changed');
    const dump = (title: string) =>
      `*** IR Dump ${title} ***\n; ModuleID = 'x'\n${text.replace(/^; ModuleID.*\n/, '')}`;
    let text = input;
    let stderr = dumps ? dump('At Start') : '';
    const names = (/-passes=\S+/.exec(command.join(' '))?.[0].match(/\b[ab]\b/g) ?? []) as (
      | 'a'
      | 'b'
    )[];
    for (const [index, name] of names.entries()) {
      if (!dumps) stderr += ` Running pass ${index + 1} ${name} on [module]\n`;
      const result = passes[name]?.(text, seconds) ?? text;
      if (typeof result !== 'string')
        return { status: 1, stdout: '', ...result, stderr: stderr + (result.stderr ?? '') };
      const isChange = result !== text;
      text = result;
      if (dumps && isChange) stderr += dump(`After ${name} on [module]`);
    }
    return { status: 0, stdout: text, stderr };
  };
  return hunt(program, '--opt=other', '-passes=a,b<x,y>', '--profile=arithmetic', '--count=12');
}

test('counterexamples are grouped by the pass that is guilty', async () => {
  const { status, stdout, stderr } = await huntIn({
    a: (text) => text.replaceAll(' xor ', ' and '),
    b: (text) => text.replaceAll(' sub ', ' add '),
  });
  expect(status).toBe(1);
  expect(stdout).toMatch(/^; counterexample: a miscompiles[^]*?-passes=a %s[^]*?= xor /m);
  expect(stdout).toMatch(/^; counterexample: b miscompiles[^]*?-passes=b<x,y>' %s[^]*?= sub /m);
  expect(stderr).toContain('2 findings');
});

test('a crash is known by its message, and the pipeline shrinks', async () => {
  const stderr = 'Assertion failed\nPLEASE submit a bug report\n0x1234';
  const found = await huntIn({
    a: (text) => (/ mul /.test(text) ? { status: 'SIGABRT', stderr } : text),
  });
  expect(found.stdout).toMatch(
    /^; crash: a crashes on the module\n; +Assertion failed\n; +It ended with SIGABRT/,
  );
  expect(found.stdout).toContain('RUN: opt -S -passes=a %s');
  expect(found.stderr).toContain('1 finding');
});

test('a candidate that is only slow does not pass for one that never ends', async () => {
  const { stdout, stderr } = await huntIn({
    a: (text, seconds) => (/ mul /.test(text) || seconds < 1 ? { status: 'timeout' } : text),
  });
  expect(stdout).toMatch(/^; timeout[^]*= mul /);
  expect(stderr).toContain('The hunt ended early');
});

test('a program that cannot run the pipeline is an error, and no finding', async () => {
  const { stdout, stderr } = await huntIn({ a: () => ({ stderr: "unknown pass name 'a'" }) });
  expect(stdout).toBe('');
  expect(stderr).toContain("unknown pass name 'a'");
});

test.for([
  { name: 'LLVM 22', bin: LLVM_BIN, isThere: hasLlvm },
  { name: 'LLVM 19', bin: OLDER_LLVM_BIN, isThere: hasOlderLlvm },
])(
  'early-cse hunts clean in $name, which reads every module',
  async ({ bin, isThere }, { skip }) => {
    skip(!isThere);
    const opt = `--opt=${join(bin, 'opt')}`;
    const { stderr } = await hunt(
      runProgram,
      opt,
      '-passes=early-cse',
      '--count=11',
      '--timeout=30',
    );
    expect(stderr).toMatch(
      /^11 modules at \d+ a second, [1-9]\d* changed, [1-9]\d* inputs compared: no f/,
    );
  },
);
