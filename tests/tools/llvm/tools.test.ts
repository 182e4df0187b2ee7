import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runProgram } from '../../../src/cli/programs';
import { run } from '../../../src/library';
import { decodeLink } from '../../../src/link/format';
import { TOOLS } from '../../../src/tools';
import { dispatch } from '../../../src/tools/dispatch';
import type { RunProgram } from '../../../src/tools/llvm/protocol';
import { MemoryHost } from '../../../src/tools/memory-host';
import { CRASHING, filling, MADE_INVALID, MISCOMPILED } from '../../support/faults';
import { hasLlvm, hasOlderLlvm, LLVM_BIN, OLDER_LLVM_BIN } from '../../support/llvm';

async function irlab(
  words: string[],
  files: Record<string, string>,
  program: RunProgram = runProgram,
) {
  const commands: string[] = [];
  const host = Object.assign(new MemoryHost('', new Map(Object.entries(files))), {
    runProgram: ((job) => (commands.push(job.command.join(' ')), program(job))) as RunProgram,
  });
  const status = await dispatch(TOOLS, words, host);
  return {
    status,
    stdout: host.output,
    stderr: host.errors,
    files: Object.fromEntries(host.files),
    commands,
  };
}

const BUILDS = [
  { name: 'LLVM 22', bin: LLVM_BIN, isThere: hasLlvm },
  { name: 'LLVM 19', bin: OLDER_LLVM_BIN, isThere: hasOlderLlvm },
];

