/** Operands: names, literals and constants. The type is always known before the value is read. */
import type { BasicBlock } from '../../ir/block';
import { constantExpression, EXPRESSION_OPCODES } from '../../ir/constant-expression';
import {
  blockAddress,
  constantAggregate,
  constantBytes,
  constantFloat,
  constantInt,
  constantSplat,
  constantWrapper,
  FALSE,
  isNullValue,
  nullValue,
  poison,
  TRUE,
  undef,
  type Constant,
  type ExpressionDetails,
} from '../../ir/constants';
import { GlobalVariable } from '../../ir/globals';
import { OPCODES, type OpcodeInfo } from '../../ir/opcodes';
import {
  arrayType,
  I32,
  I64,
  I8,
  isFirstClass,
  LABEL,
  memberCount,
  memberType,
  METADATA,
  TOKEN,
  type Type,
} from '../../ir/types';
import type { Value } from '../../ir/values';
import { readFloatLiteral } from '../../numeric/float-text';
import { counted } from '../../support/words';
import { typeText } from '../print/types';
import { checkOperation, checkSpelledOut, parseFlags, shuffleMask } from './operators';
import { failAt, readReference, referenceText } from './reference';
import type { Parser } from './state';
import { parseType } from './types';

export function parseTypedValue(p: Parser): Value {
  return parseValue(p, parseType(p));
}

export function parseValue(p: Parser, type: Type): Value {
  const isLocal = p.isKind('local') || p.isKind('localNumber');
  return isLocal && p.locals ? p.locals.get(readReference(p), type) : parseConstant(p, type);
}

/** `%name`, where only a block can stand. */
export function parseBlockName(p: Parser): BasicBlock {
  const isLocal = p.isKind('local') || p.isKind('localNumber');
  const block = isLocal ? parseValue(p, LABEL) : undefined;
  return block?.kind === 'block' ? block : p.expected('the name of a block, such as %entry');
}

/** `label %name` */
export function parseLabel(p: Parser): BasicBlock {
  p.expect('label', 'before the name of the block');
  return parseBlockName(p);
}

export function parseTypedConstant(p: Parser): Constant {
  return parseConstant(p, parseType(p));
}

export function parseConstant(p: Parser, type: Type): Constant {
  const { start } = p;
  let constant = readSimpleConstant(p, type);
  if (!constant) {
    // What can nest deeply is called from here, so that a level costs only two stack frames.
    const info = OPCODES.get(p.symbol);
    p.enterNested();
    if (p.is('[') || p.is('{') || p.is('<')) constant = readAggregate(p, type);
    else constant = info ? readExpression(p, info) : readSpecialForm(p, type);
    p.leaveNested();
  }
  if (constant.type === type) return constant;
  return refuseMismatch(p, constant.type, type, start);
}

function refuseMismatch(p: Parser, actual: Type, wanted: Type, start: number): never {
  const [has, needs] = [actual, wanted].map(typeText);
  return p.fail(`this constant has type ${has}, but ${needs} is needed here`, start);
}

function refuse(p: Parser, what: string, type: Type): never {
  const cause = type.kind === 'struct' && type.opaque ? ', which is not defined above' : '';
  return p.fail(`${what} cannot have the type ${typeText(type)}${cause}`);
}

/** A constant that holds no others. It may be of another type than the one asked for. */
function readSimpleConstant(p: Parser, type: Type): Constant | undefined {
  switch (p.kind) {
    case 'integer':
      if (type.kind === 'float') p.fail(`a ${typeText(type)} needs a decimal point: ${p.text}.0`);
      if (type.kind === 'pointer') p.fail("an integer is not a pointer: use 'null' or inttoptr");
      if (type.kind !== 'integer') refuse(p, 'an integer', type);
      return constantInt(type, p.integer());
    case 'float':
      return readFloat(p, type);
    case 'global':
    case 'globalNumber':
      return p.globals.get(readReference(p), type);
    case 'local':
    case 'localNumber':
      return p.fail('a constant is needed here, but this names a local value');
    default:
      return readKeywordConstant(p, type);
  }
}

function readFloat(p: Parser, type: Type): Constant {
  if (type.kind !== 'float') refuse(p, 'a float', type);
  const bits = readFloatLiteral(p.text, type.format);
  if (bits === undefined) {
    p.fail(`${type.format.name} cannot hold ${p.text} exactly: write its bits in hexadecimal`);
  }
  p.advance();
  return constantFloat(type, bits);
}

