/**
 * Loops for scalar evolution: any start, step and test, with values that follow the counter. Narrow
 * counters do wrap. A loop that never ends on some input only costs that input.
 */
import { scalarInteger, WRAPS } from './arithmetic';
import type { Block, Body } from './body';
import { OBJECT_SIZE, someObject } from './memory';
import { BOOLEAN, bytesOf, integer, integerText, type NumberType } from './types';

const I64 = integer(64);
const UPWARDS = ['ult', 'ult', 'slt', 'slt', 'slt', 'ule', 'sle', 'ne', 'ne'];
const DOWNWARDS = ['ugt', 'sgt', 'sgt', 'uge', 'sge', 'ne', 'ne'];

/** A number near zero, or any of an `i8`, so that the loop is short. */
function smallValue(body: Body, type: NumberType): string {
  const { random } = body;
  if (random.chance(0.35)) return integerText(type, random.pick([0, 0, 1, 2, 5, 8, 12, -1, -4]));
  const value = body.safeVariable(type);
  if (type.width === 8 && random.chance(0.5)) return value;
  const operation = random.pick([
    `and ${type.text} ${value}, 15`,
    `and ${type.text} ${value}, 12`,
    `srem ${type.text} ${value}, 11`,
  ]);
  return body.temporary(operation);
}

function test(body: Body, predicate: string, type: NumberType, a: string, b: string): string {
  return body.temporary(`icmp ${predicate} ${type.text} ${a}, ${b}`);
}

/** Something that a pass may know more about than the instruction says. */
function follower(body: Body, type: NumberType, counter: string, limit: string): void {
  const { random } = body;
  const other = random.pick([limit, smallValue(body, type), counter]);
  const arithmetic = (opcode: string): string =>
    body.define(type, `${opcode} ${body.flags(WRAPS, 0.3)}${type.text} ${counter}, ${other}`);
  const widened = (value: string): void => {
    if (type === I64) return;
    body.observe({
      type: I64,
      name: body.temporary(`${random.pick(['sext', 'zext'])} ${type.text} ${value} to i64`),
    });
  };
  random.pick<() => unknown>([
    () => arithmetic(random.pick(['add', 'sub', 'mul'])),
    () => widened(counter),
    () => widened(arithmetic(random.pick(['add', 'sub', 'mul']))),
    () =>
      body.define(
        type,
        `${random.pick(['udiv', 'urem', 'sdiv', 'srem', 'lshr', 'shl', 'and'])} ${type.text} ${counter}, ${random.pick([2, 3, 4, 7])}`,
      ),
    () =>
      body.observe({
        type: BOOLEAN,
        name: test(body, random.pick([...UPWARDS, ...DOWNWARDS]), type, counter, other),
      }),
    () => body.simpleStatements(1),
  ])();
}

export function countedLoop(body: Body, depth = 0): void {
  const { random } = body;
  const type = scalarInteger(body);
  const rises = random.chance(0.7);
  const ends = [random.chance(0.5) ? '0' : smallValue(body, type), smallValue(body, type)];
  const [start, limit] = rises ? ends : ends.reverse();
  // A wide counter that has missed its limit takes too long to come round.
  const predicates = (rises ? UPWARDS : DOWNWARDS).filter(
    (each) => type.width === 8 || each.startsWith('s') || random.chance(0.3),
  );
  const predicate = random.pick(predicates);
  const step = integerText(type, random.pick([1, 1, 1, 1, 2, 3, 4]) * (rises ? 1 : -1));
  const header = body.newBlock('loop', [type, type]);
  const exit = body.newBlock('exit', [type]);
  const [counter, total] = header.phis.map(({ name }) => name);
  const first = [start, smallValue(body, type)];
  const fork = (condition: string, onward: Block, values: string[], result: string): void =>
    body.perform(
      `br i1 ${condition}, ${body.edgeTo(onward, values)}, ${body.edgeTo(exit, [result])}`,
    );
  const leaveUnless = (condition: string): void => {
    const rest = body.newBlock('body');
    fork(condition, rest, [], random.pick([counter, total]));
    body.enter(rest);
  };

  const testsFirst = random.chance(0.3);
  if (!testsFirst && random.chance(0.7))
    fork(test(body, predicate, type, start, limit), header, first, first[1]);
  else body.jump(header, first);
  body.nested(() => {
    body.enter(header);
    if (testsFirst) leaveUnless(test(body, predicate, type, counter, limit));
    if (random.chance(0.25))
      leaveUnless(test(body, random.pick(UPWARDS), type, counter, random.pick(first)));
    for (let left = random.below(3); left > 0; left--) follower(body, type, counter, limit);
    if (depth === 0 && random.chance(0.15)) countedLoop(body, 1);
    const gain = random.pick([counter, counter, limit, '3', body.variable(type)]);
    const sum = body.temporary(
      `${random.pick(['add', 'add', 'add', 'sub', 'xor'])} ${type.text} ${total}, ${gain}`,
    );
    const next = body.temporary(
      `add ${body.flags(rises ? WRAPS : ['nsw'], 0.45)}${type.text} ${counter}, ${step}`,
    );
    if (testsFirst) body.jump(header, [next, sum]);
    else
      fork(
        test(body, predicate, type, random.chance(0.8) ? next : counter, limit),
        header,
        [next, sum],
        random.pick([sum, sum, next, total]),
      );
  });
  body.enter(exit);
}

