import { describe, expect, test } from 'vitest';
import { SourceText } from '../../src/core/support/diagnostic';
import { run } from '../../src/library';
import { loadMachineModule } from '../../src/mir/load';
import { hasLlvm, llvm } from '../support/llvm';
import { fileOf } from './support/machine';

const WORD = '%0:_(s32) = G_IMPLICIT_DEF';
const ADDRESS = '%0:_(p0) = G_IMPLICIT_DEF';
const LLC = ['llc', '-mtriple=amdgcn', '-x', 'mir', '-o', '-'];

/** The fault is on the last line. */
const FAULTS: [message: string, ...lines: string[]][] = [
  ["no generic opcode 'G_ADDD'; did you mean 'G_ADD'", WORD, '%1:_(s32) = G_ADDD %0, %0'],
  ['%9 is never defined', WORD, '%1:_(s32) = G_ADD %0, %9'],
  ['%0 is s64 here, but s32 earlier', WORD, '$vgpr0 = COPY %0(s64)'],
  ["expected '=' after the results", '%0:_(s32) COPY $vgpr0'],
  ['expected a type', '%0:_(i32) = COPY $vgpr0'],
  ['the number of lanes must be from 2', '%0:_(<0 x s32>) = G_IMPLICIT_DEF'],
  ['bb.4 is not defined', 'G_BR %bb.4'],
  ["'lt' is not one of the predicates", WORD, '%1:_(s1) = G_ICMP intpred(lt), %0, %0'],
  ['G_ADD takes 2 operands, not 1', WORD, '%1:_(s32) = G_ADD %0'],
  ['to have one type, but they are s64 and s32', WORD, '%1:_(s64) = G_ADD %0, %0'],
  ['needs a result wider than s32', WORD, '%1:_(s16) = G_ZEXT %0'],
  ['2 parts of s32 are 64 bits, not s96', WORD, '%1:_(s96) = G_MERGE_VALUES %0, %0'],
  ['cannot split s32 into <2 x s8>', WORD, '%1:_(<2 x s8>), %2:_(<2 x s8>) = G_UNMERGE_VALUES %0'],
  ['reaches outside s32', WORD, '%1:_(s16) = G_EXTRACT %0, 17'],
  ['needs an i32', '%0:_(s32) = G_CONSTANT i64 1'],
  ['$vgpr0 has 32 bits and s64 has 64', '%0:_(s64) = COPY $vgpr0'],
  [
    'an alignment must be a power of two',
    ADDRESS,
    '%1:_(s32) = G_LOAD %0 :: (load (s32), align 3)',
  ],
  ["expected 'load' or 'store'", ADDRESS, '%1:_(s32) = G_LOAD %0 :: (read (s32))'],
  ['cannot fit s64 in s32', ADDRESS, '%1:_(s32) = G_LOAD %0 :: (load (s64))'],
  ['wider than the s32 in memory', ADDRESS, '%1:_(s32) = G_ZEXTLOAD %0 :: (load (s32))'],
  ['a float cannot hold 0.1 exactly', '%0:_(s32) = G_FCONSTANT float 0.1'],
  ['finds no s32 in s32', WORD, '%1:_(s32) = G_EXTRACT_VECTOR_ELT %0, %0'],
  ['comes after S_ENDPGM', 'S_ENDPGM 0', WORD],
  [
    'does not dominate that use',
    '%c:_(s1) = G_IMPLICIT_DEF',
    'G_BRCOND %c, %bb.2',
    'bb.1:',
    WORD,
    'bb.2:',
    '$vgpr0 = COPY %0',
  ],
];

const diagnosticsOf = (text: string) => loadMachineModule(new SourceText(text)).diagnostics;

