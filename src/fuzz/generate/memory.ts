/** Statements that use memory. Every access is inside its object, and aligned as it claims. */
import { condition, scalarInteger } from './arithmetic';
import type { Body, Place } from './body';
import { BOOLEAN, bytesOf, float, integer, someConstant, type NumberType } from './types';

/** The size in bytes of every object but a scalar variable. All are aligned to 8. */
export const OBJECT_SIZE = 16;

const STRUCTS: readonly (readonly NumberType[])[] = [
  [integer(32), integer(32), integer(64)],
  [integer(8), integer(8), integer(16), integer(32), float(64)],
  [integer(16, 4), float(32), integer(32)],
];
const PUNNED = [integer(8), integer(16), integer(32), integer(64), float(32), integer(16, 2)];

const structText = (fields: readonly NumberType[]): string =>
  `{ ${fields.map(({ text }) => text).join(', ')} }`;
const alignmentAt = (offset: number, type: NumberType): number =>
  Math.min(8, bytesOf(type), offset === 0 ? 8 : offset & -offset);

function allocate(body: Body, type: string): string {
  const pointer = body.newName('slot');
  body.prologue.unshift(`${pointer} = alloca ${type}, align 8`);
  if (body.random.chance(0.15)) {
    body.prologue.push(body.call('void', 'llvm.lifetime.start.p0', [['ptr', pointer]]));
    body.epilogue.push(body.call('void', 'llvm.lifetime.end.p0', [['ptr', pointer]]));
  }
  return pointer;
}

function fillText(body: Body, pointer: string, size: number): string {
  const byte = String(body.random.pick([0, 0, 1, -1, 42]));
  const args: [string, string][] = [
    ['ptr', pointer],
    ['i8', byte],
    ['i64', String(size)],
    ['i1', 'false'],
  ];
  return body.call('void', 'llvm.memset.p0.i64', args);
}

function newObject(body: Body): string {
  const { random, type } = body;
  if (random.chance(0.25)) {
    body.surroundings.globals.add(`@g = global [${OBJECT_SIZE} x i8] zeroinitializer, align 8`);
    return '@g';
  }
  const array = `[${OBJECT_SIZE / bytesOf(type)} x ${type.text}]`;
  const pointer = allocate(body, random.chance(0.4) ? array : structText(random.pick(STRUCTS)));
  if (random.chance(0.9)) body.prologue.push(fillText(body, pointer, OBJECT_SIZE));
  return pointer;
}

export function someObject(body: Body): string {
  const { objects } = body;
  if (!body.random.chance(1 / (1 + 3 * objects.length))) {
    return body.vary((random) => random.pick(objects));
  }
  objects.push(newObject(body));
  return objects[objects.length - 1];
}

function address(body: Body, type: string, object: string, indices: string): string {
  const flags = body.random.pick(['', 'inbounds ', 'inbounds ', 'inbounds nuw ']);
  return body.temporary(`getelementptr ${flags}${type}, ptr ${object}, ${indices}`);
}

function atOffset(body: Body, object: string, offset: number): string {
  return offset === 0 ? object : address(body, 'i8', object, `i64 ${offset}`);
}

/** A variable as a compiler's front end makes it. Now and then it is left uninitialized. */
function scalarVariable(body: Body): Place {
  const { random, type } = body;
  const pointer = allocate(body, type.text);
  const align = alignmentAt(0, type);
  const first = random.chance(0.5) ? body.locals[0].name : someConstant(random, type);
  if (random.chance(0.9)) {
    body.prologue.push(`store ${type.text} ${first}, ptr ${pointer}, align ${align}`);
  }
  return { pointer, type, align };
}

function field(body: Body): Place {
  const fields = body.random.pick(STRUCTS);
  const index = body.random.below(fields.length);
  const pointer = address(body, structText(fields), someObject(body), `i32 0, i32 ${index}`);
  return { pointer, type: fields[index], align: alignmentAt(0, fields[index]) };
}

function element(body: Body): Place {
  const { random, type } = body;
  const length = OBJECT_SIZE / bytesOf(type);
  const counter = scalarInteger(body);
  const masked = (): string =>
    body.define(counter, `and ${counter.text} ${body.safeVariable(counter)}, ${(length - 1) & 3}`);
  const index = random.chance(0.35)
    ? `${counter.text} ${masked()}`
    : `i64 ${random.below(Math.min(length, 3))}`;
  return {
    pointer: address(body, type.text, someObject(body), index),
    type,
    align: alignmentAt(0, type),
  };
}

/** Some bytes of an object, as a type that they were probably not written as. */
function punned(body: Body): Place {
  const type = body.random.pick(PUNNED);
  const offset = body.random.pick([0, 0, 1, 2, 4, 4, 8]);
  const pointer = atOffset(body, someObject(body), offset);
  return { pointer, type, align: alignmentAt(offset, type) };
}

