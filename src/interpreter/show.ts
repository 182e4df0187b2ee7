/** Values and outcomes in words. */
import type { Type } from '../core/ir/types';
import {
  decodeFloat,
  encodeFloat,
  floatOfNumber,
  numberOfFloat,
  type FloatFormat,
} from '../core/numeric/float';
import { QUIET_NAN } from '../core/numeric/float-arithmetic';
import { floatLiteral } from '../core/numeric/float-text';
import { bitLength, toSigned } from '../core/numeric/integer';
import type { Machine } from './machine';
import { anyValueOf } from './undef';
import { isList, memberTypes, Pointer, Poison, Undef, type RuntimeValue } from './values';

const MAX_MEMBERS = 16;
const DOUBLE_DIGITS = 17;

/** `7`, `true`, `0.1`, `poison`, `<1, undef>`, or for a pointer `&%buffer + 4`. */
export function showValue(machine: Machine, value: RuntimeValue, type: Type): string {
  const list = (members: readonly RuntimeValue[], typeOf: (index: number) => Type): string => {
    const shown = members
      .slice(0, MAX_MEMBERS)
      .map((one, at) => showValue(machine, one, typeOf(at)));
    return [...shown, ...(members.length > MAX_MEMBERS ? ['…'] : [])].join(', ');
  };
  if (isList(value)) {
    const types = memberTypes(type);
    const text = list(value, (index) => types[index]);
    if (type.kind === 'struct') return `{ ${text} }`;
    return type.kind === 'array' ? `[${text}]` : `<${text}>`;
  }
  if (value instanceof Poison) return 'poison';
  if (value instanceof Undef) {
    if (value.listed) return `undef (any of ${list(value.listed, () => type)})`;
    if (value.mask === anyValueOf(machine, type).mask) return 'undef';
    return `0x${value.bits.toString(16)} with undef bits 0x${value.mask.toString(16)}`;
  }
  if (value instanceof Pointer) return showPointer(machine, value);
  if (type.kind === 'float') return showFloat(type.format, value);
  if (type.kind !== 'integer') return 'none';
  return String(type.width === 1 ? value === 1n : toSigned(value, type.width));
}

function showPointer(machine: Machine, { address, object }: Pointer): string {
  if (!object) return address === 0n ? 'null' : `0x${address.toString(16)}`;
  const name = machine.nameOf(object);
  const start = name.startsWith('@') ? name : `&${name.startsWith('%') ? name : `(${name})`}`;
  const offset = toSigned(address - object.address, bitLength(machine.highestAddress));
  if (offset === 0n) return start;
  return offset < 0n ? `${start} - ${-offset}` : `${start} + ${offset}`;
}

/** The shortest decimal that names the float, or else its bits. */
function showFloat(format: FloatFormat, bits: bigint): string {
  const value = decodeFloat(format, bits);
  const sign = value.negative ? '-' : '';
  if (value.category === 'infinity') return `${sign}infinity`;
  if (value.category === 'nan') {
    return bits === encodeFloat(format, QUIET_NAN) ? 'NaN' : `NaN (${floatLiteral(format, bits)})`;
  }
  if (value.significand === 0n) return `${sign}0.0`;
  for (let digits = 1; digits <= DOUBLE_DIGITS; digits++) {
    const near = Number(numberOfFloat(value).toPrecision(digits));
    if (encodeFloat(format, floatOfNumber(near)) === bits) {
      return String(near).replace(/^-?\d+$/, '$&.0');
    }
  }
  return floatLiteral(format, bits);
}

/** Where the poison came from, as a sentence without its full stop. */
export function explainPoison(machine: Machine, { cause, origin }: Poison): string {
  if (!origin) return cause;
  const where = origin.fn === machine.fn ? '' : ` in ${machine.labels.of(origin.fn)}`;
  return `the poison comes from ${machine.labels.of(origin)}${where}: ${cause}`;
}
