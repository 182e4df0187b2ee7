/** Intrinsics on pointers and memory. */
import { ATTRIBUTES } from '../../ir/attribute-table';
import { basePointer } from '../../ir/base-pointer';
import { TRUE } from '../../ir/constants';
import { is } from '../../ir/instruction';
import { indexType, pointerSizedType } from '../../ir/type-layout';
import { haveSameShape, pointerType, scalarType, scalarWidth } from '../../ir/types';
import { isGlobal } from '../../ir/values';
import { scopeListComplaint } from '../alias-metadata';
import { bundlesOf, type BundleValues } from '../../ir/bundles';
import { firstComplaint, unless, type Complaint } from '../report';
import { numberOf, type Rule, type RuleRows } from './rule';

function elementWise(pointers: readonly number[]): Rule {
  return ({ details }, args) => {
    const size = numberOf(args[3]);
    if (!Number.isInteger(Math.log2(size))) return 'needs an element size that is a power of two';
    const isAligned = pointers.every((at) => {
      return Number(details.attributes.parameter(at).number('align') ?? 0) >= size;
    });
    return unless(isAligned, `needs 'align ${size}' or more on each pointer`);
  };
}

/** What the bundles of `llvm.assume` hold: `p` is a pointer, `i` an integer. */
const ASSUMPTIONS: ReadonlyMap<string, [shape: RegExp, words: string]> = new Map([
  ['align', [/^pii?$/, 'a pointer, an alignment and perhaps an offset']],
  ['dereferenceable', [/^pi$/, 'a pointer and a number of bytes']],
  ['separate_storage', [/^pp$/, 'two pointers']],
]);

function assumptionComplaint({ tag, values }: BundleValues): Complaint {
  const known = ASSUMPTIONS.get(tag);
  if (known) {
    const [wanted, words] = known;
    const shape = values.map(({ type }) => type.kind[0]).join('');
    return unless(wanted.test(shape), `needs ${words} in a "${tag}" bundle`);
  }
  if (tag === 'ignore') return undefined;
  const attribute = ATTRIBUTES.get(tag);
  if (!attribute) return `only takes bundles named after attributes, and "${tag}" is not one`;
  if (!['flag', 'type', 'range', 'initializes'].includes(attribute.syntax)) {
    const fits = values.length === 2 && values[1].kind === 'int';
    return unless(fits, `needs a value and a constant integer in a "${tag}" bundle`);
  }
  if (attribute.places.includes('p')) {
    return unless(values.length === 1, `needs one value in a "${tag}" bundle`);
  }
  return unless(values.length === 0, `takes no values in a "${tag}" bundle`);
}

export const MEMORY_RULES: RuleRows = {
  assume: (call, [condition]) => {
    const bundles = bundlesOf(call);
    if (bundles.length > 0 && condition !== TRUE) return "with bundles needs 'i1 true'";
    return firstComplaint(bundles, assumptionComplaint);
  },
  'memcpy.element.unordered.atomic memmove.element.unordered.atomic': elementWise([0, 1]),
  'memset.element.unordered.atomic': elementWise([0]),
  'lifetime.start lifetime.end': (_, [slot]) =>
    unless(is(slot, 'alloca') || slot.kind === 'poison', 'must be given an alloca itself'),
  prefetch: (_, args) => {
    const [, write, locality, cache] = args.map(numberOf);
    const fits = write < 2 && locality < 4 && cache < 2;
    return unless(fits, 'takes 0 or 1 for writing, 0 to 3 for locality, and 0 or 1 for the cache');
  },
  ptrmask: (_, [pointer, mask], { module }) => {
    if (scalarType(pointer.type).kind !== 'pointer') return 'works on pointers';
    if (!haveSameShape(pointer.type, mask.type)) return 'needs one mask for each pointer';
    const width = scalarWidth(indexType(module.layout, pointer.type));
    return unless(scalarWidth(mask.type) === width, `needs a mask of ${width} bits here`);
  },
  'threadlocal.address': (_, [global]) =>
    unless(isGlobal(global) && !!global.properties.threadLocal, 'needs a thread_local global'),
  stackprotector: (_, [, slot]) =>
    unless(is(basePointer(slot), 'alloca'), 'needs an alloca as its second argument'),
  'init.trampoline': (_, [, fn]) =>
    unless(basePointer(fn).kind === 'function', 'needs a function as its second argument'),
  'get.dynamic.area.offset': ({ type }, _, { module: { layout } }) => {
    const wanted = pointerSizedType(layout, pointerType(layout.allocaSpace));
    return unless(type === wanted, 'must give an integer as wide as a stack pointer');
  },
  'preserve.array.access.index preserve.struct.access.index': ({ details }) =>
    unless(details.attributes.parameter(0).has('elementtype'), 'needs elementtype on its pointer'),
  'experimental.noalias.scope.decl': (_, [list]) => {
    const node = list.kind === 'metadata' ? list.metadata : undefined;
    if (node?.kind !== 'node' || node.operands.length !== 1) return 'needs a list of one scope';
    const complaint = scopeListComplaint(node);
    return complaint && `has a faulty scope: ${complaint}`;
  },
};
