/** How the types of each operator's result and operands go together. */
import { FAST_MATH, NO_WRAP, Flag } from '../ir/flags';
import { OPCODES } from '../ir/opcodes';
import { I1, integerType, scalarType, structType, withScalarType, type Type } from '../ir/types';
import { intrinsicNamed, isLogical } from '../pattern/pattern';

/** A type: a fixed one, or made from one of the operator's type variables. */
export type Slot =
  | { readonly form: 'fixed'; readonly type: Type }
  /** A `boolean` has as many lanes as the variable, and a `pair` holds one of each. */
  | { readonly form: 'same' | 'boolean' | 'pair' | 'element'; readonly variable: number };

/** The result comes first. */
export type Signature = readonly Slot[];

const [SAME, BOOLEAN, PAIR] = (['same', 'boolean', 'pair'] as const).map((form) => ({
  form,
  variable: 0,
}));
const OTHER: Slot = { form: 'same', variable: 1 };

/** What only the right side of a rule may use. */
export const OWN_OPERATORS: ReadonlySet<string> = new Set(['zfit', 'sfit', 'width', 'unflagged']);

const SIGNATURES = new Map<string, Signature | undefined>([
  ['result', [SAME, PAIR]],
  ['overflow', [BOOLEAN, PAIR]],
  ['unflagged', [SAME, SAME]],
  ...['zfit', 'sfit', 'width'].map((name) => [name, [SAME, OTHER]] as const),
]);

const FORMS: Readonly<Record<string, Signature | undefined>> = {
  unary: [SAME, SAME],
  binary: [SAME, SAME, SAME],
  compare: [BOOLEAN, SAME, SAME],
  select: [SAME, BOOLEAN, SAME, SAME],
  cast: [SAME, OTHER],
};

/** Nothing for an operator that touches memory, or whose types a formula cannot say. */
export function signatureOf(operator: string): Signature | undefined {
  if (!SIGNATURES.has(operator)) {
    const form = isLogical(operator) ? 'binary' : OPCODES.get(operator)?.form;
    SIGNATURES.set(operator, form ? FORMS[form] : signatureOfIntrinsic(operator));
  }
  return SIGNATURES.get(operator);
}

function signatureOfIntrinsic(operator: string): Signature | undefined {
  const intrinsic = intrinsicNamed(operator);
  if (!intrinsic?.attributes.fn.includes('memory(none)')) return undefined;
  if (operator.endsWith('.with.overflow')) return [PAIR, SAME, SAME];
  let variables = 0;
  const slots = [...intrinsic.results, ...intrinsic.parameters].flatMap((text): Slot[] => {
    const [kind, number, detail] = text.split(':');
    const variable = Number(number);
    if (kind.startsWith('any')) return [{ form: 'same', variable: variables++ }];
    if (kind === 'same' || kind === 'element') return [{ form: kind, variable }];
    if (kind === 'shaped' && detail === 'i1') return [{ form: 'boolean', variable }];
    return /^i\d+$/.test(kind) ? [{ form: 'fixed', type: integerType(Number(kind.slice(1))) }] : [];
  });
  return slots.length === 1 + intrinsic.parameters.length ? slots : undefined;
}

export function operandCountOf(operator: string): number | undefined {
  const signature = signatureOf(operator);
  return signature && signature.length - 1;
}

export function typeInSlot(slot: Slot, variables: readonly (Type | undefined)[]): Type | undefined {
  if (slot.form === 'fixed') return slot.type;
  const type = variables[slot.variable];
  if (!type || slot.form === 'same') return type;
  if (slot.form === 'element') return scalarType(type);
  const boolean = withScalarType(type, I1);
  return slot.form === 'pair' ? structType([type, boolean]) : boolean;
}

/** Notes what a type in this slot says of its variable, unless that is known. */
export function learnFromSlot(
  slot: Slot,
  type: Type | undefined,
  variables: (Type | undefined)[],
): void {
  if (slot.form === 'same') variables[slot.variable] ??= type;
  else if (slot.form === 'pair' && type?.kind === 'struct')
    variables[slot.variable] ??= type.fields[0];
}

export function admittedFlags(operator: string): number {
  if (operator === 'zfit') return NO_WRAP | Flag.nneg;
  if (operator === 'sfit') return NO_WRAP;
  const intrinsic = intrinsicNamed(operator);
  if (operator.startsWith('vector.reduce.f')) return FAST_MATH;
  if (intrinsic) return intrinsic.results[0] === 'anyfloat' ? FAST_MATH : 0;
  return OPCODES.get(operator)?.flags ?? 0;
}
