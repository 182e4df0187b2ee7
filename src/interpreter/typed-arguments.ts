/**
 * Arguments as a person types them: `-7`, `2.5`, `poison`, `<1, 2>`. A pointer is `null`, or what
 * it points to: `"text"`, `i32 [1, 2, 3]`, or `64 bytes` of zeros.
 */
import type { IRFunction } from '../core/ir/function';
import { allocationSize } from '../core/ir/type-layout';
import { floatType, integerType, memberCount, memberType, type Type } from '../core/ir/types';
import { convertFloat, encodeFloat, FLOAT_FORMATS, type FloatFormat } from '../core/numeric/float';
import { QUIET_NAN } from '../core/numeric/float-arithmetic';
import { readFloatLiteral } from '../core/numeric/float-text';
import { fitsSigned, fitsUnsigned, wrap } from '../core/numeric/integer';
import { unescapeBytes } from '../core/support/bytes';
import { typeText } from '../core/syntax/print/types';
import { ValueLabels } from '../core/syntax/value-labels';
import type { DataLayout } from '../core/target/data-layout';
import { bytesOfCString, bytesOfNumber } from './bytes';
import type { InputObject, InputValue, Scenario } from './scenario';

class Malformed extends Error {}

const TOKEN = /"[^"]*"|[<>[\]{},]|[^\s<>[\]{},]+/g;
const OPENERS = ['<', '[', '{'];
const MAX_OBJECT_SIZE = 1 << 24;
/** Objects start at multiples of this, so that any access to their start is aligned. */
const PAGE = 0x1000;

/** What an argument is when nothing is typed for it. */
export function defaultArgument(type: Type): string {
  if (type.kind === 'pointer') return '64 bytes';
  return memberCount(type) > 0 ? 'zeroinitializer' : '0';
}

class ArgumentReader {
  readonly objects: InputObject[] = [];
  private nextAddress = PAGE;
  private tokens: string[] = [];

  constructor(private readonly layout: DataLayout) {}

  read(text: string, type: Type, name: string): InputValue {
    this.tokens = (text.match(TOKEN) ?? []).filter((token) => token !== ',').reverse();
    const value = this.value(type, name);
    if (this.tokens.length > 0) {
      throw new Malformed(`'${this.tokens.at(-1)}' is one value too many`);
    }
    return value;
  }

  private take(what: string): string {
    const token = this.tokens.pop();
    if (token === undefined) throw new Malformed(`${what} is missing`);
    return token;
  }

  private value(type: Type, name: string): InputValue {
    const token = this.take(`a value of type ${typeText(type)}`);
    if (token === 'poison' || token === 'undef') return token;
    if (token === 'zeroinitializer' || token === 'null') return 0n;
    if (type.kind === 'pointer') return this.pointee(token, name);
    if (!OPENERS.includes(token)) return numberOf(token, type);
    const members: InputValue[] = [];
    for (let at = 0; at < memberCount(type); at++) {
      members.push(this.value(memberType(type, at) ?? type, `${name}[${at}]`));
    }
    if (members.length > 0 && /[>\]}]/.test(this.take('the closing bracket'))) return members;
    throw new Malformed(`${typeText(type)} has ${members.length} members`);
  }

  private pointee(token: string, name: string): InputValue {
    let bytes: number[] = [];
    let size: number | undefined;
    if (token.startsWith('"')) {
      bytes = bytesOfCString(unescapeBytes(token.slice(1, -1)));
    } else if (/^\d+$/.test(token) && this.tokens.pop()?.startsWith('byte')) {
      size = Number(token);
    } else if (/^(i[1-9]\d{0,2}|float|double)$/.test(token) && this.tokens.pop() === '[') {
      const isFloat = token === 'float' || token === 'double';
      bytes = this.elements(isFloat ? floatType(token) : integerType(Number(token.slice(1))));
    } else {
      throw new Malformed('write null, "text", i32 [1, 2, 3] or 64 bytes');
    }
    size ??= bytes.length;
    if (size > MAX_OBJECT_SIZE) throw new Malformed('an argument can point to at most 16 MB');
    const object = `*${name}`;
    this.objects.push({ name: object, address: BigInt(this.nextAddress), size, bytes });
    this.nextAddress += PAGE * (1 + Math.floor(size / PAGE));
    return { object, offset: 0n };
  }

  private elements(type: Type): number[] {
    const size = Number(allocationSize(this.layout, type));
    const bytes: number[] = [];
    for (let token = this.take("']'"); token !== ']'; token = this.take("']'")) {
      bytes.push(...bytesOfNumber(this.layout, numberOf(token, type), size));
    }
    return bytes;
  }
}

function numberOf(token: string, type: Type): bigint {
  let bits: bigint | undefined;
  if (type.kind === 'float') bits = floatOf(token, type.format);
  if (type.kind === 'integer') bits = integerOf(token, type.width);
  if (bits === undefined) {
    throw new Malformed(`'${token}' is not a value of type ${typeText(type)}`);
  }
  return bits;
}

function integerOf(token: string, width: number): bigint | undefined {
  if (token === 'true' || token === 'false') return BigInt(token === 'true');
  if (!/^(-?\d+|0x[\da-f]+)$/i.test(token)) return undefined;
  const value = BigInt(token);
  return fitsSigned(value, width) || fitsUnsigned(value, width) ? wrap(value, width) : undefined;
}

/** Unlike a literal in IR, a decimal here is rounded to the type. */
function floatOf(token: string, format: FloatFormat): bigint | undefined {
  if (token === 'nan') return encodeFloat(format, QUIET_NAN);
  if (/^-?inf$/.test(token)) {
    return encodeFloat(format, { category: 'infinity', negative: token[0] === '-' });
  }
  if (/^0x[HRKLM]?[\dA-Fa-f]+$/.test(token)) return readFloatLiteral(token, format);
  if (!/^[-+]?\d+(\.\d*)?(e[-+]?\d+)?$/i.test(token)) return undefined;
  const double = readFloatLiteral(token, FLOAT_FORMATS.double);
  return double === undefined ? undefined : convertFloat(FLOAT_FORMATS.double, format, double);
}

/** The scenario for these texts, one for each argument, or what is wrong with one of them. */
export function typedScenario(
  fn: IRFunction,
  texts: readonly string[],
): Scenario | { error: string } {
  const reader = new ArgumentReader(fn.module.layout);
  const labels = new ValueLabels(fn.module);
  const args: InputValue[] = [];
  for (const arg of fn.args) {
    const text = texts[arg.index]?.trim() || defaultArgument(arg.type);
    try {
      args.push(reader.read(text, arg.type, labels.of(arg)));
    } catch (error) {
      if (error instanceof Malformed) return { error: `${labels.of(arg)}: ${error.message}` };
      throw error;
    }
  }
  return { args, objects: reader.objects };
}
