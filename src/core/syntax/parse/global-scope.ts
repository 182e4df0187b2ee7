import type { Constant } from '../../ir/constants';
import { addGlobal, replaceUsesIf } from '../../ir/edit';
import { GlobalVariable, type GlobalValue } from '../../ir/globals';
import type { Module } from '../../ir/module';
import { I8, type Type } from '../../ir/types';
import { didYouMean } from '../../support/nearest-names';
import { typeText } from '../print/types';
import { earliest, failAt, referenceText, type Reference } from './reference';

/** A global that has been used but not yet defined. */
export interface PendingGlobal {
  readonly at: Reference;
  readonly standIn: GlobalVariable;
}

/** The `@names` of a module. One used before its definition is represented by a stand-in. */
export class GlobalScope {
  readonly pending = new Map<string | number, PendingGlobal>();
  private readonly numbered: Map<number, GlobalValue>;
  private nextNumber: number;

  constructor(
    private readonly module: Module,
    private readonly standIns: Map<Constant, Constant>,
    earlier?: GlobalScope,
  ) {
    this.numbered = earlier?.numbered ?? new Map<number, GlobalValue>();
    this.nextNumber = earlier?.nextNumber ?? 0;
  }

  find({ key }: Reference): GlobalValue | undefined {
    return typeof key === 'string' ? this.module.symbols.get(key) : this.numbered.get(key);
  }

  get(at: Reference, type: Type): GlobalValue {
    const known = this.find(at) ?? this.pending.get(at.key)?.standIn;
    if (known?.type === type) return known;
    if (known || type.kind !== 'pointer') {
      const actual = known ? typeText(known.type) : 'pointer';
      failAt(at, `${referenceText('@', at)} is a ${actual}, but is used as ${typeText(type)}`);
    }
    const standIn = new GlobalVariable('', I8, type.addressSpace);
    this.pending.set(at.key, { at, standIn });
    return standIn;
  }

  define(written: Reference, global: GlobalValue): void {
    const at = written.key === '' ? { ...written, key: this.nextNumber } : written;
    if (typeof at.key === 'number') {
      if (at.key < this.nextNumber) {
        failAt(at, `globals are numbered upwards: this one must be @${this.nextNumber} or higher`);
      }
      this.numbered.set(at.key, global);
      this.nextNumber = at.key + 1;
    } else if (this.find(at)) {
      failAt(at, `${referenceText('@', at)} is defined twice`);
    }
    addGlobal(this.module, global);

    const pending = this.pending.get(at.key);
    if (!pending) return;
    if (pending.standIn.type !== global.type) {
      const [defined, used] = [global.type, pending.standIn.type].map(typeText);
      const where = global.kind === 'function' ? pending.at : at;
      failAt(where, `${referenceText('@', at)} is a ${defined}, but is used as ${used}`);
    }
    this.pending.delete(at.key);
    replaceUsesIf(pending.standIn, global, () => true);
    this.standIns.set(pending.standIn, global);
  }

  checkAllDefined(): void {
    const missing = earliest(this.pending.values());
    if (!missing) return;
    const known = [...this.module.symbols.names()].map((name) => `@${name}`);
    const name = referenceText('@', missing.at);
    const hint = didYouMean(name, known) || ': declare or define it';
    failAt(missing.at, `${name} is used but not defined${hint}`);
  }
}