function eitherPlace(body: Body): Place {
  const [a, b] = [0, 1].map(() => body.random.pick([scalarVariable, element])(body));
  body.places.push(a, b);
  const pointer = body.temporary(
    `select i1 ${condition(body)}, ptr ${a.pointer}, ptr ${b.pointer}`,
  );
  return { ...a, pointer };
}

/** A place whose address has itself been through memory. */
function indirect(body: Body): Place {
  const place = somePlace(body);
  const holder = allocate(body, 'ptr');
  body.perform(`store ptr ${place.pointer}, ptr ${holder}, align 8`);
  return { ...place, pointer: body.temporary(`load ptr, ptr ${holder}, align 8`) };
}

const NEW_PLACES = [
  ...[scalarVariable, element].flatMap((make) => [make, make, make, make]),
  ...[field, field, punned, punned, eitherPlace, indirect],
];

/** Mostly one that has been used before, so that loads meet the stores that feed them. */
export function somePlace(body: Body): Place {
  const { random, places } = body;
  if (places.length > 0 && random.chance(0.65)) return body.vary((chooser) => chooser.pick(places));
  const place = random.pick(NEW_PLACES)(body);
  places.push(place);
  return place;
}

export function load(body: Body, { pointer, type, align } = somePlace(body)): string {
  const isVolatile = !pointer.startsWith('%v') && body.random.chance(0.03);
  const text = `load ${isVolatile ? 'volatile ' : ''}${type.text}, ptr ${pointer}, align ${align}`;
  return body.define(type, text);
}

export function store(body: Body, place = somePlace(body), value = body.operand(place.type)): void {
  body.perform(`store ${place.type.text} ${value}, ptr ${place.pointer}, align ${place.align}`);
}

/** `*p += x`. */
export function update(body: Body): void {
  const place = somePlace(body);
  const { type } = place;
  const opcode = type.isFloat ? 'fadd' : body.random.pick(['add', 'xor', 'sub']);
  const step = body.operand(type);
  store(body, place, body.define(type, `${opcode} ${type.text} ${load(body, place)}, ${step}`));
}

/** Fills or copies an object, or a part of one. */
export function bulk(body: Body): void {
  const { random } = body;
  const size = random.pick([OBJECT_SIZE, OBJECT_SIZE, 8, 8, 4, 3]);
  const part = (object: string): string =>
    atOffset(body, object, size === OBJECT_SIZE ? 0 : random.pick([0, 0, 2, 4, 8]));
  const to = someObject(body);
  if (random.chance(0.25)) {
    body.perform(fillText(body, part(to), size));
    return;
  }
  const from = someObject(body);
  if (random.chance(0.2)) {
    const type = structText(random.pick(STRUCTS));
    const whole = body.temporary(`load ${type}, ptr ${from}, align 8`);
    body.perform(`store ${type} ${whole}, ptr ${to}, align 8`);
    return;
  }
  // What comes from outside the function may be any object of its caller's.
  const areApart = from !== to && [from, to].some((object) => object.startsWith('%slot'));
  const args: [string, string][] = [
    ['ptr', part(to)],
    ['ptr', part(from)],
    ['i64', String(size)],
    ['i1', 'false'],
  ];
  body.perform(body.call('void', `llvm.${areApart ? 'memcpy' : 'memmove'}.p0.p0.i64`, args));
}

/** Lets an outside function read an object, or do what it likes with it. */
export function escape(body: Body): void {
  const { random, type } = body;
  const args: [string, string][] = [['ptr', someObject(body)]];
  if (random.chance(0.6)) body.perform(body.call('void', 'touch', args));
  else {
    const promises = 'nounwind willreturn memory(argmem: read)';
    body.define(type, body.call(type.text, `peek.${type.suffix}`, args, promises));
  }
}

export function comparePlaces(body: Body): void {
  const [a, b] = [somePlace(body), somePlace(body)];
  body.define(BOOLEAN, `icmp ${body.random.pick(['eq', 'ne'])} ptr ${a.pointer}, ${b.pointer}`);
}

export function lookUp(body: Body): void {
  const { random } = body;
  const type = scalarInteger(body);
  const table = `@table.${type.suffix}`;
  const entries = [3, 0, -1, 8].map((entry) => `${type.text} ${entry}`).join(', ');
  body.surroundings.globals.add(`${table} = constant [4 x ${type.text}] [${entries}], align 8`);
  const index = random.chance(0.5)
    ? String(random.below(4))
    : body.define(type, `and ${type.text} ${body.safeVariable(type)}, 3`);
  const pointer = address(body, type.text, table, `${type.text} ${index}`);
  load(body, { pointer, type, align: alignmentAt(0, type) });
}