/** Fills or copies a part of an object, an element at a time. */
export function sweep(body: Body): void {
  const { random, type } = body;
  const [target, source] = [someObject(body), someObject(body)];
  const room = OBJECT_SIZE / bytesOf(type) - 1;
  const counterType = scalarInteger(body);
  const some = body.temporary(
    `and ${counterType.text} ${body.safeVariable(counterType)}, ${room >> 1}`,
  );
  const count =
    counterType === I64 ? some : body.temporary(`zext ${counterType.text} ${some} to i64`);
  const last = random.chance(0.5) ? count : String(room - 1);
  const [header, exit] = [body.newBlock('sweep', [I64]), body.newBlock('swept')];
  const { name: index } = header.phis[0];
  const filler = random.pick(['0', '-1', body.operand(type)]);
  const rises = random.chance(0.7);
  body.jump(header, [rises ? '0' : last]);
  body.nested(() => {
    body.enter(header);
    const element = (object: string): string => {
      const at = random.chance(0.3) ? body.temporary(`add nuw nsw i64 ${index}, 1`) : index;
      return body.temporary(`getelementptr inbounds ${type.text}, ptr ${object}, i64 ${at}`);
    };
    const value = random.chance(0.5)
      ? filler
      : body.temporary(`load ${type.text}, ptr ${element(source)}, align 1`);
    body.perform(`store ${type.text} ${value}, ptr ${element(target)}, align 1`);
    if (random.chance(0.2)) body.simpleStatements(1);
    const next = body.temporary(`add nsw i64 ${index}, ${rises ? 1 : -1}`);
    body.perform(
      `br i1 ${test(body, 'ne', I64, index, rises ? last : '0')}, ${body.edgeTo(header, [next])}, ${body.edgeTo(exit)}`,
    );
  });
  body.enter(exit);
  body.perform(body.call('void', 'touch', [['ptr', target]]));
}

/** Counts how often a number can be shifted before it is zero. */
export function bitLoop(body: Body): void {
  const { random } = body;
  const type = scalarInteger(body);
  const [bits, start] = [body.safeVariable(type), smallValue(body, type)];
  const [header, exit] = [body.newBlock('bits', [type, type]), body.newBlock('counted', [type])];
  const [rest, count] = header.phis.map(({ name }) => name);
  const onward = (value: string, counted: string, result: string): void =>
    body.perform(
      `br i1 ${test(body, 'ne', type, value, '0')}, ${body.edgeTo(header, [value, counted])}, ${body.edgeTo(exit, [result])}`,
    );
  if (random.chance(0.6)) onward(bits, start, start);
  else body.jump(header, [bits, start]);
  body.nested(() => {
    body.enter(header);
    const next = body.temporary(`add ${type.text} ${count}, ${random.pick([1, 1, -1])}`);
    onward(
      body.temporary(`${random.pick(['lshr', 'shl'])} ${type.text} ${rest}, 1`),
      next,
      random.pick([count, next]),
    );
  });
  body.enter(exit);
}
