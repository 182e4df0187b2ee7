/** What the combines that are written as code need in order to read and make floats. */
import type { Builder } from '../../../core/ir/builder';
import { floatOfType, type Constant } from '../../../core/ir/constants';
import { FAST_MATH } from '../../../core/ir/flags';
import { floatFormatOf, type Type } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { floatOfNumber, type FloatFormat, type FloatValue } from '../../../core/numeric/float';
import { uniformConstant } from '../../../core/pattern/match';
import { buildFormula } from '../../../core/rules/formula';

/** Of a float constant, or of a vector that repeats one. */
export function floatValueOf(value: Value): FloatValue | undefined {
  const constant = uniformConstant(value);
  return constant?.kind === 'float' ? constant.value : undefined;
}

export function formatOf({ type }: { readonly type: Type }): FloatFormat {
  return floatFormatOf(type);
}

/** The number of significant bits. */
export function precisionOf({ fractionBits }: FloatFormat): number {
  return fractionBits + 1;
}

/** A pair of doubles has no fixed precision, and a sign in each half. */
export function isPairOfDoubles(value: { readonly type: Type }): boolean {
  return formatOf(value).name === 'ppc_fp128';
}

/** Makes values of one type, and gives each operation the same fast-math flags. */
export class FloatBuilder {
  constructor(
    readonly builder: Builder,
    private readonly model: { readonly type: Type; readonly flags: number },
  ) {}

  constant(value: FloatValue | number): Constant {
    return floatOfType(this.model.type, typeof value === 'number' ? floatOfNumber(value) : value);
  }

  formula(text: string, parts: Parameters<typeof buildFormula>[2]): Value {
    const { type, flags } = this.model;
    return buildFormula(this.builder, text, parts, { type, fastMath: flags & FAST_MATH });
  }
}
