/** Declaring intrinsics. The table gives their attributes as text, so this sits by the parser. */
import { AttributeList } from '../ir/attributes';
import { addGlobal, setFunctionAttributes } from '../ir/edit';
import { IRFunction } from '../ir/function';
import { INTRINSICS, intrinsicType, overloadName, type Intrinsic } from '../ir/intrinsics';
import { Module } from '../ir/module';
import type { Type } from '../ir/types';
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
export function intrinsicAttributes(intrinsic: Intrinsic): AttributeList {
  const known = attributeLists.get(intrinsic);
  if (known) return known;
  const { fn, result, parameters } = intrinsic.attributes;
  const list = new AttributeList(
    parseFunctionAttributes(parserOf(fn)).inline,
    parseValueAttributes(parserOf(result), 'r'),
    parameters.map((text) => parseValueAttributes(parserOf(text), 'p')),
  );
  attributeLists.set(intrinsic, list);
  return list;
}

/** `declareIntrinsic(module, 'llvm.umax', [I32])` finds or adds `@llvm.umax.i32`. */
export function declareIntrinsic(
  module: Module,
  name: string,
  overloads: readonly Type[] = [],
): IRFunction {
  const intrinsic = present(INTRINSICS.get(name), `the intrinsic ${name}`);
  const fullName = overloadName(intrinsic, overloads);
  const existing = module.symbols.get(fullName);
  if (existing?.kind === 'function') return existing;
  const type = intrinsicType(intrinsic, overloads);
  const fn = new IRFunction(fullName, type, module.layout.programSpace);
  setFunctionAttributes(fn, intrinsicAttributes(intrinsic));
  return addGlobal(module, fn);
}
