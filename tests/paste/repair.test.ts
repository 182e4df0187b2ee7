import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { printModule } from '../../src/core/syntax/print-module';
import { run } from '../../src/library';
import { repairText } from '../../src/paste';
import { dumpsIn } from '../../src/paste/dumps';
import { diagnosticsOf, moduleOf } from '../support/modules';

const CLEAN = `; RUN: opt -passes=simplifycfg -S %s
@motto = constant [9 x i8] c"a <b> & c"
@table = global <2 x i32> <i32 8, i32 16>

; Doubles what is at most 12.
define i32 @twice(i8 %0) {
  %2 = zext i8 %0 to i32
  %3 = icmp ult i32 %2, 13
  br i1 %3, label %4, label %6

4:
  %5 = shl i32 %2, 1
  br label %6

6:
  %7 = phi i32 [ %5, %4 ], [ 16, %1 ]
  store i32 17, ptr @table, align 8
  ret i32 %7
}
`;

const meaning = (text: string) => printModule(moduleOf(text));
const eachLine = (change: (line: string, number: number) => string) => (text: string) =>
  `${text
    .trimEnd()
    .split('\n')
    .map((line, index) => change(line, index + 1))
    .join('\n')}\n`;

const DAMAGE = {
  'a quoted reply': eachLine((line) => `> ${line}`),
  'a diff': (text: string) =>
    `--- /dev/null\n+++ b/a.ll\n@@ -0,0 +1,9 @@\n${eachLine((line) => `+${line}`)(text)}`,
  'cat -n': eachLine((line, number) => `${String(number).padStart(6)}\t${line}`),
  'grep -n': eachLine((line, number) => `${number + 95}:${line}`),
  'numbers with bars': eachLine((line, number) => `${String(number).padStart(3)} | ${line}`),
  'non-breaking spaces': (text: string) => text.replaceAll(' ', '\u00a0'),
  CRLF: (text: string) => text.replaceAll('\n', '\r\n'),
  'HTML entities': (text: string) =>
    text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;'),
};

const OTHER_DAMAGE = {
  'a byte order mark': (text: string) => `\ufeff${text}`,
  'zero-width spaces': (text: string) => text.replaceAll('%', '%\u200b'),
  'curly quotes': (text: string) => text.replace(/"(.*)"/, '“$1”'),
  'colour codes': (text: string) => text.replaceAll('define', '\u001b[1;31mdefine\u001b[0m'),
  'a mail archive': (text: string) => text.replace(/ ?@(?=table|twice)/g, ' at '),
  'plus signs alone': eachLine((line) => `+${line}`),
  'numbers on lines of their own': eachLine((line, number) => `${number}\n${line}`),
  'numbers with no gap': eachLine((line, number) => `${number}${line}`),
  'numbers run into one line': (text: string) =>
    eachLine((line, number) => `${number}${line || ' '}`)(text).replaceAll('\n', ''),
  'lost line breaks': (text: string) => text.replace(/; Doubles.*/, '').replaceAll('\n', ' '),
  'a fence': (text: string) => `It breaks:\n\`\`\`llvm\n${text}\`\`\`\nThanks!`,
  'a fence left open': (text: string) => `~~~\n${text}`,
  'a pre element': (text: string) =>
    `<p>See</p>\n<pre><code>${DAMAGE['HTML entities'](text)}</code></pre>`,
  'prose with no fence': (text: string) =>
    `Hi all,\n\nthis fails (again:\n${text}\nCheers, at last`,
  'a dump banner': (text: string) => `*** IR Dump After SROAPass on twice ***\n${text}`,
};

