import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { run } from '../../src/library';
import { MACHINE_IR } from '../../src/reduce/mir';
import { hasLlvm, llvm } from '../support/llvm';

const REPORT = `# RUN: llc -mtriple=amdgcn -mcpu=fiji -run-pass=legalizer %s -o - | FileCheck %s
# CHECK: name: shade
# CHECK-NOT: G_UADDO
--- |
  define void @idle() {
    ret void
  }
  define void @shade(ptr addrspace(1) %in) {
  entry:
    ret void
  }
...
---
name: idle
body: |
  bb.0:
    S_ENDPGM 0
...
---
name: shade
tracksRegLiveness: true
frameInfo:
  maxAlignment: 4
body: |
  bb.0.entry:
    liveins: $vgpr0_vgpr1, $vgpr2, $vgpr9
    %in:_(p1) = COPY $vgpr0_vgpr1
    %seed:_(s32) = G_LOAD %in :: (load (s32) from %ir.in, addrspace 1)
    %step:_(s32) = COPY $vgpr2
    %plain:vgpr_32 = V_MOV_B32_e32 7, implicit $exec, implicit-def $vgpr5
    %start:_(s64) = G_ZEXT %seed
  bb.1:
    %sum:_(s64) = G_PHI %start, %bb.0, %next, %bb.1
    %wide:_(s64) = G_SEXT %step
    %next:_(s64) = nuw nsw G_ADD %sum, %wide
    %byte:_(s8) = G_TRUNC %next
    %same:_(s8) = G_XOR %byte, %byte
    %more:_(s1) = G_ICMP intpred(ne), %same, %byte
    G_BRCOND %more, %bb.1
    G_BR %bb.2
  bb.2:
    $vgpr3 = COPY %step
    S_ENDPGM 0, implicit %next, implicit %plain, implicit $vgpr3
...
`;

async function reduce(text: string, ...flags: string[]) {
  const { files, stderr } = await run(['llvm-reduce', ...flags, 'in.mir'], {
    files: { 'in.mir': text },
  });
  expect(stderr).not.toMatch(/warning|error/);
  return files['reduced.mir'];
}

const opcodesOf = (text: string) => text.match(/(?<= )(G_\w+|COPY|[SV]_\w+)(?=\s)/g);

test('keeps a text, and nothing that it does not need', async () => {
  const reduced = await reduce(REPORT, '--keep-text=nsw G_ADD', '--tidy-names');
  expect(reduced).toContain('%2:_(s64) = nsw G_ADD %0, %1');
  expect(reduced).not.toMatch(/idle|define|frameInfo|liveins|implicit |nuw|G_LOAD|G_PHI/);
});

test("keeps a step of the legalizer, on the RUN line's CPU", async () => {
  const reduced = await reduce(REPORT, '--keep-rewrite=legalizer:G_ICMP: widened to s32');
  expect(opcodesOf(reduced)).toEqual(['G_IMPLICIT_DEF', 'G_ICMP', 'G_BRCOND', 'G_BR']);
});

test('removes the blocks around what it keeps', async () => {
  const reduced = await reduce(REPORT, '--keep-text=G_SEXT');
  expect(reduced.match(/bb\.\d/g)).toEqual(['bb.0']);
  expect(opcodesOf(reduced)).toEqual(['G_IMPLICIT_DEF', 'G_SEXT']);
});

const DIAMOND = `---
name: choose
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $vgpr0
    %x:_(s32) = COPY $vgpr0
    %c:_(s1) = G_TRUNC %x
    G_BRCOND %c, %bb.2
  bb.1:
    %a:_(s32) = G_ADD %x, %x
    G_BRCOND %c, %bb.4
    G_BR %bb.3
  bb.2:
    %b:_(s32) = G_MUL %x, %x
  bb.3:
    %r:_(s32) = G_PHI %a, %bb.1, %b, %bb.2
    G_BRCOND %c, %bb.1
  bb.4:
    %s:_(s32) = G_PHI %a, %bb.1, %r, %bb.3
    S_ENDPGM 0, implicit %s
...
`;

test.skipIf(!hasLlvm)("LLVM's verifier accepts the loss of any one block or edge", () => {
  const read = MACHINE_IR.read(DIAMOND);
  if ('problem' in read) throw new Error(read.problem);
  const deltas = MACHINE_IR.deltas.filter(({ name }) => /blocks|branches/.test(name));
  const texts = deltas.flatMap((delta) =>
    Array.from({ length: delta.count(read.subject) }, (_, start) => {
      return MACHINE_IR.print(
        delta.applied(read.subject, [{ start, end: start + 1 }], MACHINE_IR.clone),
      );
    }),
  );
  expect(texts).toHaveLength(11);
  const all = texts.map((text, at) => text.replace('choose', `choose${at}`)).join('');
  const command = ['llc', '-mtriple=amdgcn', '-run-pass=none', '-x', 'mir', '-o', '-'];
  expect(llvm(command, all).stderr).toBe('');
});

test('keeps an instruction that stays illegal', async () => {
  const stuck = REPORT.replace('G_TRUNC %next', 'G_EXTRACT %next, 3').replaceAll('s8', 's17');
  const reduced = await reduce(stuck, '--keep-failure', '-mcpu=gfx900');
  const { stderr } = await run(['llc', '-run-pass=legalizer', '-mcpu=gfx900'], { stdin: reduced });
  expect(stderr).toMatch(/unable to legalize instruction: .* G_EXTRACT/);
  expect(reduced).not.toContain('G_ADD');
});

test('keeps a RUN line failing, with its checks above it', async () => {
  const reduced = await reduce(REPORT, '--keep-run-failure');
  expect(reduced).toMatch(/^# RUN: llc.*\n# CHECK: name: shade\n# CHECK-NOT: G_UADDO\n/);
  expect(reduced).toContain('G_ADD');
  expect(reduced).not.toContain('G_LOAD');
});

describe('any run of deltas', () => {
  const choice = fc.tuple(fc.constantFrom(...MACHINE_IR.deltas), fc.nat(12), fc.nat(12));
  const texts = fc
    .sample(fc.array(choice, { minLength: 6 }), { seed: 3, numRuns: 12 })
    .map((choices) => {
      const read = MACHINE_IR.read(REPORT);
      if ('problem' in read) throw new Error(read.problem);
      const subject = choices.reduce((module, [delta, start, length]) => {
        return delta.applied(module, [{ start, end: start + length }], MACHINE_IR.clone);
      }, read.subject);
      return MACHINE_IR.print(subject);
    });

  test('leaves a file that loads', () => {
    expect(new Set(texts).size).toBeGreaterThan(8);
    for (const text of texts) expect(MACHINE_IR.read(text)).toHaveProperty('subject');
  });

  test.skipIf(!hasLlvm)('leaves a file that LLVM 22 loads', () => {
    const command = ['llc', '-mtriple=amdgcn', '-run-pass=none', '-x', 'mir', '-o', '-'];
    for (const text of texts) expect(llvm(command, text).stderr).toBe('');
  });
});