function readKeywordConstant(p: Parser, type: Type): Constant | undefined {
  const { symbol } = p;
  let constant: Constant;
  if (symbol === 'true' || symbol === 'false') {
    constant = symbol === 'true' ? TRUE : FALSE;
  } else if (symbol === 'null' || symbol === 'none') {
    const fits = symbol === 'null' ? type.kind === 'pointer' : type === TOKEN;
    constant = fits ? nullValue(type) : refuse(p, `'${symbol}'`, type);
  } else if (symbol === 'zeroinitializer' || symbol === 'undef' || symbol === 'poison') {
    if (!isFirstClass(type) || type === LABEL || type === METADATA) refuse(p, `'${symbol}'`, type);
    constant = { zeroinitializer: nullValue, undef, poison }[symbol](type);
  } else {
    return undefined;
  }
  p.advance();
  return constant;
}

function readSpecialForm(p: Parser, type: Type): Constant {
  const { start } = p;
  if (p.accept('c')) return readBytes(p);
  if (p.accept('splat')) return readSplat(p, type, start);
  if (p.accept('blockaddress')) return readBlockAddress(p, type);
  if (p.accept('ptrauth')) return readSignedPointer(p, start);
  const keyword = p.acceptOneOf(['no_cfi', 'dso_local_equivalent']);
  if (!keyword) p.expected(`a value of type ${typeText(type)}`);
  if (!p.isKind('global') && !p.isKind('globalNumber')) p.expected('the name of a function');
  return constantWrapper(keyword, [parseConstant(p, type)]);
}

function readBytes(p: Parser): Constant {
  // A copy: constants outlive their module, and a slice would keep the whole source alive.
  const bytes = ` ${p.string()}`.slice(1);
  return constantBytes(arrayType(I8, BigInt(bytes.length)), bytes);
}

function readSplat(p: Parser, type: Type, start: number): Constant {
  p.expect('(');
  const element = parseConstant(p, parseType(p));
  p.expect(')');
  if (element.kind !== 'int' && element.kind !== 'float') checkSpelledOut(p, type, start);
  if (type.kind === 'vector' && type.element === element.type) return constantSplat(type, element);
  return p.fail(`a splat of ${typeText(element.type)} cannot be a ${typeText(type)}`, start);
}

function readAggregate(p: Parser, type: Type): Constant {
  const { start } = p;
  let open = p.take();
  if (open === '<' && p.accept('{')) open = '<{';
  const close = open === '[' ? ']' : open === '<' ? '>' : '}';
  const members: Constant[] = [];
  if (!p.is(close)) {
    do members.push(parseConstant(p, parseType(p)));
    while (p.accept(','));
  }
  if (!p.accept(close)) p.expected(`',' or '${close}'`);
  if (open === '<{') p.expect('>');
  return aggregateOf(p, type, open, members, start);
}

function aggregateOf(
  p: Parser,
  type: Type,
  open: string,
  members: Constant[],
  start: number,
): Constant {
  const structOpen = type.kind === 'struct' && type.packed ? '<{' : '{';
  const openers: Partial<Record<Type['kind'], string>> = {
    array: '[',
    vector: '<',
    struct: structOpen,
  };
  if (openers[type.kind] !== open || (type.kind === 'vector' && type.scalable)) {
    p.fail(`a constant that starts with '${open}' cannot have the type ${typeText(type)}`, start);
  }
  if (members.length !== memberCount(type)) {
    const needed = counted(memberCount(type), 'member');
    p.fail(`${typeText(type)} has ${needed}, but this constant has ${members.length}`, start);
  }
  const odd = members.findIndex((member, index) => member.type !== memberType(type, index));
  if (odd >= 0) {
    p.fail(`member ${odd} of ${typeText(type)} cannot be ${typeText(members[odd].type)}`, start);
  }
  // `[]` says nothing about its contents, so it is read as poison.
  return open === '[' && members.length === 0 ? poison(type) : constantAggregate(type, members);
}

const OPERAND_COUNTS: Partial<Record<OpcodeInfo['form'], number>> = {
  cast: 1,
  binary: 2,
  extractelement: 2,
  insertelement: 3,
  shufflevector: 3,
};

/** The work before and after the operands is done elsewhere, to keep this stack frame small. */
function readExpression(p: Parser, info: OpcodeInfo): Constant {
  const { start } = p;
  const details = openExpression(p, info);
  const operands: Constant[] = [];
  do operands.push(parseConstant(p, parseType(p)));
  while (p.accept(','));
  return closeExpression(p, info, operands, details, start);
}

