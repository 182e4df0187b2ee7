/** What a call's attributes can still claim once it also stands for another call. */
import { attributeKey, AttributeList, AttributeSet, type Attribute } from '../ir/attributes';
import { scalarWidth } from '../ir/types';
import { IntegerRange, lesser } from '../numeric/range';

/** Gives what both guarantee, or nothing. */
type Weaken = (a: Attribute, b: Attribute) => Attribute | undefined;

function combining(combine: (x: bigint, y: bigint) => bigint): Weaken {
  return (a, b) => ({ ...a, numbers: a.numbers?.map((x, at) => combine(x, b.numbers?.[at] ?? x)) });
}

const sharedClasses: Weaken = (a, b) => {
  const shared = combining((x, y) => x & y)(a, b);
  return shared?.numbers?.[0] === 0n ? undefined : shared;
};

const widerRange: Weaken = (a, b) => {
  const [first, second] = [a, b].map(({ type, numbers = [] }) =>
    IntegerRange.halfOpen(type ? scalarWidth(type) : 1, numbers[0], numbers[1]),
  );
  const union = first.union(second);
  return union.isFull ? undefined : { ...a, numbers: [union.lower, union.upper] };
};

const PLAIN_CLAIMS = `
  cold hot inlinehint mustprogress noalias nocallback nocreateundeforpoison nodivergencesource
  nofree nonnull norecurse noreturn nosync noundef nounwind readnone readonly returned speculatable
  willreturn writable writeonly dead_on_unwind dead_on_return`;

/** The attributes that only make a claim. Any other changes what the call means, so must agree. */
const CLAIMS = new Map<string, Weaken>([
  ...PLAIN_CLAIMS.trim()
    .split(/\s+/)
    .map((name): [string, Weaken] => [name, (a) => a]),
  ['align', combining(lesser)],
  ['dereferenceable', combining(lesser)],
  ['dereferenceable_or_null', combining(lesser)],
  ['memory', combining((x, y) => x | y)],
  ['captures', combining((x, y) => x | y)],
  ['nofpclass', sharedClasses],
  ['range', widerRange],
]);

/** Nothing, if the two differ in a way that one call cannot stand for. */
export function commonAttributes(a: AttributeList, b: AttributeList): AttributeList | undefined {
  if (a === b || a.key === b.key) return a;
  const length = Math.max(a.parameters.length, b.parameters.length);
  const sets = [
    commonSet(a.fn, b.fn),
    commonSet(a.result, b.result),
    ...Array.from({ length }, (_, index) => commonSet(a.parameter(index), b.parameter(index))),
  ];
  if (!sets.every((set) => set !== undefined)) return undefined;
  return new AttributeList(sets[0], sets[1], sets.slice(2));
}

function commonSet(a: AttributeSet, b: AttributeSet): AttributeSet | undefined {
  const common: Attribute[] = [];
  for (const { name } of a.with(...b.all).all) {
    const [first, second] = [a.get(name), b.get(name)];
    // The alignment of a `byval` copy is part of the calling convention.
    const weaken = name === 'align' && a.has('byval') ? undefined : CLAIMS.get(name);
    if (weaken) {
      const weakened = first && second && weaken(first, second);
      if (weakened) common.push(weakened);
    } else if (first && second && attributeKey(first) === attributeKey(second)) {
      common.push(first);
    } else {
      return undefined;
    }
  }
  return AttributeSet.of(common);
}
