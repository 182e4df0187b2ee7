/** C's mathematical functions come in threes: `sinf`, `sin` and `sinl`, by the type they work in. */
import type { CallLike } from '../../ir/instruction';
import type { FloatType } from '../../ir/types';
import { calledLibraryFunction, isLibraryName, LIBRARY_NAMES, type LibraryName } from '.';
import { lazy } from '../../support/lazy';

type InThrees<Name> = Name extends string
  ? `${Name}f` | `${Name}l` extends LibraryName
    ? Name
    : never
  : never;

/** The name of a family, which is that of its member for `double`. */
export type MathName = InThrees<LibraryName>;

const families = lazy(
  () =>
    new Map<string, MathName>(
      LIBRARY_NAMES.filter(
        (name): name is MathName => isLibraryName(`${name}f`) && isLibraryName(`${name}l`),
      ).flatMap((family) =>
        ['', 'f', 'l'].flatMap((suffix) => [
          [`${family}${suffix}`, family] as const,
          [`__${family}${suffix}_finite`, family] as const,
        ]),
      ),
    ),
);

/** `sin` for `sinf`; and `exp` for glibc's `__exp_finite`, which assumes a finite argument. */
export function mathFamilyOf(name: LibraryName | undefined): MathName | undefined {
  return name && families().get(name);
}

export function calledMathFunction(call: CallLike): MathName | undefined {
  return mathFamilyOf(calledLibraryFunction(call));
}

/** The member of a family that works in this type. There is none for 16 bits. */
export function mathFunctionFor(family: MathName, { format }: FloatType): LibraryName | undefined {
  if (format.width === 16) return undefined;
  if (format.name === 'double') return family;
  return format.name === 'float' ? `${family}f` : `${family}l`;
}
