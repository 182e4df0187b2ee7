/** The operand bundles of a call, such as `[ "align"(ptr %p, i64 8) ]`. */
import type { CallLike } from './instruction';
import type { Value } from './values';

export interface BundleValues {
  readonly tag: string;
  readonly values: readonly Value[];
}

export function bundlesOf(call: CallLike): BundleValues[] {
  const { bundles } = call.details;
  if (bundles.length === 0) return [];
  const { operands } = call;
  let end = call.argumentCount;
  return bundles.map(({ tag, size }) => {
    end += size;
    return { tag, values: operands.slice(end - size, end) };
  });
}

export function findBundle(call: CallLike, tag: string): readonly Value[] | undefined {
  return bundlesOf(call).find((bundle) => bundle.tag === tag)?.values;
}
