/** Makes up inputs: edge values, the functions' own constants, and objects that may alias. */
import type { AttributeSet } from '../core/ir/attributes';
import type { Argument, IRFunction } from '../core/ir/function';
import type { GlobalValue } from '../core/ir/globals';
import { abiAlignment, alignUp, allocationSize, storeSize } from '../core/ir/type-layout';
import { I32, PTR, type FloatType, type IntegerType, type Type } from '../core/ir/types';
import { signedMin, wrap } from '../core/numeric/integer';
import { Random } from '../core/support/random';
import { ValueLabels } from '../core/syntax/value-labels';
import { pointerLayout, type DataLayout } from '../core/target/data-layout';
import { bytesOfNumber } from '../interpreter/bytes';
import { alignmentOfGlobal, isStream, sizeOfGlobal } from '../interpreter/globals';
import { byValueType, pointeeType } from '../interpreter/parameters';
import { sampleNumber } from '../interpreter/samples';
import type {
  InputByte,
  InputObject,
  InputPointer,
  InputValue,
  Scenario,
} from '../interpreter/scenario';
import { unsupported } from '../interpreter/stop';
import { hasMembers, memberTypes } from '../interpreter/values';
import type { Survey } from './survey';
import { makeWorld } from './worlds';

const USUAL_SIZE = 128;
const ROOMY_SIZE = 8192;
const MAX_ALIGNMENT = 4096;
const ODD_SIZES = [1, 2, 3, 4, 4, 8, 8, 16, 32, 256];
/** Past this many bytes an object is zero, which keeps a scenario small. */
const FILLED_BYTES = 256;
const SPARE_OBJECTS = 2;
/** How many values of each type memory is filled from. */
const POOL_SIZE = 128;
/** A parameter with one of these has its memory to itself while the function runs. */
const EXCLUSIVE = ['noalias', 'byval', 'sret', 'dead_on_return', 'dead_on_unwind', 'initializes'];

type Draft = { -readonly [Key in keyof InputObject]: InputObject[Key] };

const pools = new WeakMap<Survey, Map<Type, number[][]>>();

/**
 * The scenario with this number. The same number always gives the same one. `opensGlobals` makes up
 * the contents of internal globals too, which otherwise start from their initializers.
 */
export function makeScenario(
  source: IRFunction,
  found: Survey,
  number: number,
  opensGlobals = false,
): Scenario {
  return new ScenarioMaker(source, found, number, opensGlobals).make();
}

class ScenarioMaker {
  private readonly random: Random;
  private readonly layout: DataLayout;
  private readonly objects: Draft[] = [];
  /** The objects whose contents are made up too. */
  private readonly unfilled: Draft[] = [];
  /** The objects that any pointer may point into. */
  private readonly aliasable: Draft[] = [];
  private readonly earlier = new Map<Type, InputValue>();
  private nextAddress = 0x1000n;
  /** Most inputs are ordinary, so that a difference is shown without poison where it can be. */
  private readonly isOdd: boolean;
  /** Small numbers keep a loop within its arrays. */
  private readonly isSmall: boolean;
  /** Large objects, with room on both sides of each pointer. */
  private readonly isRoomy: boolean;

  constructor(
    private readonly fn: IRFunction,
    private readonly found: Survey,
    private readonly number: number,
    private readonly opensGlobals: boolean,
  ) {
    this.random = new Random(number);
    this.layout = fn.module.layout;
    this.isOdd = number >= 32 && number % 2 === 1;
    this.isSmall = number % 4 === 2;
    this.isRoomy = number % 5 === 4;
    const { width } = pointerLayout(this.layout, 0);
    // Some objects lie on both sides of the middle of the address space, where signs change.
    if (number % 16 === 14 && width >= 32) this.nextAddress = signedMin(width) - 0x180n;
  }

  make(): Scenario {
    const { random, found } = this;
    if (found.mayUseNull) {
      this.objects.push({ name: 'the memory at null', address: 0n, size: USUAL_SIZE });
      this.unfilled.push(...this.objects);
    }
    for (const [name, versions] of found.globals) this.addGlobal(name, versions);
    for (let count = 1; found.findsPointers && count <= SPARE_OBJECTS; count++) {
      const size = this.someSize();
      this.aliasable.push(this.addObject(`object ${count}`, size, this.usualAlignment, true));
    }
    const labels = new ValueLabels(this.fn.module);
    const args = this.fn.args.map((arg) => this.argument(arg, labels.of(arg)));
    const world = makeWorld(found, random, this.number);
    if (found.readsMemory) for (const object of this.unfilled) this.fill(object);
    return { args, objects: this.objects, world };
  }

