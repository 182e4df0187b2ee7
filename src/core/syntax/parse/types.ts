import {
  arrayType,
  floatType,
  functionType,
  integerType,
  isFirstClass,
  LABEL,
  MAX_INTEGER_WIDTH,
  METADATA,
  pointerType,
  PTR,
  setStructBody,
  structType,
  targetType,
  TOKEN,
  vectorType,
  VOID,
  X86_AMX,
  type Type,
} from '../../ir/types';
import { FLOAT_FORMATS } from '../../numeric/float';
import { counted } from '../../support/words';
import { typeText } from '../print/types';
import { readReference } from './reference';
import type { Parser } from './state';

const KEYWORD_TYPES = new Map<string, Type>([
  ...[VOID, LABEL, METADATA, TOKEN, X86_AMX].map((type) => [type.kind, type] as const),
  ...Object.values(FLOAT_FORMATS).map(({ name }) => [name, floatType(name)] as const),
  ...[1, 8, 16, 32, 64].map((width) => [`i${width}`, integerType(width)] as const),
]);

/** Any type but `void`. */
export function parseType(p: Parser): Type {
  const { start } = p;
  const type = parseResultType(p);
  if (type === VOID) p.fail('void can only be the result type of a function', start);
  return type;
}

export function parseResultType(p: Parser): Type {
  const { start } = p;
  const isOpaquePointer = p.is('ptr');
  let type = parseBaseType(p);
  if (isOpaquePointer && p.is('*')) p.fail("write 'ptr' without the '*'");
  for (;;) {
    if (p.is('(')) {
      type = parseFunctionType(p, type, start);
    } else if (p.is('*') || (p.is('addrspace') && !isOpaquePointer)) {
      // `i32*` is the old way to write `ptr`.
      if (type === VOID || type === LABEL || type === METADATA || type === TOKEN) {
        p.fail(`there are no pointers to ${type.kind}: write 'ptr'`);
      }
      type = pointerType(parseAddressSpace(p));
      p.expect('*');
    } else {
      return type;
    }
  }
}

function parseBaseType(p: Parser): Type {
  if (p.accept('ptr')) return p.is('addrspace') ? pointerType(parseAddressSpace(p)) : PTR;
  const keyword = KEYWORD_TYPES.get(p.symbol);
  if (keyword) {
    p.advance();
    return keyword;
  }
  if (p.isKind('local') || p.isKind('localNumber')) return p.types.get(readReference(p));
  if (/^i\d+$/.test(p.symbol)) {
    const width = Number(p.symbol.slice(1));
    if (width < 1 || width > MAX_INTEGER_WIDTH) {
      p.fail(`an integer type has from 1 to ${MAX_INTEGER_WIDTH} bits`);
    }
    p.advance();
    return integerType(width);
  }

  p.enterNested();
  let type: Type;
  if (p.accept('[')) type = parseArray(p);
  else if (p.is('{')) type = structType(parseFields(p, false));
  else if (p.accept('<')) {
    type = p.is('{') ? structType(parseFields(p, true), true) : parseVector(p);
  } else if (p.accept('target')) type = parseTargetType(p);
  else p.expected('a type');
  p.leaveNested();
  return type;
}

/** An optional `addrspace(N)`. */
export function parseAddressSpace(p: Parser, otherwise = 0): number {
  if (!p.accept('addrspace')) return otherwise;
  return p.inParentheses(() => {
    const { start } = p;
    if (p.isKind('string')) {
      const { allocaSpace, globalSpace, programSpace } = p.module.layout;
      const space = [allocaSpace, globalSpace, programSpace][['A', 'G', 'P'].indexOf(p.take())];
      return space ?? p.fail('an address space can be named "A", "G" or "P"', start);
    }
    const space = p.unsigned('an address space');
    return space < 2 ** 24 ? space : p.fail('an address space must be below 2^24', start);
  });
}

function checkMember(p: Parser, type: Type, container: string, start: number): Type {
  const isInvalid = ['void', 'label', 'metadata', 'function', 'token'].includes(type.kind);
  if (isInvalid || (type === X86_AMX && container === 'an array')) {
    p.fail(`${container} cannot contain ${typeText(type)}`, start);
  }
  return type;
}

function parseArray(p: Parser): Type {
  const length = p.unsigned64('the length of the array');
  p.expect('x', 'after the length');
  const { start } = p;
  const element = checkMember(p, parseResultType(p), 'an array', start);
  p.expect(']', 'at the end of the array type');
  return arrayType(element, length);
}

