/** The constants that a pattern writes out, such as `-1` and `MIN`. */
import {
  floatOfType,
  integerOfType,
  nullValue,
  poison,
  undef,
  type Constant,
} from '../ir/constants';
import { I1, scalarType, scalarWidth, type Type } from '../ir/types';
import { floatOfNumber } from '../numeric/float';
import { QUIET_NAN } from '../numeric/float-arithmetic';
import { signedMax, signedMin } from '../numeric/integer';

const literals = new WeakMap<Type, Map<string, Constant | null>>();

/** The constant that a literal of a pattern means in this type, if it means any. */
export function literalOfType(text: string, type: Type): Constant | undefined {
  let known = literals.get(type);
  if (!known) literals.set(type, (known = new Map()));
  let constant = known.get(text);
  if (constant === undefined) known.set(text, (constant = readLiteral(text, type) ?? null));
  return constant ?? undefined;
}

function readLiteral(text: string, type: Type): Constant | undefined {
  if (text === 'undef') return undef(type);
  if (text === 'poison') return poison(type);
  if (text === '0') return nullValue(type);
  const scalar = scalarType(type);
  const negative = text.startsWith('-');
  if (/\.|inf|nan/.test(text)) {
    if (scalar.kind !== 'float') return undefined;
    if (text === 'nan') return floatOfType(type, QUIET_NAN);
    if (text.endsWith('inf')) return floatOfType(type, { category: 'infinity', negative });
    return floatOfType(type, floatOfNumber(Number(text)));
  }
  if (scalar.kind !== 'integer') return undefined;
  if (text === 'true' || text === 'false') {
    return scalar === I1 ? integerOfType(type, text === 'true') : undefined;
  }
  if (text === 'MIN') return integerOfType(type, signedMin(scalarWidth(type)));
  return integerOfType(type, text === 'MAX' ? signedMax(scalarWidth(type)) : BigInt(text));
}