describe.for(BUILDS)('in $name', ({ bin, isThere }) => {
  const opt = `-opt=${join(bin, 'opt')}`;
  const real = (words: string[], input: string) =>
    runProgram({ command: [join(bin, 'opt'), ...words], input, seconds: 60 });

  test.skipIf(!isThere)(
    'check names the wrong pass of a preset, and shows the IR before it',
    async () => {
      const { status, stdout } = await irlab(['check', opt, '-O2', 'in.ll'], {
        'in.ll': filling(2) + MISCOMPILED,
      });
      expect(status).toBe(1);
      expect(stdout).toMatch(/^@fill0: tested[^]*^@pick: counterexample[^]*%x = poison/m);
      expect(stdout).toMatch(
        /first wrong invocation: simplifycfg miscompiles @pick \(pass number \d+\)/,
      );
      expect(stdout).toMatch(/The IR just before simplifycfg:[^]*switch i8/);
    },
  );

  test.skipIf(!isThere)('check names a crash, and invalid IR', async () => {
    const crash = await irlab(
      ['check', opt, '-passes=sroa,nary-reassociate', 'in.ll', '-o=before.ll'],
      { 'in.ll': filling(1) + CRASHING },
    );
    expect(crash.stdout).toMatch(
      /nary-reassociate crashes on @empty \(pass number 4\)[^]*#0 llvm::Nary/,
    );
    expect(crash.files['before.ll']).toMatch(/@fill0.*\n +%z = mul/);
    const invalid = await irlab(['check', opt, '-passes=sroa,gvn-sink,dce', 'in.ll'], {
      'in.ll': MADE_INVALID,
    });
    expect(invalid.stdout).toMatch(/gvn-sink makes invalid IR of @either[^]*must be a GlobalValue/);
    expect([crash.status, invalid.status]).toEqual([1, 1]);
  });

  test.skipIf(!isThere)('check reads a log that was made without irlab', async () => {
    const { stderr: log } = await real(
      [
        '-disable-output',
        '-passes=sroa,simplifycfg,instsimplify',
        '-print-changed',
        '-print-module-scope',
      ],
      MISCOMPILED,
    );
    const { status, stdout } = await run(['check', 'x.log'], { files: { 'x.log': log } });
    expect(stdout).toContain('first wrong invocation: simplifycfg miscompiles @pick\n');
    expect(status).toBe(1);
  });

  test.skipIf(!isThere)('llvm-reduce cuts a crash in bitcode to one pass', async () => {
    const { stdout: bitcode } = await real([], filling(30) + CRASHING);
    const words = [
      'llvm-reduce',
      opt,
      '-passes=function(sroa,nary-reassociate),default<O1>',
      '-keep-failure',
      'in.bc',
    ];
    const { stderr, files } = await irlab(words, { 'in.bc': bitcode });
    expect(stderr).toContain("The pipeline is -passes='nary-reassociate'");
    expect(files['reduced.ll'].split('\n').length).toBeLessThan(15);
    expect((await real(['-passes=nary-reassociate'], files['reduced.ll'])).status).toBe('SIGFPE');
  });

  test.skipIf(!isThere)(
    'llvm-reduce keeps a change by one pass of a preset, in IR that LLVM 22 printed',
    async () => {
      const input = `define i8 @f(ptr captures(none) %p, i8 %x) {
      %s = alloca i8
      call void @llvm.lifetime.start.p0(ptr %s)
      store i8 %x, ptr %s
      %y = load i8, ptr %s
      ret i8 %y
    }`;
      const { stderr, files } = await irlab(
        ['llvm-reduce', opt, '-O2', '-keep-change=sroa', 'in.ll'],
        { 'in.ll': input },
      );
      expect(stderr).toContain("-passes='sroa'");
      expect(files['reduced.ll']).toContain('alloca');
    },
  );

  test.skipIf(!isThere)(
    'lit runs and regenerates a test of a pass that irlab lacks',
    async ({ onTestFinished }) => {
      const folder = mkdtempSync(join(tmpdir(), 'irlab-test-'));
      onTestFinished(() => rmSync(folder, { recursive: true }));
      const path = join(folder, 'fence.ll');
      const text = `; RUN: opt -passes=lower-atomic %s -o %t\n; RUN: opt -S %t | FileCheck %s
; RUN: not opt -passes=no-such-pass < %s
define void @f() {\n; CHECK: fence seq_cst\n  fence seq_cst\n  ret void\n}\n`;
      writeFileSync(path, text);
      expect((await irlab(['lit', opt, path], { [path]: text })).stdout).toMatch(/^FAIL/);
      const { stdout, files } = await irlab(['lit', opt, '--update-tests', path], { [path]: text });
      expect(stdout).toContain('PASS');
      expect(files[path]).toMatch(/CHECK-LABEL: .*@f[^]*CHECK-NEXT: +ret void/);
    },
  );

  test.skipIf(!isThere)('llvm-reduce keeps the failure of llc on Machine IR', async () => {
    const input = `---\nname: f\nbody: |\n  bb.0:\n    %0:_(s32) = COPY $vgpr0\n    %1:_(s32) = G_ADD %0, %0
    %2:_(s7) = G_TRUNC %1\n    %3:_(s7) = G_FADD %2, %2\n    %4:_(s32) = G_ANYEXT %3\n    $vgpr0 = COPY %4\n...\n`;
    const words = [
      'llvm-reduce',
      `-llc=${join(bin, 'llc')}`,
      '-mtriple=amdgcn',
      '-run-pass=legalizer',
      '-keep-failure',
      'in.mir',
    ];
    const { stderr, files } = await irlab(words, { 'in.mir': input });
    expect(stderr).toContain('unable to legalize');
    expect(files['reduced.mir']).toContain('G_FADD');
    expect(files['reduced.mir']).not.toContain('G_ADD');
  });
});

