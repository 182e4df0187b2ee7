import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { AliasAnalysis, argumentLocation, locationOf } from '../../../src/core/analysis/alias';
import { parseAliasPipeline } from '../../../src/core/analysis/alias/pipeline';
import { Captured, findCaptures } from '../../../src/core/analysis/captures';
import { cloneModule } from '../../../src/core/ir/clone';
import { setFunctionAttributes } from '../../../src/core/ir/edit';
import { AA_EVAL, answerLines, evaluate, withAnswer } from '../../support/aa-eval';
import { hasLlvm, llvm } from '../../support/llvm';
import { moduleOf } from '../../support/modules';

/** `bytes` bytes at `%p + stride × extension(%i or %j, with a constant) + offset`. Indices have 4 bits. */
const access = fc.record({
  index: fc.constantFrom('i', 'j'),
  opcode: fc.constantFrom('add', 'add', 'sub', 'mul'),
  constant: fc.integer({ min: -2, max: 3 }),
  flags: fc.constantFrom('', 'nsw', 'nuw', 'nuw nsw'),
  extension: fc.constantFrom('sext', 'zext', 'zext nneg'),
  stepFlags: fc.constantFrom('', 'inbounds', 'inbounds nuw'),
  stride: fc.constantFrom(0, 1, 2, 3, 4, 6),
  offset: fc.integer({ min: -8, max: 8 }),
  bytes: fc.constantFrom(1, 2, 4),
});
type Access = typeof access extends fc.Arbitrary<infer Each> ? Each : never;

function textOf(name: string, a: Access) {
  return `%${name}.index = ${a.opcode} ${a.flags} i4 %${a.index}, ${a.constant}
    %${name}.wide = ${a.extension} i4 %${name}.index to i64
    %${name}.row = getelementptr ${a.stepFlags} [${a.stride} x i8], ptr %p, i64 %${name}.wide
    %${name}.at = getelementptr ${a.stepFlags} i8, ptr %${name}.row, i64 ${a.offset}
    %${name} = load i${8 * a.bytes}, ptr %${name}.at`;
}

/** Nothing where a flag makes the address poison. */
function startOf(a: Access, i: number, j: number) {
  const compute = (x: number, y: number) => ({ add: x + y, sub: x - y, mul: x * y })[a.opcode];
  const operand = a.index === 'i' ? i : j;
  const unsigned = compute(operand, a.constant) & 15;
  const signed = unsigned < 8 ? unsigned : unsigned - 16;
  if (a.flags.includes('nsw') && signed !== compute(operand, a.constant)) return undefined;
  if (a.flags.includes('nuw') && unsigned !== compute(operand & 15, a.constant & 15)) {
    return undefined;
  }
  if (a.extension === 'zext nneg' && signed < 0) return undefined;
  const row = a.stride * (a.extension === 'sext' ? signed : unsigned);
  return a.stepFlags.includes('nuw') && (row < 0 || a.offset < 0) ? undefined : row + a.offset;
}

test('what is said of two addresses holds for every value of their indices', () => {
  const indices = Array.from({ length: 16 }, (_, at) => at - 8);
  const answers = new Set<string>();
  const holds = fc.property(access, access, (a, b) => {
    const body = `${textOf('a', a)}\n${textOf('b', b)}\nret void`;
    const [fn] = moduleOf(`define void @f(ptr %p, i4 %i, i4 %j) {\n${body}\n}`).functions;
    const [first, second] = fn.instructions.filter((inst) => inst.opcode === 'load');
    const { kind, offset } = new AliasAnalysis(fn).alias(locationOf(first), locationOf(second));
    answers.add(kind);
    const isRight = (i: number, j: number) => {
      const [x, y] = [startOf(a, i, j), startOf(b, i, j)];
      if (x === undefined || y === undefined) return true;
      if (offset !== undefined && Number(offset) !== y - x) return false;
      const meet = x < y + b.bytes && y < x + a.bytes;
      return { no: !meet, may: true, partial: meet, must: x === y }[kind];
    };
    return indices.every((i) => indices.every((j) => isRight(i, j)));
  });
  fc.assert(holds, { seed: 1, numRuns: 1500 });
  expect([...answers]).toEqual(expect.arrayContaining(['no', 'may', 'partial']));
});

