import type { Comdat } from '../../ir/globals';
import { earliest, failAt, referenceText, type Reference } from './reference';

/** The `$name = comdat` definitions, which may come after their uses. */
export class ComdatTable {
  private readonly comdats = new Map<string | number, Comdat>();
  private readonly undefinedComdats = new Map<string | number, { at: Reference }>();

  get(at: Reference): Comdat {
    const known = this.comdats.get(at.key);
    if (known) return known;
    const comdat: Comdat = { name: String(at.key), selection: 'any' };
    this.comdats.set(at.key, comdat);
    this.undefinedComdats.set(at.key, { at });
    return comdat;
  }

  define(at: Reference, selection: Comdat['selection']): void {
    this.get(at).selection = selection;
    if (!this.undefinedComdats.delete(at.key)) {
      failAt(at, `the comdat ${referenceText('$', at)} is defined twice`);
    }
  }

  checkAllDefined(): void {
    const missing = earliest(this.undefinedComdats.values());
    if (!missing) return;
    const name = referenceText('$', missing.at);
    failAt(missing.at, `the comdat ${name} is not defined: add a line '${name} = comdat any'`);
  }
}
