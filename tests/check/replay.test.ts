/** Inputs that are spelled out, as the solver's are, run as they say. */
import { expect, test } from 'vitest';
import { replayed } from '../../src/check/counterexample';
import { exampleIn } from '../../src/check/verdict';
import type { ChosenCall, InputObject } from '../../src/interpreter/scenario';
import { pairOf } from './pairs';

const at = (object: string, offset = 0n) => ({ object, offset });
const cell = (name: string, address: bigint, rest?: Partial<InputObject>) => ({
  name,
  address,
  size: 16,
  ...rest,
});

test('memory may hold poison and pointers, and arguments may alias', () => {
  const pair = pairOf(
    'define i8 @f(ptr %p, ptr %q) {; %to = load ptr, ptr %p; %r = load i8, ptr %to«|, !noundef !{}»; store i8 7, ptr %q; ret i8 0; }',
  );
  const objects = [
    cell('a', 64n, { pointers: [{ at: 0, value: at('b', 1n) }] }),
    cell('b', 128n, { bytes: [5, 'poison', 'undef'] }),
  ];
  const verdict = replayed(pair, { args: [at('a'), at('b')], objects }, false);
  expect(verdict?.detail).toContain('the target has undefined behaviour');
  expect(verdict && exampleIn(verdict)?.objects).toMatchObject([
    {
      name: 'a',
      pointers: [{ name: '%p', offset: 0 }],
      rows: [{ bytes: Array(8).fill('pointer') }],
    },
    {
      name: 'b',
      rows: [
        { moment: 'start', bytes: [5, 'poison', 'undef', 0] },
        { moment: 'source', bytes: [7, 'poison', 'undef', 0] },
        { moment: 'target', bytes: [5, 'poison', 'undef', 0] },
      ],
    },
  ]);
});

const RARE = '%c = icmp eq i8 %v, 77; ret i1 «%c|false»; }';
const argument = { argument: 0, offset: 0n };

test.each<[string, ChosenCall, boolean]>([
  [
    `declare i8 @g(); define i1 @f(ptr %p) {; call i8 @g(); %v = call i8 @g(); ${RARE}`,
    { after: 1, result: 77n },
    true,
  ],
  [
    `declare i8 @g(i8) memory(none); define i1 @f(ptr %p) {; %v = call i8 @g(i8 2); ${RARE}`,
    { args: [2n], result: 77n },
    true,
  ],
  [
    `declare i8 @g(i8) memory(none); define i1 @f(ptr %p) {; %v = call i8 @g(i8 2); ${RARE}`,
    { args: [3n], result: 77n },
    false,
  ],
  [
    `declare i8 @g(ptr) memory(read); define i1 @f(ptr %p) {; store i8 4, ptr %p; %v = call i8 @g(ptr %p); ${RARE}`,
    { sees: [{ at: argument, value: [4] }], result: 77n },
    true,
  ],
  [
    `declare void @g(ptr); define i1 @f(ptr %p) {; %a = alloca i8; call void @g(ptr %a); %v = load i8, ptr %a; ${RARE}`,
    { writes: [{ at: argument, value: [77] }] },
    true,
  ],
  [
    `declare void @g(ptr readonly); define i1 @f(ptr %p) {; call void @g(ptr %p); %v = load i8, ptr %p; ${RARE}`,
    { writes: [{ at: argument, value: [77] }] },
    false,
  ],
  [
    'declare void @g(ptr); define void @f(ptr %p) {; call void @g(ptr %p); «|load i8, ptr %p»; ret void; }',
    { frees: [argument] },
    true,
  ],
  [
    'declare void @g(); define void @f(ptr %p) «|nounwind» {; call void @g(); ret void; }',
    { ending: 'unwinds' },
    true,
  ],
  [
    'declare void @g() nounwind; define void @f(ptr %p) «|nounwind» {; call void @g(); ret void; }',
    { ending: 'unwinds' },
    false,
  ],
])('a call does what is chosen, as far as its attributes allow: %s', (text, call, isRefuted) => {
  const world = { seed: 0, writes: false, calls: [{ callee: '@g', ...call }] };
  const verdict = replayed(
    pairOf(text),
    { args: [at('a')], objects: [cell('a', 64n)], world },
    false,
  );
  expect(verdict?.kind).toBe(isRefuted ? 'counterexample' : undefined);
});
