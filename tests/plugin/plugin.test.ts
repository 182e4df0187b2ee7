import { readFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { run } from '../../src/library';

const INPUT = `define i32 @f(i32 %x) {
  %a = add nsw i32 %x, 0
  %1 = mul i32 %a, 3
  ret i32 %1
}
`;

/** A plugin whose \`run\` has this body, which starts on line 3. */
function passWith(body: string, top = '') {
  return `import * as ir from 'irlab/pass'; ${top}
export default ir.definePass({ name: 'mine', run(fn, cx) { const [a, b] = fn.instructions;
${body}
} });`;
}

function runWith(pass: string, argv = ['opt', '-S', '-passes=mine'], stdin = INPUT) {
  const io = { stdin, files: { 'p.ts': pass }, allowPlugins: true };
  return run([...argv, '-load-pass-plugin=p.ts'], io);
}

const STARTER = readFileSync('examples/passes/starter.ts', 'utf8');

test('a pass runs among the built-in ones, and gives its reasons', async () => {
  const argv = ['opt', '-S', '-passes=function(my-pass,instnamer)', '-pass-remarks=my'];
  const { status, stdout, stderr } = await runWith(STARTER, argv);
  expect(status).toBe(0);
  expect(stdout).toContain('%i = mul i32 %x, 3');
  expect(stderr).toContain('my-pass in @f: %a adds 0 to %x');
});

test.each([
  ['a byte order mark', `\uFEFF${STARTER}`],
  ['Windows line ends', STARTER.replaceAll('\n', '\r\n')],
  ['a first line for the shell', STARTER.replace(/.*/, '#!/usr/bin/env irlab')],
])('a file with %s does the same, on the same lines', async (_, text) => {
  const argv = ['opt', '-S', '-passes=my-pass'];
  expect(await runWith(text, argv)).toMatchObject({ ...(await runWith(STARTER, argv)), files: {} });
});

test('a file may export several passes, with options', async () => {
  const text = `import { definePass } from 'irlab/pass';
    export const one = definePass({ name: 'one', run() { console.log('one'); } });
    export const two = definePass({
      name: 'two',
      options: { limit: { default: 1, summary: '' }, eager: { default: false, summary: '' } },
      run: (fn, cx) => console.log(cx.options),
      finish: (module) => console.log(module.definitions),
    });`;
  const { stderr } = await runWith(text, ['opt', '-S', '-passes=two<limit=3;eager>,one']);
  expect(stderr).toBe('p.ts:6: {limit: 3, eager: true}\np.ts:7: [@f]\np.ts:2: one\n');
});

test("the file's variables start afresh each time the pass runs", async () => {
  const text = passWith('console.log(++count);', 'let count = 0;');
  expect((await runWith(text, ['opt', '-S', '-passes=mine,mine'])).stderr).toBe(
    'p.ts:3: 1\np.ts:3: 1\n',
  );
});

test('the console shows IR as IR, and survives cycles', async () => {
  const body = `const loop = { n: 1n }; loop.self = loop;
    console.log(b, b.operands, b.type, new Map([[a, new Set(['s'])]]), loop, null);`;
  expect((await runWith(passWith(body))).stderr).toBe(
    'p.ts:4: %1 = mul i32 %a, 3 [%a, 3] i32 Map {%a => Set {"s"}} ' +
      '{n: 1, self: {n: 1, self: {n: 1, self: …}}} null\n',
  );
});

test('the checks that are added to the code do not change its meaning', async () => {
  const body = `enum Kind { first, second }
    class A { n = 0; constructor(readonly k: number) {} } class B extends A { constructor() { super(2); this.n++; } }
    const box = { type: { n: 0 }, all: [0] }, make = () => ({ n: 5 });
    outer: for (let i = 0; i < 3; i++) for (;;) { box.type.n++; continue outer; }
    do (0, box).all[0] += 2; while (box.all[0] < 6)
    while (box.all[0]-- > 4);
    function* two() { for (const n of [1, 2]) yield n }
    console.log(Kind.second, new B(), box, make(), [...two()]);`;
  expect((await runWith(passWith(body))).stderr).toBe(
    'p.ts:10: 1 {n: 1, k: 2} {type: {n: 3}, all: [3]} {n: 5} [1, 2]\n',
  );
});

describe('a fault is blamed on the pass, with status 1', () => {
  const edit = (code: string) => `cx.rewrite(ir.why\`edit\`, () => { ${code} });`;
  test.each([
    ['a.nothing();', 'mine crashed on @f, at p.ts:3\n  TypeError: a.nothing is not'],
    [
      'const f = () => {\nthrow new Error("no"); };\nf();',
      'p.ts:4\n  Error: no\n  called from p.ts:5',
    ],
    ['throw 42;', 'it threw 42'],
    ['const f = () => f();\nf();', 'at p.ts:3\n  RangeError'],
    ['ir.mach(a);', "has no 'mach'; did you mean 'match'"],
    [
      'ir.setFlags(a, 0);',
      'p.ts:3\n  This must hold, and does not: every edit is inside cx.rewrite',
    ],
    [edit('ir.erase(a);'), 'an erased instruction has no uses'],
    ['a.flags = 0;', 'the IR cannot be assigned to'],
    ['b.operands[0] = a;', 'the IR cannot be assigned to'],
    ['cx.rewrite(() => {});', 'write cx.rewrite('],
    [edit('ir.move(b, a);'), 'mine made invalid IR of @f\n  %a'],
    [edit('ir.setOperand(b, 1, ir.integerOfType(ir.integerType(8), 1));'), 'made invalid IR'],
    [edit('ir.replaceAndErase(a, fn.args[0]); ir.setOperand(b, 0, a);'), 'made invalid IR'],
    [edit('ir.setOperand(b, 1, 3);'), ' @f'],
    [edit("new ir.Builder(b).binary('plus', a, a);"), ' @f'],
    ['\nwhile (true) {}', 'mine did not finish on @f, at p.ts:4'],
    ['for (;;) try { for (;;); } catch {}', 'did not finish'],
    ['try { for (;;); } catch {}', 'did not finish'],
    ['const f = (n) => n && f(n - 1) + f(n - 1);\nf(99);', 'did not finish'],
    ['for (;;) console.log(a);', 'Only 1000 lines are shown.'],
    [`for (;;) ${edit('ir.swapOperands(a);')}`, 'did not finish on @f, at p.ts:3\n  edit'],
  ])('%s', async (body, message) => {
    const { status, stderr } = await runWith(passWith(body));
    expect(stderr).toContain(message);
    expect(stderr).not.toContain('bug in irlab');
    expect(status).toBe(1);
  });

  test('a loop whose turns are slow is stopped by the clock', async () => {
    let now = 0;
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => (now += 4000));
    const { stderr } = await runWith(passWith('for (let i = 0; i < 9000; i++);'));
    clock.mockRestore();
    expect(stderr).toContain('did not finish');
  });

  test('in a function other than the one that it was given', async () => {
    const body = `if (fn.name === 'g') ${edit('const [p, q] = fn.module.definitions[0].instructions; ir.move(q, p);')}`;
    const input = `${INPUT}define void @g() { ret void }`;
    const { stderr } = await runWith(passWith(body), ['check', '-passes=mine'], input);
    expect(stderr).toContain('mine made invalid IR of @f');
  });
});