  private get usualAlignment(): number {
    return Math.min(Math.max(64, this.found.highestAlignment), MAX_ALIGNMENT);
  }

  private place(name: string, size: number, align: number, isShared: boolean): Draft {
    const address = alignUp(this.nextAddress, 2 * align) + BigInt(align);
    this.nextAddress = address + BigInt(size + 16);
    const object = { name, address, size, isShared };
    this.objects.push(object);
    return object;
  }

  private addObject(name: string, size: number, align: number, isShared: boolean): Draft {
    const object = this.place(name, size, align, isShared);
    this.unfilled.push(object);
    return object;
  }

  private addGlobal(name: string, versions: readonly GlobalValue[]): void {
    const variables = versions.filter((global) => global.kind === 'variable');
    if (variables.length === 0) {
      const object = this.place(name, 0, Math.max(16, versions[0].properties.align), false);
      if (!versions[0].hasLocalLinkage) this.aliasable.push(object);
      return;
    }
    const [variable] = variables;
    if (isStream(variable)) return;
    const size = Math.max(...variables.map((one) => Number(sizeOfGlobal(one))));
    const align = Math.max(...variables.map(alignmentOfGlobal));
    const { isConstant } = variable.properties;
    // Only the module can change what is private to it, and an optimizer may know that it does not.
    const isOpen = !isConstant && !variable.hasLocalLinkage;
    const wider = this.random.chance(0.5) && variable.isDeclaration ? 64 : 1;
    const room = size || (variable.isDeclaration ? USUAL_SIZE : 0);
    const object = this.place(name, room, Math.max(align, wider), isOpen);
    const varies = isOpen || (this.opensGlobals && !isConstant);
    if (variable.isDeclaration || (varies && this.number % 4 !== 0)) this.unfilled.push(object);
    if (isOpen) this.aliasable.push(object);
  }

  private someSize(): number {
    if (this.isRoomy) return ROOMY_SIZE;
    return this.number >= 4 && this.random.chance(0.25) ? this.random.pick(ODD_SIZES) : USUAL_SIZE;
  }

  private argument({ type, attributes }: Argument, name: string): InputValue {
    const { random } = this;
    const mayBeOdd = this.isOdd && !attributes.has('noundef');
    if (type.kind !== 'pointer') {
      const [low, high] = attributes.get('range')?.numbers ?? [];
      if (low === undefined || type.kind !== 'integer' || mayBeOdd) {
        return this.value(type, name, mayBeOdd);
      }
      return wrap(low + (this.numberOf(type) % (wrap(high - low, type.width) || 1n)), type.width);
    }
    const isExclusive = EXCLUSIVE.some((attribute) => attributes.has(attribute));
    if (!isExclusive && this.number >= 4 && random.chance(0.35)) {
      const stray = this.strayPointer(mayBeOdd);
      // An input that the source is undefined on from the start is wasted.
      if (!attributes.has('dereferenceable') || this.isDereferenceable(stray, attributes)) {
        return stray;
      }
    }
    const pointee = byValueType([attributes]) ?? pointeeType([attributes]);
    const least = Math.max(
      Number(pointee ? allocationSize(this.layout, pointee) : 0n),
      Number(attributes.number('dereferenceable') ?? 0n),
      Number(attributes.number('dereferenceable_or_null') ?? 0n),
    );
    const promised = Number(
      attributes.number('align') ?? (pointee ? abiAlignment(this.layout, pointee) : 1),
    );
    const own =
      this.number < 4 || random.chance(0.8) ? this.usualAlignment : random.pick([1, 2, 4, 8]);
    const offset = Number(alignUp(BigInt(this.someOffset()), promised));
    const size = offset + Math.max(least, this.someSize());
    const object = this.addObject(`*${name}`, size, Math.max(promised, own), !isExclusive);
    if (!isExclusive) this.aliasable.push(object);
    object.isConstant = !isExclusive && this.number >= 16 && random.chance(0.06);
    return { object: object.name, offset: BigInt(offset) };
  }

  private someOffset(): number {
    const { random } = this;
    if (this.isRoomy) return Math.max(USUAL_SIZE, this.usualAlignment);
    if (this.number < 4 || random.chance(0.7)) return 0;
    return random.chance(0.6) ? 16 : 4 * random.below(16);
  }

