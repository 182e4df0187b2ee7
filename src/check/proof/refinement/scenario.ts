/** Turns a model into a scenario for the interpreter: arguments, objects, and what calls do. */
import { isCallLike } from '../../../core/ir/instruction';
import { Access, accessAnywhere, effectsOn } from '../../../core/ir/memory-effects';
import { memberCount, memberType, type Type } from '../../../core/ir/types';
import { toSigned } from '../../../core/numeric/integer';
import { present } from '../../../core/support/invariant';
import { ValueLabels } from '../../../core/syntax/value-labels';
import type {
  ChosenCall,
  InputByte,
  InputObject,
  InputPointer,
  InputValue,
  KnownPointer,
  Patch,
  Scenario,
} from '../../../interpreter/scenario';
import type { OutsideCall } from '../calls/outside';
import type { Execution } from '../execution/execution';
import { deathOf, isWritable } from '../memory/bounds';
import { INITIAL } from '../memory/memory';
import type { Origin } from '../memory/provenance';
import type { Region } from '../memory/regions';
import { choicesIn, settle } from '../terms/choices';
import { Trait, type Term } from '../terms/term';
import type { Lane, Lanes } from '../values/lanes';
import { foreignExtent } from './layout';
import type { Model } from './model';
import { maskOf } from './quantifiers';
import type { Sides } from './sides';

interface Draft extends InputObject {
  readonly id: bigint;
  readonly death: bigint;
  readonly bytes?: InputByte[];
  readonly pointers: { at: number; value: InputPointer }[];
}

const MAX_OBJECT_SIZE = 1n << 16n;

/** `usual` has the globals as they are when the model says nothing of them. */
export function scenarioOf(
  sides: Sides,
  model: Model,
  formula: Term,
  regions: readonly Region[],
  usual: readonly InputObject[],
): Scenario {
  return new ScenarioReader(sides, model, formula).read(regions, usual);
}

class ScenarioReader {
  private readonly objects: Draft[] = [];
  private readonly cx: Execution;

  constructor(
    private readonly sides: Sides,
    private readonly model: Model,
    private readonly formula: Term,
  ) {
    this.cx = sides.source.cx;
  }

  read(regions: readonly Region[], usual: readonly InputObject[]): Scenario {
    const { source, target } = this.sides;
    const { fn } = this.cx;
    for (const region of regions) this.addGlobal(region, usual);
    const labels = new ValueLabels(fn.module);
    for (const arg of fn.args) {
      for (const { provenance } of source.args[arg.index]) {
        for (const origin of provenance ? this.cx.memory.origins.within(provenance) : [])
          this.addObject(origin, `*${labels.of(arg)}`);
      }
    }
    const origins = [source, target].flatMap(({ cx }) => cx.memory.origins.foreign);
    for (const origin of origins) this.addObject(origin, `object ${this.objects.length + 1}`);
    this.fillObjects(origins);
    const args = fn.args.map(({ type, index }) => this.valueOf(this.cx, source.args[index], type));
    const calls = [source, target].flatMap(({ cx }) => this.callsOf(cx));
    const others = usual.filter(
      ({ name }) => name.startsWith('@') && !this.objects.some((one) => one.name === name),
    );
    const objects = this.objects.map(({ id: _id, death: _death, ...object }) => object);
    return {
      args,
      objects: [...others.map((one) => ({ ...one, pointers: [] })), ...objects],
      world: { seed: 0, writes: false, calls },
    };
  }

  private addGlobal(region: Region, usual: readonly InputObject[]): void {
    const name = region.global && this.cx.setting.keys.nameOf(region.global);
    const known = usual.find((object) => object.name === name);
    if (!known) return;
    const bytes = region.kind === 'global' && known.isShared ? [] : undefined;
    this.objects.push({
      ...known,
      id: BigInt(region.id),
      death: -1n,
      address: this.model.numberOf(region.base),
      bytes,
      pointers: [],
    });
  }

  private addObject(origin: Origin, name: string): void {
    const extent = foreignExtent(origin);
    const [id, address, size, writable] = this.model.numbersOf([
      origin.object,
      extent.start,
      extent.size,
      isWritable(origin),
    ]);
    if (
      address === 0n ||
      size > MAX_OBJECT_SIZE ||
      this.objects.some((one) => one.id === id || one.name === name)
    )
      return;
    const death = origin.foreign ? this.model.numberOf(deathOf(origin.foreign)) : -1n;
    const isShared = origin.region.kind === 'outside';
    this.objects.push({
      id,
      death,
      name,
      address,
      size: Number(size),
      bytes: [],
      pointers: [],
      isShared,
      isConstant: writable === 0n,
    });
  }

  private objectAt(address: bigint): Draft | undefined {
    return this.objects.find(
      (one) => address >= one.address && address < one.address + BigInt(one.size),
    );
  }

  private byteOf(name: string, args: readonly bigint[]): InputByte {
    if (this.model.lookUp(`${name} poison`, args)) return 'poison';
    return this.model.lookUp(`${name} mask`, args)
      ? 'undef'
      : Number(this.model.lookUp(name, args) ?? 0n);
  }

  /** The arguments at which the model says something of the bytes with this name. */
  private placesOf(name: string): (readonly bigint[])[] {
    return [name, `${name} poison`].flatMap((one) =>
      this.model.entriesOf(one).map(({ args }) => args),
    );
  }