describe('damage from copying', () => {
  it.each(Object.entries({ ...DAMAGE, ...OTHER_DAMAGE }))('undoes %s', (_, damage) => {
    const { text, repairs, error } = repairText(damage(CLEAN));
    expect(error).toBeUndefined();
    expect(meaning(text)).toBe(meaning(CLEAN));
    expect(repairs.length > 0).toBe(text !== damage(CLEAN));
  });

  it('undoes two kinds, one on top of the other', () => {
    const pairs = fc.shuffledSubarray(Object.entries(DAMAGE), { minLength: 2, maxLength: 2 });
    const property = fc.property(pairs, (layers) => {
      const damaged = layers.reduce((text, [, damage]) => damage(text), CLEAN);
      expect(meaning(repairText(damaged).text)).toBe(meaning(CLEAN));
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it('never throws, and reports an error exactly when the text does not load', () => {
    const noise = fc.constantFrom(
      '```\n',
      '> ',
      '\n',
      '(',
      '"',
      ';',
      '+',
      ' at ',
      'mul (',
      '!7',
      '3',
    );
    const edits = fc.array(fc.tuple(fc.nat(CLEAN.length), fc.nat(12), noise), { maxLength: 5 });
    const property = fc.property(edits, (list) => {
      const damaged = list.reduce(
        (t, [at, cut, s]) => t.slice(0, at) + s + t.slice(at + cut),
        CLEAN,
      );
      const { text, error, diagnosis } = repairText(damaged);
      const loads = diagnosticsOf(text).every(({ severity }) => severity !== 'error');
      return diagnosis !== undefined || loads === !error;
    });
    expect(fc.check(property, { seed: 1, numRuns: 300 })).toMatchObject({ failed: false });
  });

  it('leaves text that loads alone', () => {
    const text = `; > 1 &lt; 2\r\n@s = constant [2 x i8] c"\u00a0"\r\ndeclare void @f() #9`;
    expect(repairText(text)).toMatchObject({ text, repairs: [] });
  });

  it.each([
    'defin void @f() {\n  ret void\n}\n',
    'declar void @f()\n',
    'define i8 @f() {\n  rte i8 0\n}',
  ])('leaves a mistake for the parser to point at: %j', (mistake) => {
    const text = `${CLEAN}${mistake}`;
    expect(repairText(text)).toMatchObject({ text, repairs: [], error: expect.anything() });
  });

  it('restores the indentation of MIR', () => {
    const clean =
      '---\nname: f\nbody: |\n  bb.0:\n    %0:_(s32) = COPY $vgpr0\n    $vgpr1 = COPY %0\n...\n';
    const { text, error } = repairText(`My input:\n${clean.replace(/^ +/gm, '')}\nAny ideas?`);
    expect({ text, error }).toEqual({ text: clean });
  });
});

describe('a bug report', () => {
  const fence = (text: string) => `\`\`\`\n${text}\n\`\`\`\n`;
  const returning = (value: number) => `define i8 @f() {\n  ret i8 ${value}\n}`;

  it.each([
    ['Run `opt -S -passes="sroa,dce" a.ll`.', 'opt -S -passes="sroa,dce"'],
    ['It hangs with -passes=gvn-sink, always.', 'opt -passes=gvn-sink'],
    [fence('$ build/bin/opt -gvn-sink \\\n  -S < a.ll | grep -c phi'), 'opt -gvn-sink -S'],
    [fence('llc -run-pass legalizer a.mir'), 'llc -run-pass legalizer'],
    ['I cannot opt out of this.', undefined],
  ])('takes the command from %j', (prose, command) => {
    expect(repairText(`${prose}\n${fence(returning(1))}`).command).toBe(command);
  });

  it.each([
    `Input:\n${fence('int f() { return 1; }')}${fence(returning(1))}gives\n${fence(returning(2))}`,
    `Input:\n${returning(1)}\nOutput:\n${returning(2)}\n`,
  ])('offers a choice between its pieces of IR', (report) => {
    expect(repairText(report)).toMatchObject({
      text: `${returning(1)}\n`,
      choices: ['@f, 3 lines', '@f, 3 lines'],
    });
    expect(repairText(report, 1)).toMatchObject({ text: `${returning(2)}\n`, chosen: 1 });
  });

  it('prefers a piece that loads', () => {
    const report = `${fence('define i8 @f() {\n  ...\n}')}In full:\n${fence(returning(2))}`;
    expect(repairText(report).chosen).toBe(1);
  });

  it('reads the dumps of a log', () => {
    const log = [
      `*** IR Dump At Start ***\n${returning(1)}`,
      '*** IR Dump After DCEPass on f omitted because no change ***',
      `; *** IR Dump After SROAPass on f ***\n${returning(2)}`,
    ].join('\n');
    expect(dumpsIn(log).map(({ when, pass, unit }) => [when, pass, unit])).toEqual([
      ['start', '', ''],
      ['after', 'SROAPass', 'f'],
    ]);
    expect(repairText(log).text).toBe(`${returning(2)}\n`);
  });
});

describe('a function without its module', () => {
  it('gets declarations, and loses what dangles', () => {
    const { text, repairs, error } = repairText(`
define linkonce_odr i32 @f(i32 %x) #0 comdat personality ptr @handler !dbg !4 {
    #dbg_value(i32 %x, !5, !DIExpression(), !6)
  %v = load i16, ptr addrspace(1) @count, !tbaa !7, !range !8
  %r = call swiftcc i32 (ptr, ...) @log(ptr @0, i16 %v) #1, !dbg !6
  ret i32 %r
}
!7 = !{!9, !9, i64 0}
!8 = !{i16 0, i16 9}`);
    expect(error).toBeUndefined();
    expect(text).toContain('declare swiftcc i32 @log(ptr, ...)');
    expect(text).toContain('declare i32 @handler(...)');
    expect(text).toContain('@count = external addrspace(1) global i16');
    expect(text).toContain('@count, !range !8');
    expect(repairs).toContain('Dropped 1 debug record whose metadata is missing');
  });

  it('is told which struct type it lacks', () => {
    const { error } = repairText('define void @f() {\n  %p = alloca %node, align 8\n  ret void\n}');
    expect(error?.message).toContain('%node');
  });

  it('has its removed constant expressions turned into instructions', () => {
    const { text, error } = repairText(`@g = global i8 0
define i64 @f(i8 %k) {
  switch i8 %k, label %end [ i8 0, label %end ]
end:
  %p = phi i64 [ zext (i1 icmp eq (i8* @g, i8* null) to i64), %0 ], [ zext (i1 icmp eq (i8* @g, i8* null) to i64), %0 ]
  ret i64 add (i64 mul nuw (i64 ptrtoint (i8* @g to i64), i64 2), i64 1)
}`);
    expect(error).toBeUndefined();
    expect(text.split('\n').slice(2, 5)).toEqual([
      '  %icmp.expr = icmp eq i8* @g, null',
      '  %zext.expr1 = zext i1 %icmp.expr to i64',
      '  switch i8 %k, label %end [ i8 0, label %end ]',
    ]);
    expect(text).toMatch(/(%\S+) = mul nuw i64 ptrtoint \(i8\* @g to i64\), 2\n.* = add i64 \1, 1/);
  });
});

describe('what is not IR text', () => {
  const decoded = (bytes: Uint8Array) => new TextDecoder().decode(bytes);

  it.each([
    ['int twice(int x) {\n  return 2 * x;\n}', /C source.*clang -S -emit-llvm/],
    ['#include <vector>\nstd::vector<int> v;', /C\+\+ source.*clang\+\+/],
    ['pub fn one() -> u8 { 1 }', /Rust source.*rustc/],
    [decoded(Uint8Array.of(0x42, 0x43, 0xc0, 0xde, 0x35, 0x14, 0, 0)), /bitcode.*llvm-dis/],
    [decoded(Buffer.from(`\ufeff${CLEAN}`, 'utf16le')), /iconv -f UTF-16 /],
    [decoded(Buffer.from(CLEAN, 'utf16le').swap16()), /iconv -f UTF-16BE /],
    [decoded(Buffer.from('@s = constant [1 x i8] c"é"', 'latin1')), /not UTF-8/],
    [CLEAN.replaceAll('\n', ' '), /line breaks of this text were lost/],
  ])('is named, by repair and by opt (%#)', async (stdin, sentence) => {
    expect(await run(['repair'], { stdin })).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(sentence),
    });
    expect((await run(['opt', '-S'], { stdin })).stderr).toMatch(sentence);
  });
});

describe('irlab repair', () => {
  const stdin = DAMAGE['a quoted reply'](CLEAN);

  it('prints the text, and lists the repairs on standard error', async () => {
    expect(await run(['repair'], { stdin })).toMatchObject({
      status: 0,
      stdout: CLEAN,
      stderr: "repair: Removed the '>' that quoted each line\n",
    });
  });

  it('is pointed to by opt', async () => {
    expect((await run(['opt', '-S'], { stdin })).stderr).toContain("'irlab repair'");
  });

  it('refuses a block that is not there', async () => {
    expect((await run(['repair', '-block=2'], { stdin })).stderr).toContain('no block 2');
  });
});
