import { expect, test, vi } from 'vitest';
import { checkRefinement } from '../../src/check';
import { exampleIn } from '../../src/check/verdict';
import { solveInProcess } from '../../src/in-process-solver';
import { moduleOf } from '../support/modules';
import { pairOf } from './pairs';

vi.setConfig({ testTimeout: 60_000 });

const V = '<vscale x 2 x i32>';
const verdictOn = (text: string) => checkRefinement(pairOf(text), solveInProcess);
const step = (offset: string, attributes = '') =>
  `define ptr @f(ptr %p) ${attributes} {; %n = call i64 @llvm.vscale.i64(); %m = shl i64 %n, 3
    %r = getelementptr «${V}, ptr %p, i64 1|i8, ptr %p, i64 ${offset}»; ret ptr %r; }`;

test('a proof for some values of vscale is bounded', async () => {
  expect(await verdictOn(step('%m'))).toEqual({
    kind: 'bounded',
    detail: 'with vscale at 1 and 2, it holds for all inputs',
  });
});

test('it is a whole proof if vscale_range allows no other value', async () => {
  expect(await verdictOn(step('32', 'vscale_range(4,4)'))).toMatchObject({ kind: 'proved' });
  expect(await verdictOn(step('%m', 'vscale_range(4,16)'))).toMatchObject({
    kind: 'bounded',
    detail: expect.stringContaining('at 4 and 8'),
  });
});

test('a scalable size taken for a fixed one is refuted, in a module that can be run', async () => {
  const verdict = await verdictOn(step('8'));
  expect(verdict.kind).toBe('counterexample');
  expect(verdict.detail).toMatch(/^with vscale at 2, /);
  const [fn] = moduleOf(exampleIn(verdict)?.source.module ?? '').definitions;
  expect(fn.instructions[2].details.elementType).toMatchObject({ length: 4, scalable: false });
});

test('the position of a scalable part is scaled', async () => {
  const wide = '<vscale x 4 x i32>';
  const halves = (position: number) => `define ${V} @f(${wide} %v, ${V} %x) {
    «%w = call ${wide} @llvm.vector.insert(${wide} %v, ${V} %x, i64 0)
     %r = call ${V} @llvm.vector.extract(${wide} %w, i64 2)|%r = call ${V} @llvm.vector.extract(${wide} %v, i64 ${position})»
    ret ${V} %r; }`;
  expect(await verdictOn(halves(2))).toMatchObject({ kind: 'bounded' });
  expect(await verdictOn(halves(0))).toMatchObject({ kind: 'counterexample' });
});

test('a vector whose bytes do not grow with vscale is declined', async () => {
  const text = `define void @f(ptr %p) {; «store <vscale x 2 x i1> zeroinitializer, ptr %p|store i8 0, ptr %p»; ret void; }`;
  expect(await verdictOn(text)).toMatchObject({ kind: 'unknown' });
});