test.each([
  ['\nconst x: = 1;', 'p.ts:2: Unexpected token'],
  ['let x;\nlet x;', "p.ts:2: Identifier 'x' has already been declared"],
  ['', 'it exports no pass'],
  ["\nimport fs from 'node:fs'; fs.x;", 'p.ts:2: Error: a pass is one file, and can import only'],
  ['\n\nfor (;;);', 'p.ts:3: it never finishes loading'],
  [passWith('').replace('mine', 'dce'), "LLVM has a pass named 'dce': call yours 'my-dce'"],
  [passWith('').replace('mine', 'a,b'), 'a pass needs a name of letters'],
  [passWith('').replace('run(', 'runs('), 'mine has no run'],
  [passWith('').replace('run(', 'async run('), 'a pass cannot be async'],
  [passWith('').replace('mine', 'nine'), "unknown pass 'mine'; did you mean 'nine'"],
])('the file %j is refused', async (text, message) => {
  expect(await runWith(text)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(message),
  });
});

test('any reason will do, whether or not it is asked for', async () => {
  const body = "cx.missed('plain'); cx.missed(ir.why`${null} ${a.type} ${[a, b]}`);";
  const argv = ['opt', '-S', '-passes=mine', '-pass-remarks-missed=.'];
  expect((await runWith(passWith(body), argv)).stderr).toMatch(/: plain\n.*: null i32 %a and %1\n/);
});

