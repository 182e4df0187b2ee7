/** The types at which a rule is tried. A rule is about all widths, and a proof is about one. */
import { isFloatOpcode, OPCODES, type BinaryOpcode } from '../../core/ir/opcodes';
import {
  floatType,
  I1,
  integerType,
  PTR,
  scalarWidth,
  structType,
  vectorType,
  type Type,
} from '../../core/ir/types';
import { intrinsicNamed, partsOf, type Compound, type Pattern } from '../../core/pattern/pattern';
import type { Rule } from '../../core/rules/rule';
import { signatureOf } from '../../core/rules/signatures';

/** The type of each part of the left side, by its index. */
export type Typing = ReadonlyMap<number, Type>;

type Kind = 'integer' | 'float' | 'pointer' | 'bits';

/** Parts that must have one type. */
interface TypeClass {
  readonly parts: Pattern[];
  kind?: Kind;
  fixed?: Type;
}

const [HALF, FLOAT, DOUBLE] = (['half', 'float', 'double'] as const).map(floatType);

/** 1 and 2 are where numbers wrap soonest, and 5 is no power of two. */
const NARROW: Readonly<Record<Kind, readonly Type[]>> = {
  integer: [1, 2, 5, 8].map(integerType),
  float: [HALF],
  pointer: [PTR],
  bits: [integerType(16), HALF],
};

const WIDE: Readonly<Record<Kind, readonly Type[]>> = {
  integer: [1, 4, 8, 16, 32, 64].map(integerType),
  float: [HALF, FLOAT, DOUBLE],
  pointer: [PTR],
  bits: [integerType(16), HALF, integerType(32), FLOAT],
};

const MAX_TYPINGS = 2000;

/** Some may be ill-typed. Those of fewest bits come first. */
export function typingsOf(rule: Rule, size: 'narrow' | 'wide'): Typing[] {
  const classes = classesOf(rule);
  const pools = size === 'narrow' ? NARROW : WIDE;
  const bitsOf = (types: readonly Type[]): number =>
    types.reduce((sum, type) => sum + (type === PTR ? 64 : scalarWidth(type)), 0);
  let choices: Type[][] = [[]];
  for (const { kind = 'integer', fixed } of classes) {
    const pool = fixed ? [fixed] : pools[kind];
    choices = choices.flatMap((chosen) => pool.map((type) => [...chosen, type]));
    choices = choices.sort((a, b) => bitsOf(a) - bitsOf(b)).slice(0, MAX_TYPINGS);
  }
  return choices.map((types) => {
    return new Map(
      classes.flatMap(({ parts }, at) =>
        parts.map((part) => [part.index, isPair(part) ? structType([types[at], I1]) : types[at]]),
      ),
    );
  });
}

function isPair(part: Pattern): boolean {
  return part.kind === 'compound' && signatureOf(part.operator)?.[0].form === 'pair';
}

function classesOf({ left, names }: Rule): TypeClass[] {
  const classes = new Map(
    partsOf(left).map((part): [Pattern, TypeClass] => [part, { parts: [part] }]),
  );
  const classOf = (part: Pattern): TypeClass => classes.get(part) ?? { parts: [] };
  const unite = ([first, ...others]: readonly Pattern[]): void => {
    for (const other of others) {
      const [kept, gone] = [classOf(first), classOf(other)];
      if (kept === gone) continue;
      kept.parts.push(...gone.parts);
      for (const part of gone.parts) classes.set(part, kept);
    }
  };
  const operations = partsOf(left).filter((part) => part.kind === 'compound');
  const slotted = (operation: Compound): { part: Pattern; form: string; slot: unknown }[] =>
    [operation, ...operation.operands].map((part, at) => {
      const slot = signatureOf(operation.operator)?.[at];
      return {
        part,
        form: slot?.form ?? '',
        slot: slot?.form === 'fixed' ? slot.type : slot?.variable,
      };
    });

  for (const parts of names.values()) unite(parts);
  for (const operation of operations) {
    const sharing = slotted(operation).filter(({ form }) => form === 'same' || form === 'pair');
    for (const variable of [0, 1])
      unite(sharing.flatMap(({ part, slot }) => (slot === variable ? part : [])));
  }
  for (const operation of operations) {
    for (const [at, { part, form, slot }] of slotted(operation).entries()) {
      const own = classOf(part);
      if (form === 'boolean' || /^(&&|\|\|)$/.test(operation.operator)) own.fixed = I1;
      else if (form === 'fixed') own.fixed = slot as Type;
      // Only a reduction needs a vector, and two lanes show all that it does.
      if (operation.operator.startsWith('vector.reduce.f'))
        own.fixed = at === operation.operands.length ? vectorType(HALF, 2, false) : HALF;
      const kind = kindIn(operation.operator, at);
      if (kind && (kind !== 'bits' || !own.kind)) own.kind = kind;
    }
  }
  for (const part of classes.keys()) {
    if (part.kind !== 'compound' && /^(F|-?inf|nan|-?\d+\.)/.test(part.text))
      classOf(part).kind = 'float';
    if (part.text === 'true' || part.text === 'false') classOf(part).fixed = I1;
  }
  // Fast-math flags on a select say that it chooses between floats.
  for (const part of operations)
    if (part.operator === 'select' && part.flags) classOf(part).kind = 'float';
  return [...new Set(classes.values())];
}

const CASTS: Readonly<Record<string, readonly [to: Kind, from: Kind] | undefined>> = {
  fptoui: ['integer', 'float'],
  fptosi: ['integer', 'float'],
  uitofp: ['float', 'integer'],
  sitofp: ['float', 'integer'],
  fptrunc: ['float', 'float'],
  fpext: ['float', 'float'],
  ptrtoint: ['integer', 'pointer'],
  inttoptr: ['pointer', 'integer'],
  bitcast: ['bits', 'bits'],
  fneg: ['float', 'float'],
};

/** What an operator needs at a place of its signature, where the result is place 0. */
function kindIn(operator: string, place: number): Kind | undefined {
  if (CASTS[operator]) return CASTS[operator][place];
  if (operator === 'fcmp') return place > 0 ? 'float' : undefined;
  if (OPCODES.get(operator)?.form === 'binary')
    return isFloatOpcode(operator as BinaryOpcode) ? 'float' : 'integer';
  const intrinsic = intrinsicNamed(operator);
  const written = intrinsic && [intrinsic.results[0], ...intrinsic.parameters][place];
  return written === 'anyfloat' ? 'float' : undefined;
}
