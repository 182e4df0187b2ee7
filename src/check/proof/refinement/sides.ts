/** Runs both sides, and checks what can be told without a solver. */
import type { IRFunction } from '../../../core/ir/function';
import { execute, type Runs } from '../execution';
import { ABI_ATTRIBUTES } from '../execution/covered';
import type { Execution } from '../execution/execution';
import { Capture } from '../execution/promises';
import type { Setting } from '../execution/setting';
import type { Region } from '../memory/regions';
import { NoProof } from '../no-proof';
import { isConstant } from '../terms/term';

export interface Sides {
  readonly source: Runs;
  readonly target: Runs;
}

export function executeBoth(setting: Setting): Sides {
  requireSameInterface(setting);
  const target = execute(setting, 'target');
  let source = execute(setting, 'source');
  const partners = partnersOf(source.cx, target.cx);
  if (partners.size > 0) source = execute(setting, 'source', partners);
  requireNoNewRewriteFlags(source.cx, target.cx);
  requireAddressesUnused(source, target);
  return { source, target };
}

function requireSameInterface({ pair: { source, target }, keys }: Setting): void {
  const interfaceOf = ({ attributes, args, properties, hasLocalLinkage }: IRFunction): string => {
    const passing = [attributes.result, ...args.map((arg) => arg.attributes)].map((set) => {
      const align = set.has('byval') ? set.number('align') : '';
      return `${keys.ofAttributes(set, (name) => ABI_ATTRIBUTES.has(name))}${align}`;
    });
    // Whoever changes the convention of a private function can change all the calls of it too.
    return `${passing.join()} ${hasLocalLinkage && source.module !== target.module ? '' : properties.callingConvention}`;
  };
  if (interfaceOf(source) !== interfaceOf(target))
    throw new NoProof('the two are called in different ways');
  if (
    source.attributes.fn.has('null_pointer_is_valid') !==
    target.attributes.fn.has('null_pointer_is_valid')
  ) {
    throw new NoProof('only one of the two has null_pointer_is_valid');
  }
}

/**
 * Pairs the objects whose addresses can be seen, in the order in which they are shown, and then
 * allocations of one size, which may have to fail together. A wrong guess only loses a proof.
 */
function partnersOf(source: Execution, target: Execution): Map<number, Region> {
  const partners = new Map<number, Region>();
  const taken = new Set<Region>();
  const pair = (
    ours: Iterable<Region>,
    theirs: readonly Region[],
    fits: (a: Region, b: Region) => boolean,
  ): void => {
    for (const region of ours) {
      if (region.birth === undefined || partners.has(region.birth)) continue;
      const partner = theirs.find((other) => {
        const isAlike =
          other.kind === region.kind &&
          other.space === region.space &&
          other.family === region.family;
        return (
          isAlike &&
          other.birth !== undefined &&
          !taken.has(other) &&
          other.align >= region.align &&
          fits(region, other)
        );
      });
      if (!partner) continue;
      partners.set(region.birth, partner);
      taken.add(partner);
    }
  };
  const heapOf = ({ memory }: Execution): Region[] =>
    memory.locals.map(({ region }) => region).filter(({ kind }) => kind === 'heap');
  const mayFit = (a: Region, b: Region): boolean =>
    !isConstant(a.size) || !isConstant(b.size) || a.size.value <= b.size.value;
  pair(source.memory.shown, [...target.memory.shown], mayFit);
  pair(heapOf(source), heapOf(target), (a, b) => a.size === b.size);
  return partners;
}

/**
 * `reassoc`, `arcp`, `contract` and `afn` allow rewrites, and are run as if they were not there.
 * The target may keep them on an operation, or hand them on from one that it no longer has.
 */
function requireNoNewRewriteFlags(source: Execution, target: Execution): void {
  const gone = [...source.rewritable].filter(([shape]) => !target.rewritable.has(shape));
  const handedOn = gone.reduce((all, [, flags]) => all | flags, 0);
  for (const [shape, flags] of target.rewritable) {
    if (flags & ~((source.rewritable.get(shape) ?? 0) | handedOn)) {
      throw new NoProof('the target has reassoc, arcp, contract or afn where the source has not');
    }
  }
}

/**
 * A target that looks at an address may still say that it does not capture it, if the source never
 * looks: the two behave alike, so what it learns makes no difference.
 */
function requireAddressesUnused(source: Runs, target: Runs): void {
  for (const { index, inspected } of target.frame.loans) {
    const [ours, theirs] = [source, target].map(({ frame }) =>
      frame.promises.captures(index, 'elsewhere'),
    );
    const isNeverNull = ['nonnull', 'dereferenceable'].some((name) =>
      source.frame.promises.on(index, name),
    );
    const learnt =
      source.frame.loans.find((loan) => loan.index === index)?.inspected ?? Capture.address;
    if (inspected & learnt & ours & ~theirs & (isNeverNull ? ~Capture.isNull : Capture.address)) {
      throw new NoProof('the target uses an address that it says it does not capture');
    }
  }
}