function openExpression(
  p: Parser,
  { opcode, form, flags: allowed }: OpcodeInfo,
): ExpressionDetails {
  if (!EXPRESSION_OPCODES.has(opcode)) {
    p.fail(`${opcode} cannot be a constant expression: make it an instruction of its own`);
  }
  p.advance();
  const flags = parseFlags(p, form === 'cast' ? 0 : allowed);
  const inRange = form === 'getelementptr' && p.accept('inrange') ? readInRange(p) : undefined;
  p.expect('(', `after '${opcode}'`);
  const elementType = form === 'getelementptr' ? parseType(p) : undefined;
  if (elementType) p.expect(',', 'after the type');
  return { flags, elementType, inRange };
}

function closeExpression(
  p: Parser,
  { opcode, form }: OpcodeInfo,
  operands: Constant[],
  opening: ExpressionDetails,
  start: number,
): Constant {
  if (form === 'cast') p.expect('to', 'before the new type');
  const type = form === 'cast' ? parseType(p) : operands[0].type;
  p.expect(')', 'at the end of the constant expression');

  const count = OPERAND_COUNTS[form] ?? operands.length;
  if (operands.length !== count) p.fail(`${opcode} takes ${counted(count, 'operand')}`, start);
  const mask = form === 'shufflevector' ? operands.pop() : undefined;
  const positions = mask && shuffleMask(p, mask, type, start);
  const details = { ...opening, positions };
  checkOperation(p, { opcode, type, operands, details }, start);
  return constantExpression(opcode, type, operands, details);
}

function readInRange(p: Parser): [bigint, bigint] {
  const { start } = p;
  p.expect('(');
  const lower = p.integer();
  p.expect(',');
  const upper = p.integer();
  p.expect(')');
  return lower < upper ? [lower, upper] : p.fail("'inrange' must end after it starts", start);
}

/** The function may not have been read yet, so a stand-in serves until the end of the module. */
function readBlockAddress(p: Parser, type: Type): Constant {
  p.expect('(');
  if (!p.isKind('global') && !p.isKind('globalNumber')) p.expected('the name of a function');
  const functionName = readReference(p);
  p.expect(',');
  if (!p.isKind('local') && !p.isKind('localNumber')) p.expected('the name of a block');
  const blockName = readReference(p);
  p.expect(')');

  const standIn = new GlobalVariable('', I8, type.kind === 'pointer' ? type.addressSpace : 0);
  p.whenAllIsRead.push(() => {
    const fn = p.globals.find(functionName);
    const scope = fn?.kind === 'function' ? p.bodies.get(fn) : undefined;
    const name = referenceText('@', functionName);
    if (!scope) failAt(functionName, `${name} is not a function with a body`);
    if (scope.fn.type !== type) failAt(functionName, `${name} is not a ${typeText(type)}`);
    const block = scope.find(blockName);
    if (block?.kind !== 'block') {
      failAt(blockName, `${name} has no block ${referenceText('%', blockName)}`);
    }
    p.standIns.set(standIn, blockAddress(type, block));
  });
  return standIn;
}

/** `ptrauth (ptr, i32 key [, i64 discriminator [, ptr address [, ptr deactivation]]])` */
function readSignedPointer(p: Parser, start: number): Constant {
  p.expect('(');
  const given: Constant[] = [];
  do given.push(parseConstant(p, parseType(p)));
  while (p.accept(','));
  p.expect(')');
  const [pointer, key, discriminator = nullValue(I64), ...pointers] = given;
  const isInteger = (value: Constant | undefined, type: Type): boolean =>
    value?.kind === 'int' && value.type === type;
  const arePointers = [pointer, ...pointers].every((value) => value?.type.kind === 'pointer');
  if (!isInteger(key, I32) || !isInteger(discriminator, I64) || !arePointers || given.length > 5) {
    p.fail('ptrauth takes a pointer, an i32 key, then optionally an i64 and two pointers', start);
  }
  const operands = [pointer, key, discriminator, ...pointers];
  while (operands.length > 2 && isNullValue(operands[operands.length - 1])) operands.pop();
  return constantWrapper('ptrauth', operands);
}

/** The target of an alias may be a cast or address with no type in front of it. */
export function parseUntypedExpression(p: Parser): Constant | undefined {
  const info = OPCODES.get(p.symbol);
  return info && readExpression(p, info);
}
