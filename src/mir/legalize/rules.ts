/**
 * The language of rule tables. Each opcode has a list of rules, and the first that applies to an
 * instruction's types decides what happens to it:
 *
 *   [legalFor(s32), atLeast(0, 32), scalarize(0)]     s8 => widen to s32; <2 x s32> => split
 *
 * A number such as that `0` names one of the opcode's type variables.
 */
import type { Instruction } from '../instruction';
import { byOpcode, signatureOf } from '../opcodes';
import { scalar, type LowLevelType } from '../types';
import type { Expansion } from './actions/action';
import { isPowerOfTwo, nextPowerOfTwo, roundUp } from './sizes';

type Types = readonly LowLevelType[];

export type Resize = 'widen' | 'narrow' | 'fewer elements' | 'more elements' | 'bitcast';

export type Decision =
  | { readonly action: 'legal' | 'lower' | 'unsupported' }
  /** The target has rules for this, but irlab does not. */
  | { readonly action: 'not covered' }
  | { readonly action: 'custom'; readonly expansion: Expansion }
  | { readonly action: Resize; readonly index: number; readonly type: LowLevelType };

/** There is no `inst` when the question is about an instruction that could be built. */
export type Test = (types: Types, inst?: Instruction) => boolean;
export type Rule = (types: Types, inst?: Instruction) => Decision | undefined;

/** A key lists opcodes without their `G_`. */
export type Rules = Readonly<Record<string, readonly Rule[]>>;

export class RuleTable {
  private readonly rules: ReadonlyMap<string, readonly Rule[]>;

  constructor(table: Rules) {
    this.rules = byOpcode(table);
  }

  decide(opcode: string, types: Types, inst?: Instruction): Decision {
    const rules = this.rules.get(opcode);
    return rules ? (firstOf(...rules)(types, inst) ?? UNSUPPORTED) : { action: 'not covered' };
  }

  isLegal(opcode: string, ...types: LowLevelType[]): boolean {
    return this.decide(opcode, types).action === 'legal';
  }

  isSupported(opcode: string, ...types: LowLevelType[]): boolean {
    return this.decide(opcode, types).action !== 'unsupported';
  }
}

const UNSUPPORTED: Decision = { action: 'unsupported' };

/** The values of an instruction's type variables. */
export function typesOf({ opcode, outputs, operands }: Instruction): LowLevelType[] {
  const types: LowLevelType[] = [];
  const bind = (slot: string, operand: Instruction['operands'][number]): void => {
    if (operand.kind === 'virtual') types[Number(slot)] ??= operand.register.type;
  };
  signatureOf(opcode)?.results.forEach((slot, index) => bind(slot, outputs[index]));
  signatureOf(opcode)?.operands.forEach((slot, index) => bind(slot, operands[index]));
  return types;
}

function firstOf(...rules: Rule[]): Rule {
  return (types, inst) => {
    for (const rule of rules) {
      const decision = rule(types, inst);
      if (decision) return decision;
    }
    return undefined;
  };
}

export const always: Test = () => true;

/** Each entry is a type for variable 0, or a list of types for the first few variables. */
export function oneOf(...entries: (LowLevelType | Types)[]): Test {
  const lists = entries.map((entry) => [entry].flat());
  return (types) => lists.some((list) => list.every((type, index) => types[index] === type));
}

export function when(test: Test, decision: Decision): Rule {
  return (types, inst) => (test(types, inst) ? decision : undefined);
}

export const legalIf = (test: Test): Rule => when(test, { action: 'legal' });
export const legalFor = (...entries: (LowLevelType | Types)[]): Rule => legalIf(oneOf(...entries));
export const lowerIf = (test: Test): Rule => when(test, { action: 'lower' });
export const lower: Rule = lowerIf(always);
export const unsupported: Rule = when(always, UNSUPPORTED);
export const notCovered: Rule = when(always, { action: 'not covered' });

export function customIf(test: Test, expansion: Expansion): Rule {
  return when(test, { action: 'custom', expansion });
}

export function customFor(expansion: Expansion, ...entries: (LowLevelType | Types)[]): Rule {
  return customIf(oneOf(...entries), expansion);
}

/** Changes one type variable to what `choose` gives, if it gives a type. */
export function resize(
  action: Resize,
  index: number,
  choose: (type: LowLevelType, types: Types) => LowLevelType | false,
): Rule {
  return (types) => {
    const type = choose(types[index], types);
    return type ? { action, index, type } : undefined;
  };
}

export function atLeast(index: number, bits: number): Rule {
  return resize('widen', index, (type) => type.isScalar && type.bits < bits && scalar(bits));
}

export function atMost(index: number, bits: number): Rule {
  return resize('narrow', index, (type) => type.isScalar && type.bits > bits && scalar(bits));
}

export function between(index: number, least: number, most: number): Rule {
  return firstOf(atLeast(index, least), atMost(index, most));
}

/** Like {@link atLeast}, but for the lanes of vectors too. */
export function elementsAtLeast(index: number, bits: number): Rule {
  return resize('widen', index, (type) => type.element.bits < bits && type.withElementBits(bits));
}

/** A scalar whose size is no power of two grows to the next one, and to `least` at least. */
export function toPowerOfTwo(index: number, least = 1): Rule {
  return resize('widen', index, ({ isScalar, bits }) => {
    return isScalar && !isPowerOfTwo(bits) && scalar(Math.max(nextPowerOfTwo(bits), least));
  });
}

export function toMultipleOf(index: number, multiple: number): Rule {
  return resize('widen', index, ({ isScalar, bits }) => {
    return isScalar && bits % multiple !== 0 && scalar(roundUp(bits, multiple));
  });
}

/** Makes an integer as large as the pointer in another type variable. */
export function sizedLike(index: number, pointerIndex: number): Rule {
  return (types) => {
    const { bits } = types[pointerIndex].element;
    return between(index, bits, bits)(types);
  };
}

export function scalarize(index: number): Rule {
  return resize('fewer elements', index, (type) => type.isVector && type.element);
}

export function mostLanes(index: number, element: LowLevelType, lanes: number): Rule {
  return resize('fewer elements', index, (type) => {
    return type.element === element && type.lanes > lanes && type.withLanes(lanes);
  });
}

/** Pads a vector to a multiple of `lanes`, then cuts it into pieces of exactly that many. */
export function exactLanes(index: number, element: LowLevelType, lanes: number): Rule {
  const pad = resize('more elements', index, (type) => {
    const isRagged = type.isVector && type.element === element && type.lanes % lanes !== 0;
    return isRagged && type.withLanes(roundUp(type.lanes, lanes));
  });
  return firstOf(pad, mostLanes(index, element, lanes));
}
