/** Makes up inputs: edge values, the functions' own constants, and objects that may alias. */
import type { AttributeSet } from '../core/ir/attributes';
import type { Argument, IRFunction } from '../core/ir/function';
import type { GlobalValue } from '../core/ir/globals';
import { alignUp, allocationSize, storeSize } from '../core/ir/type-layout';
import { I32, PTR, type FloatType, type IntegerType, type Type } from '../core/ir/types';
import { wrap } from '../core/numeric/integer';
import { Random } from '../core/support/random';
import { ValueLabels } from '../core/syntax/value-labels';
import type { DataLayout } from '../core/target/data-layout';
import { bytesOfNumber } from '../interpreter/bytes';
import { alignmentOfGlobal, isStream, sizeOfGlobal } from '../interpreter/globals';
import { sampleNumber } from '../interpreter/samples';
import type { InputObject, InputPointer, InputValue, Scenario } from '../interpreter/scenario';
import { unsupported } from '../interpreter/stop';
import { hasMembers, memberTypes } from '../interpreter/values';
import type { Survey } from './survey';

const USUAL_SIZE = 128;
const ODD_SIZES = [1, 2, 3, 4, 4, 8, 8, 16, 256, 4096];
/** Past this many bytes an object is zero, which keeps a scenario small. */
const FILLED_BYTES = 256;
const SPARE_OBJECTS = 2;
/** A parameter with one of these has its memory to itself while the function runs. */
const EXCLUSIVE = ['noalias', 'byval', 'sret', 'dead_on_return', 'dead_on_unwind', 'initializes'];

type Draft = { -readonly [Key in keyof InputObject]: InputObject[Key] };

/** The scenario with this number. The same number always gives the same one. */
export function makeScenario(source: IRFunction, found: Survey, number: number): Scenario {
  return new ScenarioMaker(source, found, number).make();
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

  constructor(
    private readonly fn: IRFunction,
    private readonly found: Survey,
    private readonly number: number,
  ) {
    this.random = new Random(number);
    this.layout = fn.module.layout;
    this.isOdd = number >= 32 && number % 2 === 1;
  }

  make(): Scenario {
    const { random, found } = this;
    for (const [name, versions] of found.globals) this.addGlobal(name, versions);
    for (let count = 1; found.findsPointers && count <= SPARE_OBJECTS; count++) {
      this.aliasable.push(this.addObject(`object ${count}`, this.someSize(), 64, true));
    }
    const labels = new ValueLabels(this.fn.module);
    const args = this.fn.args.map((arg) => this.argument(arg, labels.of(arg)));
    for (const object of this.unfilled) this.fill(object);
    if (!found.callsOutside) {
      return { args, objects: this.objects, world: { seed: 0, writes: false } };
    }
    const exitAt = this.number >= 8 && random.chance(0.2) ? random.below(3) : undefined;
    const world = { seed: this.number, writes: random.chance(0.5), exitAt };
    return { args, objects: this.objects, world };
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
      this.aliasable.push(this.place(name, 0, 16, false));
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
    if (variable.isDeclaration || (isOpen && this.number % 4 !== 0)) this.unfilled.push(object);
    if (isOpen) this.aliasable.push(object);
  }

  private someSize(): number {
    return this.number >= 4 && this.random.chance(0.3) ? this.random.pick(ODD_SIZES) : USUAL_SIZE;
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
    const pointee = (attributes.get('byval') ?? attributes.get('sret'))?.type;
    const least = Math.max(
      Number(pointee ? allocationSize(this.layout, pointee) : 0n),
      Number(attributes.number('dereferenceable') ?? 0n),
      Number(attributes.number('dereferenceable_or_null') ?? 0n),
    );
    const promised = Number(attributes.number('align') ?? 1n);
    const align = Math.max(promised, random.chance(0.8) ? 64 : random.pick([1, 2, 4, 8]));
    const offset = this.number >= 4 && random.chance(0.3) ? Math.max(promised, 16) : 0;
    const size = offset + Math.max(least, this.someSize());
    const object = this.addObject(`*${name}`, size, align, !isExclusive);
    if (!isExclusive) this.aliasable.push(object);
    return { object: object.name, offset: BigInt(offset) };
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
    const value = (random.chance(0.15) ? this.earlier.get(type) : undefined) ?? this.numberOf(type);
    this.earlier.set(type, value);
    return value;
  }

  private numberOf(type: IntegerType | FloatType): bigint {
    const { random, found } = this;
    const own = type.kind === 'float' ? (found.floats.get(type) ?? []) : found.integers;
    if (own.length === 0 || random.chance(0.65)) return sampleNumber(random, type);
    const constant = random.pick(own);
    if (type.kind === 'float') return constant;
    return wrap(
      random.pick([constant, constant, constant + 1n, constant - 1n, -constant]),
      type.width,
    );
  }

  /** Fills an object with values of the types that the functions load. */
  private fill(object: Draft): void {
    const { random, layout, found } = this;
    const bytes: number[] = [];
    const pointers: { at: number; value: InputPointer }[] = [];
    while (bytes.length < Math.min(object.size, FILLED_BYTES)) {
      const type = found.loaded.length > 0 ? random.pick(found.loaded) : I32;
      const isNumber = type.kind === 'integer' || type.kind === 'float';
      const size = Math.min(Number(storeSize(layout, isNumber ? type : PTR)), FILLED_BYTES);
      const fits = bytes.length % size === 0;
      if (type === PTR && fits && this.aliasable.length > 0 && random.chance(0.8)) {
        pointers.push({ at: bytes.length, value: this.alias() });
      }
      bytes.push(...bytesOfNumber(layout, isNumber ? this.numberOf(type) : 0n, fits ? size : 1));
    }
    Object.assign(object, { bytes, pointers });
  }
}
