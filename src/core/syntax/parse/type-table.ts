import { namedStructType, type StructType, type Type } from '../../ir/types';
import { earliest, failAt, referenceText, type Reference } from './reference';

/** The `%name = type` definitions. A type used before its definition must be a struct. */
export class TypeTable {
  private readonly types = new Map<string | number, Type>();
  private readonly undefinedTypes = new Map<string | number, { at: Reference; type: StructType }>();

  get(at: Reference): Type {
    const known = this.types.get(at.key);
    if (known) return known;
    const type = namedStructType(typeof at.key === 'string' ? at.key : '');
    this.types.set(at.key, type);
    this.undefinedTypes.set(at.key, { at, type });
    return type;
  }

  /** The struct that this definition gives a body to. */
  defineStruct(at: Reference): StructType {
    this.get(at);
    const pending = this.undefinedTypes.get(at.key);
    if (!pending) failAt(at, `the type ${referenceText('%', at)} is defined twice`);
    this.undefinedTypes.delete(at.key);
    return pending.type;
  }

  defineAlias(at: Reference, type: Type): void {
    if (this.types.has(at.key)) {
      const name = referenceText('%', at);
      failAt(at, `${name} is not a struct, so it must be defined once, before its first use`);
    }
    this.types.set(at.key, type);
  }

  checkAllDefined(): void {
    const missing = earliest(this.undefinedTypes.values());
    if (!missing) return;
    const name = referenceText('%', missing.at);
    failAt(missing.at, `the type ${name} is not defined: add a line '${name} = type { ... }'`);
  }
}
