import type { Intrinsic } from '../core/ir/intrinsics';

const OVERLOAD_NAMES = 'TUVWXYZ';

/** `T @llvm.abs(T, i1)`, with a letter for each type that the caller chooses. */
export function intrinsicSignature({ name, results, parameters, variadic }: Intrinsic): string {
  let overloads = 0;
  const describe = (pattern: string): string => {
    if (pattern.startsWith('any')) return OVERLOAD_NAMES[overloads++];
    const [kind, index, detail] = pattern.split(':');
    const source = OVERLOAD_NAMES[Number(index)];
    if (kind === 'same') return source;
    if (kind === 'shaped') return `${detail} per lane of ${source}`;
    return source ? `${kind} of ${source}` : pattern;
  };
  const returned = results.map(describe).join(', ') || 'void';
  const taken = [...parameters.map(describe), ...(variadic ? ['...'] : [])].join(', ');
  return `${results.length > 1 ? `{ ${returned} }` : returned} @${name}(${taken})`;
}
