import { expect, test } from 'vitest';
import { run } from '../../src/library';
import { repairText } from '../../src/paste';

const RULE = '-'.repeat(40);
const pair = (header: string, source: string, target = source) =>
  [RULE, `${header} {`, source, '}', '=>', `${header} {`, target, '}', ''].join('\n');

async function verdicts(pasted: string) {
  const { text, error } = repairText(pasted);
  expect(error).toBeUndefined();
  return (await run(['check'], { stdin: text })).stdout.match(/^@\w+: \w+/gm);
}

test('a report gives @src and @tgt, and its verdict again', async () => {
  const output = pair(
    'define i8 @f(i8 noundef %x) noundef',
    '#0:\n  %#2 = smax i8 %x, 0\n  ret i8 %#2',
    '#0:\n  %#1 = abs i8 %x, 0\n  ret i8 %#1',
  );
  const report = `Alive2 says:\n\n\`\`\`\n${output}Transformation doesn't verify!
ERROR: Value mismatch\n\nExample:\ni8 noundef %x = #xff (255, -1)\n\nSource:\ni8 %#2 = #x00 (0)\n\`\`\``;
  for (const pasted of [report, report.replace(/^/gm, '> '), report.replace('=>', '=&gt;')]) {
    expect(await verdicts(pasted)).toEqual(['@src: counterexample']);
  }
});

test('several pairs are numbered, and share their declarations', async () => {
  const calls = '%entry:\n  call void @use(noundef i8 %0) nothrow\n  ret void';
  const one = pair('declare void @use(i8)\n\ndefine void @f(i8 %0)', calls);
  const { text, error } = repairText(`${one}Transformation seems to be correct!\n\n${one}`);
  expect(error).toBeUndefined();
  expect(text.match(/(?<=^de.*)@\w+/gm)).toEqual(['@use', '@src_1', '@tgt_1', '@src_2', '@tgt_2']);
});

// Each is proved equal to plain instructions, so a spelling that changed its meaning would show.
test.each([
  ['%r = usub_sat i8 %x, 1', '%c = icmp ne i8 %x, 0; %d = sext i1 %c to i8; %r = add i8 %x, %d'],
  ['%r = fshl i8 %x, i8 0, i8 1', '%r = shl i8 %x, 1'],
  ['%b = and i8 %x, 4; %r = ctpop i8 %b', '%b = lshr i8 %x, 2; %r = and i8 %b, 1'],
  [
    '%o = uadd_overflow i8 %x, 1; %c = extractvalue {i8, i1, i24} %o, 1; %r = zext i1 %c to i8',
    '%c = icmp eq i8 %x, 255; %r = zext i1 %c to i8',
  ],
  [
    '%v = insertelement <2 x i8> { 3, poison }, i8 %x, i64 1; %w = shufflevector <2 x i8> %v, <2 x i8> poison, 1, 0; %r = reduce_add <2 x i8> %w',
    '%r = add i8 %x, 3',
  ],
  [
    '%a = alloca i64 8, align 4; memset ptr %a align 1, i8 %x, i64 8; %g = gep inbounds ptr %a, 4 x i64 1; %r = load i8, ptr %g, align 1',
    '%r = add i8 %x, 0',
  ],
  ['%#range_0_%x = !range i8 %x, i8 0, i8 4; %r = lshr i8 %#range_0_%x, 2', '%r = add i8 0, 0'],
  ['%c = icmp eq i8 %x, 5; assume i1 %c; %r = add i8 %x, 0', '%r = add i8 5, 0'],
  [
    '%c = icmp eq i8 %x, 5; br i1 %c, label %#9, label %#3; #9:; assume i1 0; #3:; %r = add i8 %x, 0',
    '%r = add i8 %x, 0',
  ],
  [
    '%f = uitofp i8 %x to float; %a = fabs nnan float %f; %m = fmin float %a, inf; %r = fptoui float %m to i8',
    '%r = add i8 %x, 0',
  ],
])('%s', async (source, target) => {
  const body = (lines: string) => `#0:\n${lines.replaceAll('; ', '\n')}\nret i8 %r`;
  const header = 'define i8 @f(i8 noundef %x, ptr nocapture noread nowrite align(4) %p)';
  const [verdict] = (await verdicts(pair(header, body(source), body(target)))) ?? [];
  expect(verdict).toMatch(/^@src: (proved|tested)/);
});

test('a spelling that is not known stays, with its error', () => {
  const { text, error } = repairText(
    pair('define i8 @f()', '#0:\n  %r = conjure i8 1\n  ret i8 %r'),
  );
  expect(text.split('\n')[(error?.line ?? 0) - 1]).toBe('  %r = conjure i8 1');
});