describe.each(FAULTS)('%s', (message, ...lines) => {
  const text = fileOf(lines).replace('body:', 'tracksRegLiveness: true\nbody:');

  test('is reported on its line', () => {
    const [found] = diagnosticsOf(text);
    expect(found.message).toContain(message);
    expect(text.split('\n')[found.line - 1].trim()).toBe(lines.at(-1));
  });

  test.skipIf(!hasLlvm)('is refused by LLVM 22 too', () => {
    expect(llvm([...LLC, '-run-pass=none'], text).status).not.toBe(0);
  });
});

test.each([
  ['name: f\nbodyy: |\n  bb.0:\n', 2, "no key 'bodyy'; did you mean 'body'"],
  ['body: |\n  bb.0:\n', 1, "needs a 'name:'"],
  ['name: f\nbody: [\n', 3, 'not valid YAML'],
  ['name: f\n---\nname: f\n', 3, "'f' is defined twice"],
  ['--- |\n  define void @g() {\n    ret i32 0\n  }\n...\n', 3, 'void'],
  ['--- |\n  declare void @g()\n...\n---\nname: f\n', 5, 'no function @f'],
  ['--- |\n  target triple = "aarch64"\n...\n', 2, "does not cover the target 'aarch64'"],
])('a fault in the container is positioned: %j', (text, line, message) => {
  expect(diagnosticsOf(text)).toMatchObject([{ line, message: expect.stringContaining(message) }]);
});

test('line ends, a byte order mark and a margin make no difference', async () => {
  const clean = fileOf([WORD, '%1:_(s8) = G_TRUNC %0', 'S_ENDPGM 0, implicit %1']);
  const print = (stdin: string) => run([...LLC, '-run-pass=legalizer'], { stdin });
  const expected = await print(clean);
  expect(expected.stdout).toContain('G_TRUNC %0(s32)');
  expect(await print(`\ufeff${clean.replaceAll('\n', '\r\n')}`)).toEqual(expected);
  expect(await print(`# A report\n${clean}`.replaceAll('\n', '\r'))).toEqual(expected);
  expect(await print(clean.replace(/^(?![-.])(?=.)/gm, '  '))).toEqual(expected);
});

const UNCOVERED = [
  WORD,
  '%1:_(<4 x s32>) = G_IMPLICIT_DEF',
  '%2:_(s32) = G_INTRINSIC intrinsic(@llvm.amdgcn.s.buffer.load), %1, %0, 0',
  '$vgpr0 = COPY %2',
];

test('each function that is not covered is named, and the others are still legalized', async () => {
  const named = (name: string, lines: string[]) =>
    fileOf(lines).replace('name: f', `name: ${name}`);
  const covered = [WORD, '%1:_(s32) = G_UREM %0, %0', '$vgpr0 = COPY %1'];
  const stdin = named('first', UNCOVERED) + named('second', covered) + named('third', UNCOVERED);
  const { status, stdout, stderr } = await run([...LLC, '-run-pass=legalizer'], { stdin });
  expect(status).toBe(1);
  expect(stderr.match(/in function: \w+/g)).toEqual(['in function: first', 'in function: third']);
  const failed = stdout
    .split('name: ')
    .slice(1)
    .map((text) => text.includes('failedISel: true'));
  expect(failed).toEqual([true, false, true]);
  expect(stdout).toContain('G_AMDGPU_RCP_IFLAG');
});

test.each([
  [['-mtriple=aarch64'], "the target 'aarch64'"],
  [['-mcpu=gfx1200'], "the CPU 'gfx1200'"],
  [['-mattr=+mad-mix-insts'], "the target feature '+mad-mix-insts'"],
  [['-run-pass=regbankselect'], 'the machine pass'],
  [[], 'this llvm.amdgcn.s.buffer.load'],
])('what irlab does not cover is not called illegal: %j', async (flags, what) => {
  const stdin = fileOf(UNCOVERED);
  const { status, stderr } = await run([...LLC, '-run-pass=legalizer', ...flags], { stdin });
  expect(status).toBe(1);
  expect(stderr).toContain(`irlab does not cover ${what}`);
  expect(stderr).not.toContain('unable to legalize');
});
