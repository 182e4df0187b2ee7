import { BasicBlock } from '../../ir/block';
import { insertBlock, MAX_LOCAL_NAME_LENGTH, replaceAllUses, setName } from '../../ir/edit';
import type { IRFunction } from '../../ir/function';
import { isFirstClass, LABEL, type Type } from '../../ir/types';
import { Placeholder, type LocalValue, type Value } from '../../ir/values';
import { didYouMean } from '../../support/nearest-names';
import { typeText } from '../print/types';
import { earliest, failAt, referenceText, type Reference } from './reference';

/** The `%names` of one function. Values and blocks may be used above their definitions. */
export class LocalScope {
  private readonly numbered = new Map<number, LocalValue>();
  private readonly pending = new Map<string | number, { at: Reference; standIn: Value }>();
  private nextNumber = 0;

  constructor(readonly fn: IRFunction) {}

  find({ key }: Reference): LocalValue | undefined {
    return typeof key === 'string' ? this.fn.symbols.get(key) : this.numbered.get(key);
  }

  get(at: Reference, type: Type): Value {
    const known = this.find(at) ?? this.pending.get(at.key)?.standIn;
    if (known) {
      if (known.type !== type) refuseType(at, known.type, type);
      return known;
    }
    if (!isFirstClass(type)) failAt(at, `a value cannot have the type ${typeText(type)}`);
    const standIn = type === LABEL ? new BasicBlock() : new Placeholder(type);
    this.pending.set(at.key, { at, standIn });
    return standIn;
  }

  /** Appends the block that this label starts. An empty key stands for no label at all. */
  defineBlock(label: Reference): BasicBlock {
    const key = label.key === '' ? this.nextNumber : label.key;
    const standIn = this.pending.get(key)?.standIn;
    const block = standIn?.kind === 'block' ? standIn : new BasicBlock();
    this.define(label, insertBlock(block, this.fn));
    return block;
  }

  /** Gives a value its name or number. An empty key takes the next number. */
  define(written: Reference, value: LocalValue): void {
    const at = written.key === '' ? { ...written, key: this.nextNumber } : written;
    const { key } = at;
    if (typeof key === 'number') {
      if (key < this.nextNumber) {
        const rule = 'unnamed arguments, blocks and values share one rising count';
        failAt(at, `%${key} must be numbered %${this.nextNumber} or higher: ${rule}`);
      }
      this.numbered.set(key, value);
      this.nextNumber = key + 1;
    } else {
      if (key.length > MAX_LOCAL_NAME_LENGTH) {
        failAt(at, `a local name can be at most ${MAX_LOCAL_NAME_LENGTH} bytes long`);
      }
      if (this.find(at)) {
        failAt(
          at,
          `${referenceText('%', at)} is defined twice: in SSA each name has one definition`,
        );
      }
      setName(value, key);
    }

    const standIn = this.pending.get(key)?.standIn;
    if (!standIn) return;
    if (standIn.type !== value.type) refuseType(at, value.type, standIn.type);
    this.pending.delete(key);
    if (standIn !== value) replaceAllUses(standIn, value);
  }

  checkAllDefined(): void {
    const missing = earliest(this.pending.values());
    if (!missing) return;
    const name = referenceText('%', missing.at);
    const known = [...this.fn.symbols.names()].map((other) => `%${other}`);
    const what = missing.standIn.kind === 'block' ? `the block ${name}` : name;
    failAt(missing.at, `${what} is not defined in this function${didYouMean(name, known)}`);
  }
}

function refuseType(at: Reference, actual: Type, wanted: Type): never {
  const name = referenceText('%', at);
  return failAt(at, `${name} has type ${typeText(actual)}, but is used as ${typeText(wanted)}`);
}
