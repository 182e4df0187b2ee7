import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { disassemble } from '../../src/workers/clang/bitcode';
import { compile } from '../../src/workers/clang/compile';
import { optimize } from '../../src/workers/clang/optimize';
import { Runner } from '../../src/workers/debugger/runner';
import { Engine } from '../../src/workers/engine/engine';
import type { RunRequest } from '../../src/workers/engine/protocol';
import { hasLlvm, LLVM_BIN } from '../support/llvm';

const c = (source: string, flags = '', language: 'c' | 'c++' = 'c') =>
  compile({ source, language, flags, level: 'O2' });

async function traced(request: Partial<RunRequest>) {
  const engine = new Engine();
  await engine.run(
    { source: '', pipeline: 'default<O2>', flags: '', followRunLine: false, ...request },
    () => {},
  );
  return engine;
}

const viewOf = (engine: Engine, compare = false) =>
  engine.view({ hidden: [], unfolded: [], compare }, { reasonCount: 500 });

const SUM = `static int twice(int x) { return 2 * x; }
int sum(int n) {
  int total = 0;
  for (int i = 0; i < n; i++)
    total += twice(i);
  return total;
}
`;

test.each([
  ['', 8],
  ['--target=aarch64-unknown-linux-gnu', 8],
  ['--target=riscv64-unknown-linux-gnu', 8],
  ['--target=wasm32-wasip1', 4],
])('the headers have the sizes and limits of the target %j', async (flags, bytes) => {
  const headers =
    'assert ctype errno float inttypes limits math stdarg stdbool stddef stdint stdio stdlib string time';
  const source = `${headers.replace(/(\w+) ?/g, '#include <$1.h>\n')}
    static_assert(sizeof(size_t) == ${bytes} && sizeof(intptr_t) == ${bytes} && sizeof(int64_t) == 8, "");
    static_assert(SIZE_MAX == (size_t)-1 && UINTPTR_MAX == SIZE_MAX && ULONG_MAX == SIZE_MAX, "");
    static_assert(LONG_MAX == PTRDIFF_MAX && (CHAR_MIN < 0) == ((char)-1 < 0), "");
    void show(int64_t a, size_t b) { printf("%" PRId64 " %zu", a + INT64_C(1), b); }`;
  expect((await c(source, flags)).diagnostics).toEqual([]);
});

test("C++'s library compiles", async () => {
  const source = '#include <vector>\nint last(const std::vector<int> &v) { return v.back(); }';
  expect((await c(source, '', 'c++')).ir).toContain('@_Z4last');
});

test('errors and warnings have their places, counted in characters', async () => {
  const { ir, diagnostics } = await c(
    'int f(void) {\n  /* é */ return nothing;\n}\nint g(void) { }\n',
  );
  expect(ir).toBeUndefined();
  expect(diagnostics[0]).toMatchObject({ severity: 'error', line: 2, column: 18, endColumn: 25 });
  expect((await c('int f(void) { return 1 / 0; }')).diagnostics).toMatchObject([
    { severity: 'warning' },
  ]);
  expect((await c('', '-fnonsense')).diagnostics[0].message).toContain('-fnonsense');
  expect((await c('', '-D"open')).diagnostics[0].message).toContain('quote');
});

describe('the lines of the C', () => {
  test('are in no text, and change no result', async () => {
    const { ir = '', located } = await c(SUM);
    expect(ir).not.toMatch(/!dbg|DILocation|Dwarf|optnone/);
    expect((await traced({ source: located })).output({})).toBe(
      (await traced({ source: ir })).output({}),
    );
    expect((await c(SUM, '-g')).ir).toContain('DILocalVariable');
  });

  test('stay with the instructions and the reasons', async () => {
    const view = viewOf(
      await traced({ source: (await c(SUM)).located, pipeline: 'sroa,instcombine' }),
    );
    const cells = view?.window.rows.flatMap((row) => ('after' in row && row.after) || []);
    const lineOf = (text: string) => cells?.find((cell) => cell.text.includes(text))?.sourceLine;
    expect(['shl', 'icmp', 'call i32 @twice'].map(lineOf)).toEqual([1, 4, 5]);
    const combined = view?.reasons.listed.filter(({ pass }) => pass === 'instcombine');
    expect(combined?.map(({ sourceLine }) => sourceLine)).toEqual(expect.arrayContaining([1, 5]));
  });

  test('say where the behaviour is undefined', async () => {
    const { located = '' } = await c('int main(void) {\n  int zero = 0;\n  return 1 / zero;\n}');
    const setup = {
      source: located,
      pipeline: '',
      flags: '',
      args: [],
      argv: '',
      stdin: '',
      maxSteps: 100,
    };
    const [result] = new Runner().run({ ...setup, sides: [{ label: 'Input' }] }).results;
    expect(result).toMatchObject({ outcome: { kind: 'undefined' }, line: 3 });
  });
});

test("LLVM's own level is a trace, and a comparison says where the two part", async () => {
  const { ir = '' } = await c(SUM);
  const { log } = await optimize({ ir, level: 'O2', flags: '' });
  expect((await traced({ source: log })).output({})).not.toMatch(/alloca|@twice/);
  const noteWith = async (flags: string) =>
    viewOf(await traced({ source: ir, flags, rivalLog: log }), true)?.notes[0];
  expect(await noteWith('')).toContain('both give the same');
  expect(await noteWith('-opt-disable=indvars')).toMatch(/part in @sum: .* LLVM's by indvars/);
  expect((await optimize({ ir, level: 'O2', flags: '-nonsense' })).failure).toContain('-nonsense');
});

test
  .skipIf(!hasLlvm)
  .each([
    'target datalayout = "E-m:e-p:32:32-i64:64"\ntarget triple = "mips-unknown-linux-gnu"\n',
    '',
  ])('bitcode from LLVM 22 keeps the target %j', async (target) => {
  const code = 'define i32 @f(i32 %x) {\n  %same = add i32 %x, 0\n  ret i32 %same\n}\n';
  const text = await disassemble(
    spawnSync(join(LLVM_BIN, 'llvm-as'), { input: target + code }).stdout,
  );
  expect(text).toContain(code);
  expect(text.match(/^target .*\n/gm)?.join('') ?? '').toBe(target);
});
