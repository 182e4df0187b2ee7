/** Declaring intrinsics. The table gives their attributes as text, so this sits by the parser. */
import { AttributeList } from '../ir/attributes';
import { addGlobal, setGlobalName, setFunctionAttributes } from '../ir/edit';
import { IRFunction } from '../ir/function';
import {
  INTRINSICS,
  intrinsicType,
  matchIntrinsic,
  overloadName,
  type Intrinsic,
  type IntrinsicName,
} from '../ir/intrinsics';
import { Module } from '../ir/module';
import { scalarType, scalarWidth, type FunctionType, type Type } from '../ir/types';
import { toSigned, wrap } from '../numeric/integer';
import { present } from '../support/invariant';
import { parseFunctionAttributes, parseValueAttributes } from './parse/attributes';
import { Parser } from './parse/state';

const attributeLists = new Map<Intrinsic, AttributeList>();

function parserOf(text: string): Parser {
  const parser = new Parser(text, new Module(''));
  parser.advance();
  return parser;
}

/** The attributes that every declaration of the intrinsic has, whatever was written. */
export function intrinsicAttributes(intrinsic: Intrinsic, type: FunctionType): AttributeList {
  const list = listedAttributes(intrinsic);
  const range = list.result.get('range');
  if (!range?.type || !range.numbers) return list;
  // The table gives a range in one width, and each overload has it in its own.
  const [listedWidth, scalar] = [scalarWidth(range.type), scalarType(type.result)];
  const numbers = range.numbers.map((n) => wrap(toSigned(n, listedWidth), scalarWidth(scalar)));
  return list.withResult(list.result.with({ name: 'range', type: scalar, numbers }));
}

function listedAttributes(intrinsic: Intrinsic): AttributeList {
  const known = attributeLists.get(intrinsic);
  if (known) return known;
  const list = parseAttributeList(intrinsic.attributes);
  attributeLists.set(intrinsic, list);
  return list;
}

/** Reads attributes as a table gives them. */
export function parseAttributeList(texts: Intrinsic['attributes']): AttributeList {
  return new AttributeList(
    parseFunctionAttributes(parserOf(texts.fn)).inline,
    parseValueAttributes(parserOf(texts.result), 'r'),
    texts.parameters.map((text) => parseValueAttributes(parserOf(text), 'p')),
  );
}

/** Structs without names all give one suffix, so a number tells their overloads apart. */
function declaredName(module: Module, intrinsic: Intrinsic, overloads: readonly Type[]): string {
  const name = overloadName(intrinsic, overloads);
  if (!overloads.some((type) => type.kind === 'struct' && type.name === '')) return name;
  const type = intrinsicType(intrinsic, overloads);
  let number = 0;
  while ((module.symbols.get(`${name}.${number}`)?.valueType ?? type) !== type) number++;
  return `${name}.${number}`;
}

/** `declareIntrinsic(module, 'llvm.umax', [I32])` finds or adds `@llvm.umax.i32`. */
export function declareIntrinsic(
  module: Module,
  name: IntrinsicName,
  overloads: readonly Type[] = [],
): IRFunction {
  const intrinsic = present(INTRINSICS.get(name), `the intrinsic ${name}`);
  const type = intrinsicType(intrinsic, overloads);
  const fullName = declaredName(module, intrinsic, overloads);
  const existing = module.symbols.get(fullName);
  if (existing?.valueType === type && existing.kind === 'function') return existing;
  if (existing) setGlobalName(existing, `${fullName}.renamed`);
  const fn = new IRFunction(fullName, type, module.layout.programSpace);
  const isValid = matchIntrinsic(intrinsic, type) !== undefined;
  if (isValid) setFunctionAttributes(fn, intrinsicAttributes(intrinsic, type));
  return addGlobal(module, fn);
}