function parseVector(p: Parser): Type {
  const scalable = p.accept('vscale');
  if (scalable) p.expect('x', "after 'vscale'");
  const lengthStart = p.start;
  const length = p.unsigned('the length of the vector');
  if (length === 0) p.fail('a vector has at least one element', lengthStart);
  p.expect('x', 'after the length');
  const { start } = p;
  const element = parseResultType(p);
  const isTestType = element.kind === 'target' && element.name === 'llvm.test.vectorelement';
  if (!['integer', 'float', 'pointer'].includes(element.kind) && !isTestType) {
    p.fail(`a vector holds integers, floats or pointers, not ${typeText(element)}`, start);
  }
  p.expect('>', 'at the end of the vector type');
  return vectorType(element, length, scalable);
}

/**
 * From the `{` to the end of the struct. Here and below, plain loops take the place of `listUntil`,
 * so that each level of nesting costs only three stack frames.
 */
function parseFields(p: Parser, packed: boolean): Type[] {
  const fields: Type[] = [];
  p.expect('{');
  for (let more = !p.is('}'); more; more = p.accept(',')) {
    const { start } = p;
    fields.push(checkMember(p, parseResultType(p), 'a struct', start));
  }
  if (!p.accept('}')) p.expected("',' or '}'");
  if (packed) p.expect('>', 'at the end of the packed struct');
  return fields;
}

/** How many types and integers follow the names that LLVM knows. */
const TARGET_TYPE_PARAMETERS = new Map([
  ['aarch64.svcount', [0, 0]],
  ['riscv.vector.tuple', [1, 1]],
  ['amdgcn.named.barrier', [0, 1]],
]);

function parseTargetType(p: Parser): Type {
  p.expect('(');
  const name = p.string('the name of the target type');
  const types: Type[] = [];
  const integers: number[] = [];
  while (p.accept(',')) {
    if (p.isKind('integer') || integers.length > 0) integers.push(p.unsigned());
    else types.push(parseResultType(p));
  }
  const [typeCount, integerCount] = TARGET_TYPE_PARAMETERS.get(name) ?? [];
  if (typeCount !== undefined && (types.length !== typeCount || integers.length !== integerCount)) {
    p.fail(`${name} takes ${counted(typeCount, 'type')} and ${counted(integerCount, 'integer')}`);
  }
  p.expect(')');
  return targetType(name, types, integers);
}

export function checkResultType(p: Parser, type: Type, start: number): void {
  if (type.kind === 'function' || type === LABEL || type === METADATA) {
    p.fail(`a function cannot return ${typeText(type)}`, start);
  }
}

export function checkParameterType(p: Parser, type: Type, start: number): Type {
  if (type === LABEL || (!isFirstClass(type) && type.kind !== 'struct')) {
    p.fail(`a parameter cannot have the type ${typeText(type)}`, start);
  }
  return type;
}

/** Reads `(a, b, ...)`, and tells whether it ended in `...`. `rest` reads what follows a type. */
export function parseParameterList(p: Parser, rest: (type: Type) => void): boolean {
  let variadic = false;
  p.expect('(', 'to start the parameters');
  for (let more = !p.is(')'); more; more = p.accept(',')) {
    const { start } = p;
    if (variadic) p.fail("'...' must come last");
    variadic = p.accept('...');
    if (!variadic) rest(checkParameterType(p, parseResultType(p), start));
  }
  if (!p.accept(')')) p.expected("',' or ')'");
  return variadic;
}

function parseFunctionType(p: Parser, result: Type, start: number): Type {
  checkResultType(p, result, start);
  const parameters: Type[] = [];
  p.enterNested();
  const variadic = parseParameterList(p, (type) => parameters.push(type));
  p.leaveNested();
  return functionType(result, parameters, variadic);
}

/** `%name = type { ... }` */
export function parseTypeDefinition(p: Parser): void {
  const name = readReference(p);
  p.expect('=', 'after the name');
  p.expect('type', 'here: outside a function, %name can only name a type');
  if (p.accept('opaque')) {
    p.types.defineStruct(name);
    return;
  }
  const { start } = p;
  const packed = p.accept('<');
  if (p.is('{')) {
    const struct = p.types.defineStruct(name);
    setStructBody(struct, parseFields(p, packed), packed);
  } else {
    p.resumeAt(start);
    p.types.defineAlias(name, parseType(p));
  }
}
