import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { run } from '../../src/library';
import { PASSES } from '../../src/passes';
import { filesUnder } from '../support/modules';

const example = (file: string) => readFileSync(`examples/passes/${file}`, 'utf8');
const codeLines = (repro: string) => repro.split('\n').filter((line) => /^[^;]/.test(line));

function withPass(text: string, words: string[], stdin = '') {
  const io = { files: { 'pass.ts': text }, stdin, allowPlugins: true };
  return run([...words, '-load-pass-plugin=pass.ts'], io);
}

const passWith = (body: string) => `
  import * as ir from 'irlab/pass';
  export default ir.definePass({ name: 'mine', run(fn, cx) {
    for (const inst of fn.instructions) {
      ${body}
    }
  } });`;

describe('a short hunt in each built-in pass', () => {
  const changesNoBody = (name: string) =>
    /^(print<|verify|instnamer|extra-|inferattrs|rpo-|globaldce|constmerge|elim-|rel-)|globals-?aa/.test(
      name,
    );
  test.each(PASSES.map(({ name }) => name))('%s', async (name) => {
    const hunt = async (words: string[], files = {}) => {
      const { status, stdout, stderr } = await run(
        ['fuzz', `-passes=${name}`, '--count=11', ...words],
        { files },
      );
      expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
      return /, [1-9]\d* (inputs compared|changed)/.test(stderr);
    };
    let hadWork = await hunt([]);
    // Where random modules give a pass nothing to do, mutations of its own tests do.
    const folder = `tests/passes/${name.replace(/-full$/, '')}`;
    for (const { text } of existsSync(folder) ? filesUnder(folder) : []) {
      hadWork ||= await hunt(['own.ll'], { 'own.ll': text });
    }
    expect(hadWork || changesNoBody(name)).toBe(true);
  });
});

test.each(['inline', 'memcpyopt', 'loop-mssa(licm)'])(
  'a hunt in %s changes most of its modules',
  async (passes) => {
    const { stderr } = await run(['fuzz', `-passes=${passes}`, '--count=60']);
    expect(Number(/(\d+) changed/.exec(stderr)?.[1])).toBeGreaterThan(30);
  },
);

describe('the sample passes', () => {
  const hunt = (name: string) =>
    withPass(example(`${name}.ts`), ['fuzz', `-passes=${name}`, '--count=300']);

  test.each([
    ['divide-to-shift', 'counterexample', /sdiv/],
    ['join-additions', 'counterexample', /add nsw/],
    ['bounds-outward', 'hang', /@llvm\.[su](min|max)/],
  ])('the bug of %s is found and reduced', async (name, kind, code) => {
    const { status, stdout } = await hunt(name);
    expect(status).toBe(1);
    expect(stdout).toMatch(new RegExp(`^; ${kind}: ${name} `));
    expect(codeLines(stdout).join('\n')).toMatch(code);
    expect(codeLines(stdout).length).toBeLessThanOrEqual(7);

    const again = await withPass(example(`${name}.ts`), ['check', `-passes=${name}`], stdout);
    expect(again.stdout + again.stderr).toMatch(
      kind === 'hang' ? /did not finish/ : /counterexample/,
    );
  });

  test.each(['multiply-to-shift', 'reuse-arithmetic'])('%s hunts clean', async (name) => {
    const { status, stderr } = await hunt(name);
    expect(status).toBe(0);
    expect(stderr).toMatch(/, [1-9]\d* changed, .*: no finding/);
  });
});

test('findings are grouped by cause, and each keeps its own while it shrinks', async () => {
  const pass = passWith(`
    if (inst.opcode === 'mul') throw new Error('no products');
    if (inst.opcode === 'xor') cx.rewrite(ir.why\`oops\`, () => ir.setOperand(inst, 0, inst));`);
  const words = [
    'fuzz',
    '-passes=instnamer,mine',
    '--profile=arithmetic',
    '--count=15',
    '-o',
    'out.ll',
  ];
  const { stdout, stderr, files } = await withPass(pass, words);
  expect(stderr).toContain('2 findings');
  const repros = stdout.split(/^(?=; (?:crash|invalid))/m);
  expect(files['out.ll'].trim()).toBe(repros[0].trim());
  const [crash, invalid] = repros.toSorted();
  expect(crash).toMatch(/at pass\.ts:\d+\n.*no products[^]*-passes=mine [^]*= mul /);
  expect(invalid).toMatch(/made invalid IR[^]*= xor /);
  expect(codeLines(crash)).toHaveLength(5);
});

test('mutations of an input find a bug that the input does not show', async () => {
  const words = ['fuzz', '-passes=divide-to-shift', '--count=40', '-'];
  const { stdout } = await withPass(
    example('divide-to-shift.ts'),
    words,
    example('divide-to-shift.ll'),
  );
  expect(stdout).toMatch(/^; counterexample[^]*sdiv/);
});

test.each([
  [['--profile=loop'], "did you mean 'loops'"],
  [['--seed=-1'], '-seed is at least 0'],
  [['--seed=4294967296'], '-seed is at most'],
  [['--count=5'], 'needs -passes'],
  [['-passes='], 'no pass to hunt in'],
  [['-passes=nonsense'], 'unknown pass'],
  [['-passes=dce', '--opt=opt'], "only irlab's command line can run"],
  [['-'], 'defines no function'],
])('%j is refused', async (words, message) => {
  const { status, stderr } = await run(['fuzz', ...words], { stdin: '' });
  expect(status).toBe(1);
  expect(stderr.toLowerCase()).toContain(message.toLowerCase());
});

test('-O2 stands for its pipeline in a hunt', async () => {
  const { status, stderr } = await run(['fuzz', '-O2', '--count=2']);
  expect(stderr).toMatch(/^2 modules .* no finding/);
  expect(status).toBe(0);
});