  private isDereferenceable(pointer: InputValue, attributes: AttributeSet): boolean {
    if (typeof pointer !== 'object' || !('object' in pointer)) return false;
    const { offset } = pointer;
    const { address = 0n, size = 0 } =
      this.objects.find(({ name }) => name === pointer.object) ?? {};
    const isAligned = (address + offset) % (attributes.number('align') ?? 1n) === 0n;
    return isAligned && offset + (attributes.number('dereferenceable') ?? 0n) <= size;
  }

  /** A pointer that has no object of its own. */
  private strayPointer(mayBeOdd: boolean): InputValue {
    const { random } = this;
    if (mayBeOdd && random.chance(0.25)) return random.pick(['poison', 'undef'] as const);
    return this.aliasable.length === 0 || random.chance(0.3) ? 0n : this.alias();
  }

  private alias(): InputPointer {
    const { name, size } = this.random.pick(this.aliasable);
    const offset = this.random.pick([0, 0, 0, 0, 0, 1, 4, 8, 16, size]);
    return { object: name, offset: BigInt(Math.min(offset, size)) };
  }

  private value(type: Type, name: string, mayBeOdd: boolean): InputValue {
    const { random } = this;
    if (hasMembers(type)) return memberTypes(type).map((one) => this.value(one, name, mayBeOdd));
    if (type.kind === 'pointer') return this.strayPointer(mayBeOdd);
    if (type.kind !== 'integer' && type.kind !== 'float') {
      return unsupported(`a function with a parameter such as ${name}`);
    }
    if (mayBeOdd && random.chance(0.25)) return random.pick(['poison', 'poison', 'undef'] as const);
    const earlier = random.chance(0.15) ? this.earlier.get(type) : undefined;
    const isSmall = this.isSmall && type.kind === 'integer';
    const value =
      earlier ??
      (isSmall
        ? wrap(
            BigInt(random.below(12) * (this.number % 8 === 6 && random.chance(0.4) ? -1 : 1)),
            type.width,
          )
        : this.numberOf(type));
    this.earlier.set(type, value);
    return value;
  }

  private numberOf(type: IntegerType | FloatType, random = this.random): bigint {
    const { found } = this;
    const own = type.kind === 'float' ? (found.floats.get(type) ?? []) : found.integers;
    if (own.length === 0 || random.chance(0.65)) return sampleNumber(random, type);
    const constant = random.pick(own);
    if (type.kind === 'float') return constant;
    // The last differs only in a high bit, which scaling or truncating drops.
    const highBit = signedMin(type.width) >> BigInt(random.pick([0, 0, 1, 2, type.width >> 1]));
    const near = [constant, constant, constant + 1n, constant - 1n, -constant, constant ^ highBit];
    return wrap(random.pick(near), type.width);
  }

  /** The bytes of some value. Making values is slow, so all scenarios draw on one pool of them. */
  private someBytes(type: IntegerType | FloatType): readonly number[] {
    const { found, layout, random } = this;
    const known = pools.get(found) ?? new Map<Type, number[][]>();
    const pool = known.get(type) ?? [];
    pools.set(found, known.set(type, pool));
    // The first few of a pool are small.
    const index = random.below(this.isSmall ? 10 : POOL_SIZE);
    if (pool[index]) return pool[index];
    const isSmall = index < 10 && type.kind === 'integer';
    const bits = isSmall ? wrap(BigInt(index), type.width) : this.numberOf(type, new Random(index));
    const size = Math.min(Number(storeSize(layout, type)), FILLED_BYTES);
    return (pool[index] = bytesOfNumber(layout, bits, size));
  }

  /** Fills an object with values of the types that the functions load. */
  private fill(object: Draft): void {
    const { random, layout, found } = this;
    const bytes: InputByte[] = [];
    const pointers: { at: number; value: InputPointer }[] = [];
    const pointerSize = Number(storeSize(layout, PTR));
    const hasOddBytes = this.isOdd && random.chance(0.25);
    while (bytes.length < Math.min(object.size, FILLED_BYTES)) {
      const type = found.loaded.length > 0 ? random.pick(found.loaded) : I32;
      const isNumber = type.kind === 'integer' || type.kind === 'float';
      const value = isNumber ? this.someBytes(type) : Array.from({ length: pointerSize }, () => 0);
      if (bytes.length % value.length !== 0) {
        bytes.push(value[0]);
      } else if (hasOddBytes && random.chance(0.3)) {
        const byte = random.pick(['poison', 'undef'] as const);
        bytes.push(...value.map(() => byte));
      } else {
        if (type === PTR && this.aliasable.length > 0 && random.chance(0.8)) {
          pointers.push({ at: bytes.length, value: this.alias() });
        }
        bytes.push(...value);
      }
    }
    Object.assign(object, { bytes, pointers });
  }
}