describe.skipIf(!hasLlvm)('in LLVM 22', () => {
  const opt = `-opt=${join(LLVM_BIN, 'opt')}`;

  test('a miscompilation in a module too large to dump is bisected, reduced and reported', async () => {
    const words = [
      'llvm-reduce',
      opt,
      '-O2',
      '-keep-miscompile',
      'in.ll',
      '-report=bug.md',
      '-base=https://example.org/',
    ];
    const { stderr, files, commands } = await irlab(words, { 'in.ll': filling(120) + MISCOMPILED });
    expect(
      commands.filter((command) => command.includes('-print-before-pass-number')).length,
    ).toBeGreaterThan(5);
    expect(stderr).toContain("The pipeline is -passes='simplifycfg'");
    expect(files['reduced.ll'].split('\n').length).toBeLessThan(30);
    expect(commands.filter((command) => command.includes('--version'))).toHaveLength(1);
    const report = files['bug.md'];
    expect(report).toMatch(
      /LLVM version 22[^]*opt -S -passes=simplifycfg reduced.ll[^]*The output is[^]*counterexample/,
    );
    const link = decodeLink(/\(https:\/\/example.org\/(#.*)\)/.exec(report)?.[1] ?? '');
    if (!('work' in link)) throw new Error(link.error);
    const { source, after = '', engine } = link.work;
    expect(engine).toBeUndefined();
    expect((await run(['check', 'a', 'b'], { files: { a: source, b: after } })).stdout).toContain(
      'counterexample',
    );
  });

  test('llvm-reduce keeps the failure of llc on IR', async () => {
    const input = `${filling(3)}define void @g(ptr %p) {\n  %v = call i32 @llvm.amdgcn.workitem.id.x()\n  store i32 %v, ptr %p\n  ret void\n}\ndeclare i32 @llvm.amdgcn.workitem.id.x()`;
    const words = [
      'llvm-reduce',
      `-llc=${join(LLVM_BIN, 'llc')}`,
      '-mtriple=x86_64',
      '-keep-failure',
      'in.ll',
    ];
    const { stderr, files } = await irlab(words, { 'in.ll': input });
    expect(stderr).toMatch(/Selection crashes on @g\n +LLVM ERROR: Cannot select/);
    expect(files['reduced.ll']).not.toContain('@fill');
  });

  test('a pipeline that the program refuses is an error in its words', async () => {
    const { stderr } = await irlab(['check', opt, '-passes=no-such-pass', 'in.ll'], {
      'in.ll': CRASHING,
    });
    expect(stderr).toMatch(
      /error: opt refused to run, and said:\n.*unknown pass name 'no-such-pass'/,
    );
  });

  test('output that irlab cannot read has no verdict, and says why', async () => {
    const newer: RunProgram = async (job) => {
      const result = await runProgram(job);
      return { ...result, stdout: result.stdout.replace(' mul ', ' mul unheardof ') };
    };
    const { status, stdout } = await irlab(
      ['check', opt, '-passes=sroa', 'in.ll'],
      { 'in.ll': filling(1) },
      newer,
    );
    expect(stdout).toMatch(/^@fill0: unknown: irlab cannot read this IR: /);
    expect(status).toBe(0);
  });
});

test.skipIf(!hasOlderLlvm)('check names the pass that hangs in LLVM 19', async () => {
  const input = `define i8 @f(i8 %a, i8 %b) {
    %low = call i8 @llvm.umin.i8(i8 %a, i8 %b)
    %high = call i8 @llvm.umax.i8(i8 0, i8 %a)
    %r = call i8 @llvm.umax.i8(i8 %low, i8 %high)
    ret i8 %r
  }`;
  const words = [
    'check',
    `-opt=${join(OLDER_LLVM_BIN, 'opt')}`,
    '-timeout=2',
    '-passes=nary-reassociate,dce',
    'in.ll',
  ];
  expect((await irlab(words, { 'in.ll': input })).stdout).toContain('nary-reassociate hangs on @f');
});

test('a test that requires assertions runs only in a build that has them', async () => {
  const verdictIn = async (build: string) => {
    const program: RunProgram = async () => ({
      status: 0,
      stdout: `LLVM version 23.0.0git\n  ${build}.\n`,
      stderr: '',
    });
    const files = { 'a.ll': '; REQUIRES: asserts\n; RUN: opt -debug-only=gvn < %s\n' };
    return (await irlab(['lit', '-opt=mine', 'a.ll'], files, program)).stdout.split(':')[0];
  };
  expect(await verdictIn('Optimized build with assertions')).toBe('PASS');
  expect(await verdictIn('Optimized build')).toBe('UNSUPPORTED');
});

test('a program that is no LLVM is named', async () => {
  const { stderr } = await irlab(['check', '-opt=true', '-O2', 'in.ll'], { 'in.ll': CRASHING });
  expect(stderr).toContain("'true' does not answer --version as LLVM's opt does");
});
