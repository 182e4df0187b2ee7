import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runProgram } from '../../src/cli/programs';
import { TOOLS } from '../../src/tools';
import { dispatch } from '../../src/tools/dispatch';
import { MemoryHost } from '../../src/tools/memory-host';
import type { Host, ProgramResult } from '../../src/tools/tool';
import { hasLlvm, LLVM_BIN } from '../support/llvm';

async function hunt(program: Host['runProgram'], ...words: string[]) {
  const host = Object.assign(new MemoryHost('', new Map()), { runProgram: program });
  const status = await dispatch(TOOLS, ['fuzz', ...words], host);
  return { status, stdout: host.output, stderr: host.errors };
}

/** Hunts in an `opt` that prints its input back, except as `behave` says. */
function huntIn(behave: (text: string, seconds: number) => Partial<ProgramResult> | false) {
  const program: Host['runProgram'] = async (_, text, seconds) => {
    return { status: 0, output: '', stdout: text, ...behave(text, seconds) };
  };
  return hunt(program, '--opt=other', '-passes=a,b<x,y>', '--profile=arithmetic', '--count=12');
}

test('a wrong result is a counterexample', async () => {
  const { status, stdout } = await huntIn((text) => ({
    stdout: text.replaceAll(' sub ', ' add '),
  }));
  expect(status).toBe(1);
  expect(stdout).toMatch(/^; counterexample: other changed[^]*= sub /);
});

test('a crash is known by its message, and the pipeline shrinks', async () => {
  const output = 'Assertion failed\nPLEASE submit a bug report\n0x1234';
  const { stdout, stderr } = await huntIn(
    (text) => / mul /.test(text) && { status: 'SIGABRT', output },
  );
  expect(stdout).toMatch(/^; crash: other ended with SIGABRT\n; +Assertion failed\n; Seen/);
  expect(stdout).toMatch(/RUN: opt -S '?-passes=(a|b<x,y>)'? %s/);
  expect(stderr).toContain('1 finding');
});

test('a candidate that is only slow does not pass for one that never ends', async () => {
  const { stdout, stderr } = await huntIn((text, seconds) => {
    return (/ mul /.test(text) || seconds < 1) && { status: 'timeout' };
  });
  expect(stdout).toMatch(/^; timeout[^]*= mul /);
  expect(stderr).toContain('The hunt ended early');
});

test('syntax that the program cannot read is left out', async () => {
  const refusal = { status: 1, output: 'other: x.ll:1:2: error: expected type' };
  const { status, stderr } = await huntIn(
    (text) => /samesign|disjoint|nneg|trunc n/.test(text) && refusal,
  );
  expect(status).toBe(0);
  expect(stderr).not.toContain('skipped');
});

test('a program that cannot run the pipeline is an error, and no finding', async () => {
  const { stdout, stderr } = await huntIn(() => ({ status: 1, output: "unknown pass name 'a'" }));
  expect(stdout).toBe('');
  expect(stderr).toContain("unknown pass name 'a'");
});

test.skipIf(!hasLlvm)("LLVM's early-cse hunts clean", async () => {
  const opt = `--opt=${join(LLVM_BIN, 'opt')}`;
  const { stderr } = await hunt(runProgram, opt, '-passes=early-cse', '--count=11', '--timeout=30');
  expect(stderr).toMatch(
    /^11 modules at \d+ a second, [1-9]\d* changed, [1-9]\d* inputs compared: no f/,
  );
});