const PIPELINES = ['default', 'basic-aa', 'tbaa,scoped-noalias-aa', 'globals-aa,basic-aa', ''];

test.skipIf(!hasLlvm).each(PIPELINES)("-aa-pipeline=%s gives LLVM 22's answers", (pipeline) => {
  const text = readFileSync('tests/core/analysis/alias-cases.ll', 'utf8');
  const lines = answerLines(llvm(['opt', ...AA_EVAL, `-aa-pipeline=${pipeline}`], text).stderr);
  const module = moduleOf(text);
  const parsed = parseAliasPipeline(pipeline);
  if ('names' in parsed) module.aliasAnalyses = parsed.names;
  const answers = cloneModule(module).definitions.flatMap((fn) => [...evaluate(fn)]);
  expect(answers.map((answer, at) => withAnswer(lines[at], answer))).toEqual(
    lines.map((line) => withAnswer(line)),
  );
});

test('an unknown analysis is refused by name', () => {
  expect(parseAliasPipeline('basic-aa,tbba')).toEqual({
    error: expect.stringMatching(/'tbba'.*tbaa/),
  });
});

test('an object is private until it is captured, and answers follow the attributes of callees', () => {
  const [fn, callee, harmless] = moduleOf(`
    define void @f(ptr %p) {
      %a = alloca i8
      %early = load ptr, ptr %p
      call void @callee(ptr %a)
      %late = load ptr, ptr %p
      store i8 0, ptr %a
      store i8 0, ptr %early
      store i8 0, ptr %late
      ret void
    }
    declare void @callee(ptr)
    declare void @harmless(ptr captures(none))`).functions;
  const stores = fn.instructions.filter((inst) => inst.opcode === 'store');
  const [local, ...loaded] = stores.map(locationOf);
  const answers = (aliases: AliasAnalysis) => loaded.map((each) => aliases.overlap(local, each));
  const plain = new AliasAnalysis(fn);
  expect(answers(plain)).toEqual(['may', 'may']);
  expect(answers(new AliasAnalysis(fn, true))).toEqual(['no', 'may']);
  setFunctionAttributes(callee, harmless.attributes);
  expect(answers(plain)).toEqual(['no', 'no']);
});

test('a call reaches as far as its length, and a search at most that far', () => {
  const [fn] = moduleOf(`
    target triple = "x86_64-unknown-linux-gnu"
    define void @f(ptr %p, i64 %n) {
      call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
      call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %p, i64 %n, i1 false)
      call ptr @memchr(ptr %p, i32 0, i64 8)
      call void @f(ptr %p, i64 8)
      ret void
    }
    declare ptr @memchr(ptr, i32, i64)`).functions;
  const calls = fn.instructions.filter((inst) => inst.opcode === 'call');
  expect(calls.map((call) => argumentLocation(call, 0))).toMatchObject([
    { size: 8n, isUpperBound: false },
    { size: 'onward' },
    { size: 8n, isUpperBound: true },
    { size: 'anywhere' },
  ]);
});

test('each capture says what it gives away', () => {
  const [fn] = moduleOf(`
    define ptr @f(ptr %p, ptr %q) {
      %value = load i8, ptr %p
      %next = getelementptr i8, ptr %p, i64 1
      %same = icmp eq ptr %next, %q
      store ptr %p, ptr %q, !captures !{!"read_provenance"}
      ret ptr %next
    }`).functions;
  const captures = findCaptures(fn.args[0])?.map(({ inst, components }) => [
    inst.opcode,
    components,
  ]);
  expect(Object.fromEntries(captures ?? [])).toEqual({
    icmp: Captured.address,
    store: Captured.readProvenance,
    ret: Captured.all,
  });
});