  private fillObjects(origins: readonly Origin[]): void {
    const name = `${INITIAL} 0`;
    for (const [address] of this.placesOf(name)) {
      const object = this.objectAt(address);
      if (!object?.bytes) continue;
      const at = Number(address - object.address);
      while (object.bytes.length <= at) object.bytes.push(0);
      object.bytes[at] = this.byteOf(name, [address]);
    }
    for (const { foreign, object } of origins) {
      if (foreign?.name !== name) continue;
      const [place, address, id] = this.model.numbersOf([foreign.args[0], foreign.anchor, object]);
      const [holder, value] = [this.objectAt(place), this.pointerTo(id, address)];
      const at = holder ? Number(place - holder.address) : 0;
      const fits =
        holder?.bytes &&
        holder.bytes[at] !== 'poison' &&
        at + foreign.anchor.width / 8 <= holder.size;
      if (fits && typeof value !== 'bigint') holder.pointers.push({ at, value });
    }
  }

  private pointerTo(id: bigint, address: bigint): InputPointer | bigint {
    const object = address === 0n ? undefined : this.objects.find((one) => one.id === id);
    return object
      ? { object: object.name, offset: toSigned(BigInt.asUintN(64, address - object.address), 64) }
      : address;
  }

  private valueOf(cx: Execution, lanes: Lanes, type: Type): InputValue {
    let next = 0;
    const read = (part: Type): InputValue => {
      if (part.kind !== 'vector' && part.kind !== 'array' && part.kind !== 'struct')
        return this.scalarOf(cx, lanes[next++]);
      return Array.from({ length: memberCount(part) }, (_, at) =>
        read(present(memberType(part, at), 'a member')),
      );
    };
    return read(type);
  }

  private scalarOf(cx: Execution, { bits, poison, provenance }: Lane): InputValue {
    const { model } = this;
    if (model.holds(poison)) return 'poison';
    const [input] = settle([bits]);
    const [plain, mask] = model.numbersOf([input, maskOf(input)]);
    if (mask !== 0n) return provenance ? 'undef' : { bits: plain & ~mask, undefBits: mask };
    const draws = choicesIn([this.formula], Trait.draw).filter(({ args }) => args[0] === input);
    if (model.numbersOf(draws).some((drawn) => drawn !== plain)) return 'undef';
    return provenance
      ? this.pointerTo(model.numberOf(cx.memory.objectOf(provenance)), plain)
      : plain;
  }

  private callsOf(cx: Execution): ChosenCall[] {
    const reached = this.model.numbersOf(cx.outsideCalls.map((call) => call.reached));
    let after = 0;
    return cx.outsideCalls
      .filter(({ instruction }, at) => reached[at] === 1n && isCallLike(instruction))
      .map((call) => {
        const { effects } = call.callee.facts;
        const counts =
          accessAnywhere(effects & ~effectsOn('argmem', Access.readwrite)) & Access.write;
        const args = call.args.map(([lane, second]) =>
          lane && !second && !lane.provenance && !this.model.holds(lane.poison)
            ? this.model.numberOf(lane.bits)
            : undefined,
        );
        return {
          callee: call.callee.name,
          ...(counts ? { after: after++ } : { args }),
          ...this.behaviourOf(cx, call),
        };
      });
  }

  private behaviourOf(cx: Execution, call: OutsideCall): Partial<ChosenCall> {
    const { deeds, instruction, result } = call;
    const does = (deed: string): boolean => this.model.holds(deeds.does(deed));
    const key = this.model.numbersOf(deeds.key);
    const frees = this.objects
      .filter(({ death }) => call.isEvent && death === key[0] + 1n)
      .map(({ name }) => ({ object: name, offset: 0n }));
    return {
      result: result.length > 0 ? this.valueOf(cx, result, instruction.type) : undefined,
      ending: does('stops') ? 'exits' : does('unwinds') ? 'unwinds' : undefined,
      writes: call.isEvent ? this.writesOf(call, key[0], does('writes other')) : [],
      frees,
    };
  }

  private writesOf({ lent }: OutsideCall, number: bigint, writesOther: boolean): Patch[] {
    const { model } = this;
    const written = lent.filter(({ use }) => model.holds(use.writes));
    const patches = (name: string, placeOf: (place: bigint) => KnownPointer | undefined): Patch[] =>
      this.placesOf(name).flatMap((args) => {
        const at = args[0] === number ? placeOf(args[1]) : undefined;
        return at ? { at, value: [this.byteOf(name, args)] } : [];
      });
    const anywhere = patches('written 0', (address) => {
      for (const { index, pointer, targets } of written) {
        const { start, size } = foreignExtent(targets[0].origin);
        const [from, low, length] = model.numbersOf([pointer.address, start, size]);
        if (address >= low && address < low + length)
          return { argument: index, offset: address - from };
      }
      const object = writesOther ? this.objectAt(address) : undefined;
      return object && !object.isConstant
        ? { object: object.name, offset: address - object.address }
        : undefined;
    });
    const buffers = written.flatMap(({ lane, index }) =>
      patches(`buffer ${lane} 0`, (offset) => ({ argument: index, offset: toSigned(offset, 64) })),
    );
    return [...anywhere, ...buffers];
  }
}