test('llvm-reduce keeps a bare endless loop going', async () => {
  const pass = passWith("while (fn.instructions.some((i) => i.opcode === 'mul')) {}");
  const argv = ['llvm-reduce', '-passes=dce,mine', '--keep-failure', '-o', '-'];
  const { stdout, stderr } = await runWith(pass, argv);
  expect(stdout).toContain('mul');
  expect(stdout).not.toContain('add');
  expect(stderr).toContain("-passes='mine'");
});

describe('code is run only where that was asked for', () => {
  const files = {
    'p.ts': `throw new Error('it ran');`,
    't.ll': `; RUN: opt -S -load-pass-plugin=%S/p.ts %s\n${INPUT}`,
  };
  test.each([[['opt', '-S', '-load-pass-plugin=p.ts', 't.ll']], [['lit', '-a', 't.ll']]])(
    '%j',
    async (argv) => {
      const said = async (allowPlugins?: boolean) => {
        const { stdout, stderr } = await run(argv, { files, allowPlugins });
        return stdout + stderr;
      };
      expect(await said()).toContain('-load-pass-plugin runs code');
      expect(await said()).not.toContain('it ran');
      expect(await said(true)).toContain('it ran');
    },
  );
});

describe('a slip is named, with its line', () => {
  test.each([
    [
      "new ir.Builder(b).binary('shl', a, 2)",
      /argument 3 of binary .* is 2: .*integerOfType\(type, 2\)/,
    ],
    ['ir.replaceAndErase(a, 0n)', /argument 2 of replaceAndErase .*integerOfType/],
    ['ir.setOperand(b, 1, ir.match(b, "x * C").C)', /argument 3 of setOperand .*integerOfType/],
    [
      'ir.replaceAndErase(b, ir.match(b, "x * C").y)',
      /must be a value of the IR, and is undefined/,
    ],
    ["new ir.Builder(b).binary('lsl', a, a)", /'lsl'; did you mean 'shl'/],
    ["new ir.Builder(b).binary('zext', a, a)", /must be a binary opcode/],
    ["new ir.Builder(b).compare('lt', a, a)", /must be a predicate, and is 'lt'/],
    ['new ir.Builder(fn)', /must be an instruction or a block, and is @f/],
    ["ir.is(a, 'lsl')", /must be an opcode, and is 'lsl'/],
    ["if (a.opcode === 'lsl') return", /'lsl'; did you mean 'shl'/],
    ["switch (a.opcode) { case 'add': case 'mult': }", /'mult'; did you mean 'mul'/],
    ['ir.integerOfType(32, 1)', /must be a type/],
    ['ir.isPowerOfTwo(b.right)', /must be a bigint/],
    ["ir.setFlags(a, 'nsw')", /such as Flag.nsw/],
    ['a.has(ir.Flag.NSW)', /Flag has no 'NSW'/],
    ['ir.knownBits(a)', /such as queryAt/],
    ["ir.match(a, 'x * K')", /no letter 'K': .* C D E are integer constants/],
    ["ir.match(a, 'x >> C')", /'>>s' or '>>u'/],
    ["ir.match(a, 'x + y * C')", /needs parentheses/],
    ["ir.match(a, 'lhs + rhs')", /a name is one letter/],
    ["ir.match(a, 'x +[nws] y')", /'nws' is no flag/],
    ["ir.match(a, 'zxt(x)')", /no operation 'zxt'; did you mean 'zext'/],
    ["ir.match(a, 'zext(x, y)')", /too many operands/],
  ])('%s', async (slip, message) => {
    const { status, stderr } = await runWith(passWith(`cx.rewrite('why', () => { ${slip} });`));
    expect(stderr).toMatch(message);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/(p\.ts:|line )3\b/)]);
  });

  test("and an object of the pass's own may have any opcode", async () => {
    const body =
      "const own = { opcode: 'lsl' }; console.log(own.opcode === 'lsl', a.next?.opcode === 'mul');";
    expect((await runWith(passWith(body))).stderr).toBe('p.ts:3: true true\n');
  });
});
