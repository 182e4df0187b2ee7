/** Types that may not go everywhere: tokens, and the target extension types. */
import { containedTypes, TOKEN, type Type } from '../ir/types';

type Home = 'global' | 'local';

/** Where a value of a target's type may be stored. The first row that matches counts. */
const HOMES: readonly [name: RegExp, homes: readonly Home[]][] = [
  [/^spirv\.(IntegralConstant|Literal)$/, []],
  [/^(spirv|dx)\.Padding$|^amdgcn\.named\.barrier$/, ['global']],
  [/^(spirv|dx)\./, ['global', 'local']],
  [/^(aarch64\.svcount|riscv\.vector\.tuple|llvm\.test\.vectorelement)$/, ['local']],
];

const misfits = { global: new WeakMap<Type, Type[]>(), local: new WeakMap<Type, Type[]>() };

/** A target type inside `type` that cannot be stored in a global, or on the stack. */
export function misfitIn(type: Type, home: Home): Type | undefined {
  if (type.kind !== 'array' && type.kind !== 'struct' && type.kind !== 'target') return undefined;
  let found = misfits[home].get(type);
  if (!found) {
    const parts = new Set<Type>([type]);
    for (const part of parts) {
      if (part.kind !== 'array' && part.kind !== 'struct') continue;
      for (const inner of containedTypes(part)) {
        if (misfits[home].get(inner)?.length !== 0) parts.add(inner);
      }
    }
    found = [...parts].filter((part) => part.kind === 'target' && !mayLive(part.name, home));
    if (found.length > 0) misfits[home].set(type, found);
    else for (const part of parts) misfits[home].set(part, found);
  }
  return found[0];
}

function mayLive(name: string, home: Home): boolean {
  return HOMES.find(([pattern]) => pattern.test(name))?.[1].includes(home) ?? false;
}

/** Whether the origin of each value of the type must be plain to see, so no phi may hide it. */
export function isTokenLike(type: Type): boolean {
  if (type.kind !== 'target') return type === TOKEN;
  return type.name.startsWith('dx.') && type.name !== 'dx.Padding';
}
