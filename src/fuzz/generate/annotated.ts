/** Accesses that are more than a plain load or store: atomic, volatile, or with promises in metadata. */
import { scalarInteger } from './arithmetic';
import type { Body, Place } from './body';
import { somePlace } from './memory';
import { BOOLEAN, bytesOf } from './types';

/** An atomic access needs an integer that is aligned to its size. */
function atomicPlace(body: Body): Place {
  const place = somePlace(body);
  const { type, align } = place;
  if (type.lanes === 1 && !type.isFloat && align >= bytesOf(type)) return place;
  const scalar = scalarInteger(body);
  body.surroundings.globals.add(`@shared.${scalar.suffix} = global ${scalar.text} 0, align 8`);
  return { pointer: `@shared.${scalar.suffix}`, type: scalar, align: 8 };
}

export function atomic(body: Body): void {
  const { random } = body;
  const { pointer, type, align } = atomicPlace(body);
  const value = (): string => `${type.text} ${body.operand(type)}`;
  const order = (strong: string): string =>
    `${random.pick(['unordered', 'monotonic', strong, 'seq_cst'])}, align ${align}`;
  random.pick<() => unknown>([
    () => body.define(type, `load atomic ${type.text}, ptr ${pointer} ${order('acquire')}`),
    () => body.perform(`store atomic ${value()}, ptr ${pointer} ${order('release')}`),
    () => body.define(type, `load volatile ${type.text}, ptr ${pointer}, align ${align}`),
    () => body.perform(`store volatile ${value()}, ptr ${pointer}, align ${align}`),
    () =>
      body.define(
        type,
        `atomicrmw ${random.pick(['xchg', 'add', 'sub', 'and', 'or', 'umax'])} ptr ${pointer}, ${value()} ${random.pick(['monotonic', 'acq_rel'])}`,
      ),
    () => {
      const pair = body.temporary(
        `cmpxchg ptr ${pointer}, ${value()}, ${value()} seq_cst monotonic`,
      );
      body.define(BOOLEAN, `extractvalue { ${type.text}, i1 } ${pair}, 1`);
    },
    () => body.perform(`fence ${random.pick(['acquire', 'release', 'seq_cst'])}`),
  ])();
}

const TYPE_TREE = ['!0 = !{!"types"}', '!1 = !{!"byte", !0, i64 0}'];

/** The tag of `!tbaa` for a size. Where a run puns types, it is undefined and is left out. */
function typeTag(body: Body, { type }: Place): string {
  const size = bytesOf(type);
  const lines = [
    `!${10 + size} = !{!"number${size}", !1, i64 0}`,
    `!${40 + size} = !{!${10 + size}, !${10 + size}, i64 0}`,
  ];
  for (const line of [...TYPE_TREE, ...lines]) body.surroundings.globals.add(line);
  return `!tbaa !${40 + size}`;
}

export function annotatedLoad(body: Body): void {
  const { random } = body;
  const place = somePlace(body);
  const { pointer, type, align } = place;
  const range = `!range !{${type.text} ${random.pick([0, 0, -4])}, ${type.text} ${random.pick([2, 16, 100])}}`;
  const promises = [
    typeTag(body, place),
    '!noundef !{}',
    ...(type.lanes === 1 && !type.isFloat ? [range] : []),
  ];
  const chosen = promises.filter((promise) =>
    random.chance(promise.includes('noundef') ? 0.2 : 0.5),
  );
  body.define(type, [`load ${type.text}, ptr ${pointer}, align ${align}`, ...chosen].join(', '));
}

export function annotatedStore(body: Body): void {
  const place = somePlace(body);
  const { pointer, type, align } = place;
  body.perform(
    `store ${type.text} ${body.operand(type)}, ptr ${pointer}, align ${align}, ${typeTag(body, place)}`,
  );
}

export function expectation(body: Body): void {
  const type = scalarInteger(body);
  const args = [body.variable(type), String(body.random.below(2))].map(
    (value): [string, string] => [type.text, value],
  );
  body.define(type, body.call(type.text, `llvm.expect.${type.suffix}`, args));
}
