/** The attributes of parameters and results, on a function or on a call. */
import { ATTRIBUTES } from '../ir/attribute-table';
import type { Attribute, AttributeList, AttributeSet } from '../ir/attributes';
import type { Module } from '../ir/module';
import { allocationSize, isSized } from '../ir/type-layout';
import {
  canHaveFastMath,
  scalarType,
  scalarWidth,
  VOID,
  X86_AMX,
  type FunctionType,
  type Type,
} from '../ir/types';
import { typeText } from '../syntax/print/types';
import { firstComplaint, unless, type Complaint } from './report';
import { misfitIn } from './special-types';

/** What has the attributes. */
interface Owner {
  readonly module: Module;
  readonly isIntrinsic: boolean;
  readonly takesElementType: boolean;
}

/** A parameter or the result, as the table of attributes writes them. */
type Place = 'p' | 'r';

interface TypeRule {
  readonly needs: string;
  readonly fits: (type: Type) => boolean;
}

function rows(names: string, needs: string, fits: TypeRule['fits']): [string, TypeRule][] {
  return names.split(/\s+/).map((name) => [name, { needs, fits }]);
}

const TYPE_RULES: ReadonlyMap<string, TypeRule> = new Map([
  ...rows('allocalign signext zeroext', 'an integer', ({ kind }) => kind === 'integer'),
  ...rows(
    `allocptr byref byval captures dead_on_return dead_on_unwind dereferenceable elementtype
     dereferenceable_or_null inalloca initializes nest noalias nonnull preallocated readnone
     readonly sret swifterror writable`,
    'a pointer',
    ({ kind }) => kind === 'pointer',
  ),
  ...rows('align', 'a pointer', (type) => scalarType(type).kind === 'pointer'),
  ...rows('nofpclass', 'a float', canHaveFastMath),
  ...rows('noundef', 'a value', (type) => type !== VOID),
]);

/** Whether a parameter or result of this type may have the attribute. */
export function suitsType({ name, type: own }: Attribute, type: Type): boolean {
  return name === 'range' ? own === scalarType(type) : (TYPE_RULES.get(name)?.fits(type) ?? true);
}

/** Each says how the argument is passed. Only `sret` and `inreg` go together. */
const WAYS_TO_PASS = ['byval', 'inalloca', 'preallocated', 'byref', 'nest'];

/** No two of one row may be on one value. */
const RIVALS = [
  [...WAYS_TO_PASS, 'sret'],
  [...WAYS_TO_PASS, 'inreg'],
  ['readnone', 'readonly', 'writeonly'],
  ['readnone', 'readonly', 'writable'],
  ['inalloca', 'readonly'],
  ['sret', 'returned'],
  ['zeroext', 'signext'],
];

const ONE_PARAMETER_ONLY = ['nest', 'returned', 'sret', 'swiftself', 'swiftasync', 'swifterror'];
const COPIED_TO_MEMORY = ['byval', 'byref', 'inalloca', 'preallocated'];

export function rivalsComplaint(set: AttributeSet, rivals: readonly string[][]): Complaint {
  if (set.all.length < 2) return undefined;
  for (const row of rivals) {
    let first: string | undefined;
    for (const { name } of set.all) {
      if (!row.includes(name)) continue;
      if (first) return `${first} and ${name} contradict each other: keep one`;
      first = name;
    }
  }
  return undefined;
}

/** `types` are those of the arguments, which for a variadic call outnumber the parameters. */
export function signatureAttributesComplaint(
  list: AttributeList,
  signature: FunctionType,
  types: readonly Type[],
  owner: Owner,
): Complaint {
  const ofResult = setComplaint(list.result, signature.result, 'r', owner);
  if (ofResult) return `on the result, ${ofResult}`;
  const taken: string[] = [];
  return firstComplaint(list.parameters, (set, index) => {
    if (set.isEmpty) return undefined;
    if (index >= types.length) return 'there are attributes for a parameter that is not there';
    const complaint =
      setComplaint(set, types[index], 'p', owner) ??
      firstComplaint(set.all, ({ name }) => {
        if (taken.includes(name)) return `${name} is repeated: only one parameter can have it`;
        if (ONE_PARAMETER_ONLY.includes(name)) taken.push(name);
        return positionComplaint(name, index, signature, types, owner);
      });
    return complaint && `on parameter ${index + 1}, ${complaint}`;
  });
}

