/** `call`, `invoke` and `callbr`. */
import { AttributeList, AttributeSet } from '../../ir/attributes';
import type { BasicBlock } from '../../ir/block';
import { CALLING_CONVENTIONS } from '../../ir/calling-conventions';
import { setDetails } from '../../ir/edit';
import { FAST_MATH } from '../../ir/flags';
import {
  newInstruction,
  NONE,
  type Bundle,
  type CallDetails,
  type CallLike,
} from '../../ir/instruction';
import { functionType, METADATA, pointerType, type FunctionType, type Type } from '../../ir/types';
import { INLINE_ASM_KEYWORDS, InlineAsm, type Value } from '../../ir/values';
import { counted } from '../../support/words';
import { typeText } from '../print/types';
import { isDebugIntrinsicName } from '../upgrade/debug-info';
import { parseFunctionAttributes, parseValueAttributes, whenAttributesKnown } from './attributes';
import { parseMetadataArgument } from './metadata';
import { parseFlags } from './operators';
import type { Parser } from './state';
import {
  checkParameterType,
  checkResultType,
  parseAddressSpace,
  parseResultType,
  parseType,
} from './types';
import { parseLabel, parseValue } from './values';

export function parseCallingConvention(p: Parser): number {
  if (p.accept('cc')) return p.unsigned('the number of a calling convention');
  if (p.symbol.startsWith('cc') && /^cc\d+$/.test(p.symbol)) return Number(p.take().slice(2));
  if (p.accept('riscv_vls_cc')) {
    const { start } = p;
    const length = p.is('(') ? p.inParentheses(() => p.unsigned()) : 128;
    const number = CALLING_CONVENTIONS.get(`riscv_vls_cc(${length})`);
    return number ?? p.fail('the vector length is a power of two from 32 to 65536', start);
  }
  const number = CALLING_CONVENTIONS.get(p.symbol);
  if (number !== undefined) p.advance();
  return number ?? 0;
}

/** A value, or after the type `metadata`, metadata. */
export function parseArgumentValue(p: Parser, type: Type): Value {
  return type === METADATA ? parseMetadataArgument(p) : parseValue(p, type);
}

interface CallArgument {
  readonly start: number;
  readonly attributes: AttributeSet;
  readonly value: Value;
}

function parseArguments(p: Parser, isMustTail: boolean): CallArgument[] {
  const forwardsRest = isMustTail && p.locals?.fn.functionType.variadic;
  p.expect('(', 'to start the arguments');
  const args = p.listUntil(')', () => {
    const { start } = p;
    if (forwardsRest && p.accept('...')) return undefined;
    const type = checkParameterType(p, parseResultType(p), start);
    const attributes = type === METADATA ? AttributeSet.EMPTY : parseValueAttributes(p, 'p');
    return { start, attributes, value: parseArgumentValue(p, type) };
  });
  if (forwardsRest && (args.length === 0 || args.at(-1))) {
    p.fail("a musttail call in a variadic function must end in '...'", p.previousEnd - 1);
  }
  return args.filter((argument) => argument !== undefined);
}

function checkArguments(p: Parser, type: FunctionType, args: CallArgument[], start: number): void {
  const { parameters, variadic } = type;
  if (args.length < parameters.length || (args.length > parameters.length && !variadic)) {
    const needed = counted(parameters.length, 'argument');
    p.fail(`${typeText(type)} takes ${needed}, but this call passes ${args.length}`, start);
  }
  parameters.forEach((parameter, index) => {
    if (args[index].value.type === parameter) return;
    p.fail(`this argument must have the type ${typeText(parameter)}`, args[index].start);
  });
}

/** Gives the callee once its type is known, which for inline assembly comes from the arguments. */
function parseCallee(p: Parser, addressSpace: number): (type: FunctionType) => Value {
  if (!p.accept('asm')) {
    if (p.isKind('global') && isDebugIntrinsicName(p.text)) p.noteDebugStyle('calls');
    const callee = parseValue(p, pointerType(addressSpace));
    return () => callee;
  }
  const keywords = INLINE_ASM_KEYWORDS.filter((keyword) => p.accept(keyword));
  const text = p.string('the assembly text');
  p.expect(',', 'before the constraints');
  const constraints = p.string('the constraints');
  return (type) => {
    const key = JSON.stringify([type.id, text, constraints, keywords]);
    const asm = p.inlineAsms.get(key) ?? new InlineAsm(type, text, constraints, keywords);
    p.inlineAsms.set(key, asm);
    return asm;
  };
}

/** Reads `[ "tag"(i32 1), ... ]`, adding its values to `operands`. */
function parseBundles(p: Parser, operands: Value[]): readonly Bundle[] {
  if (!p.accept('[')) return NONE;
  if (p.is(']')) p.fail('a list of operand bundles cannot be empty');
  return p.listUntil(']', () => {
    const tag = p.string('the tag of an operand bundle');
    p.expect('(');
    const values = p.listUntil(')', () => parseArgumentValue(p, parseType(p)));
    for (const value of values) operands.push(value);
    return { tag, size: values.length };
  });
}

function parseDestinations(p: Parser, opcode: CallLike['opcode']): readonly BasicBlock[] {
  if (opcode === 'call') return NONE;
  p.expect('to', 'before the block to continue in');
  const normal = parseLabel(p);
  if (opcode === 'invoke') {
    p.expect('unwind', 'before the block that handles exceptions');
    return [normal, parseLabel(p)];
  }
  p.expect('[', 'before the indirect destinations');
  return [normal, ...p.listUntil(']', () => parseLabel(p))];
}

export function parseCall(
  p: Parser,
  opcode: CallLike['opcode'],
  tail: CallDetails['tail'] = '',
): CallLike {
  const flags = parseFlags(p, opcode === 'call' ? FAST_MATH : 0);
  const callingConvention = parseCallingConvention(p);
  const resultAttributes = parseValueAttributes(p, 'r');
  const addressSpace = parseAddressSpace(p, p.module.layout.programSpace);
  const { start } = p;
  const written = parseResultType(p);
  const callee = parseCallee(p, addressSpace);
  const args = parseArguments(p, tail === 'musttail');
  const operands = args.map(({ value }) => value);
  if (written.kind !== 'function') checkResultType(p, written, start);
  const types = operands.map((value) => value.type);
  const type = written.kind === 'function' ? written : functionType(written, types);
  checkArguments(p, type, args, start);

  const functionAttributes = parseFunctionAttributes(p);
  const bundles = parseBundles(p, operands);
  const destinations = parseDestinations(p, opcode);
  const parameters = args.map((argument) => argument.attributes);
  const attributes = new AttributeList(AttributeSet.EMPTY, resultAttributes, parameters);
  for (const block of destinations) operands.push(block);
  operands.push(callee(type));
  const call = newInstruction(opcode, type.result, operands, flags, {
    functionType: type,
    callingConvention,
    attributes,
    tail,
    bundles,
    destinationCount: destinations.length,
  });
  whenAttributesKnown(p, functionAttributes, (set) => {
    if (!set.isEmpty) setDetails(call, { attributes: attributes.withFunction(set) });
  });
  return call;
}