function positionComplaint(
  name: string,
  index: number,
  { parameters, result }: FunctionType,
  types: readonly Type[],
  owner: Owner,
): Complaint {
  const isFixed = index < parameters.length;
  switch (name) {
    case 'immarg':
      return unless(owner.isIntrinsic || !isFixed, 'immarg is only for intrinsics');
    case 'elementtype':
      return unless(
        owner.takesElementType || !isFixed,
        'elementtype is only for calls of intrinsics and inline assembly',
      );
    case 'sret':
      if (!isFixed) return owner.isIntrinsic ? undefined : "sret cannot be passed to '...'";
      return unless(index < 2, 'sret must be on the first or second parameter');
    case 'inalloca': {
      const last = (isFixed ? parameters : types).length - 1;
      return unless(index === last, 'inalloca must be on the last parameter');
    }
    case 'returned':
      if (isSameBits(types[index], result)) return undefined;
      return `returned needs the type of the result, ${typeText(result)}`;
    default:
      return undefined;
  }
}

function isSameBits(a: Type, b: Type): boolean {
  if (a === b) return true;
  const bits = (type: Type): string | undefined => {
    if (type === X86_AMX) return '8192';
    if (type.kind !== 'vector') return undefined;
    return `${type.scalable ? 'vscale ' : ''}${type.length * scalarWidth(type)}`;
  };
  return bits(a) !== undefined && bits(a) === bits(b);
}

/** The type that each set was last found to suit. Many parameters share one set. */
const suited: Record<Place, WeakMap<AttributeSet, Type>> = { p: new WeakMap(), r: new WeakMap() };

function setComplaint(set: AttributeSet, type: Type, place: Place, owner: Owner): Complaint {
  if (set.isEmpty || suited[place].get(set) === type) return undefined;
  const complaint = freshSetComplaint(set, type, place, owner);
  // The size of a type depends on the module.
  if (!complaint && !set.all.some((attribute) => attribute.type)) suited[place].set(set, type);
  return complaint;
}

function freshSetComplaint(set: AttributeSet, type: Type, place: Place, owner: Owner): Complaint {
  if (set.all.length > 1 && set.has('immarg') && set.without('range').all.length > 1) {
    return 'immarg can only go with range';
  }
  return (
    rivalsComplaint(set, RIVALS) ??
    firstComplaint(set.all, (attribute) => {
      const places = ATTRIBUTES.get(attribute.name)?.places ?? place;
      if (!places.includes(place)) return `${attribute.name} does not belong`;
      return typeComplaint(attribute, type) ?? pointeeComplaint(attribute, owner.module);
    })
  );
}

function typeComplaint({ name, type: boundType }: Attribute, type: Type): Complaint {
  if (name === 'range' && boundType && boundType !== scalarType(type)) {
    return `a range of ${typeText(boundType)} cannot describe ${typeText(type)}`;
  }
  const rule = TYPE_RULES.get(name);
  if (!rule || rule.fits(type)) return undefined;
  return `${name} is for ${rule.needs}, not for ${typeText(type)}`;
}

function pointeeComplaint({ name, type }: Attribute, { layout }: Module): Complaint {
  if (!type || !COPIED_TO_MEMORY.includes(name)) return undefined;
  if (!isSized(type)) return `${name} needs a type with a size, and ${typeText(type)} has none`;
  const misfit = name === 'byval' ? misfitIn(type, 'local') : undefined;
  if (misfit) return `byval cannot copy ${typeText(misfit)} to the stack`;
  return unless(allocationSize(layout, type) < 1n << 32n, `${name} is limited to under 4 GiB`);
}
