import { containedTypes, namedStructType, type StructType, type Type } from '../../ir/types';
import { present } from '../../support/invariant';
import { leavesFirst } from '../../support/leaves-first';
import { MAX_NESTING } from '../../support/limits';
import { earliest, failAt, referenceText, type Reference } from './reference';

/** The `%name = type` definitions. A type used before its definition must be a struct. */
export class TypeTable {
  private readonly types = new Map<string | number, Type>();
  private readonly undefinedTypes = new Map<string | number, { at: Reference; type: StructType }>();
  private readonly definitions = new Map<Type, Reference>();
  private unchecked: Type[] = [];
  private readonly depths = new Map<Type, number>();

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
    this.definitions.set(pending.type, at);
    this.unchecked.push(pending.type);
    return pending.type;
  }

  defineAlias(at: Reference, type: Type): void {
    if (this.types.has(at.key)) {
      const name = referenceText('%', at);
      failAt(at, `${name} is not a struct, so it must be defined once, before its first use`);
    }
    this.types.set(at.key, type);
    this.definitions.set(type, at);
    this.unchecked.push(type);
  }

  /** Call before asking for sizes, which would not end for a struct that contains itself. */
  checkNewShapes(): void {
    const { depths, definitions, unchecked } = this;
    for (const type of unchecked) depths.delete(type);
    for (const root of unchecked) {
      const at = present(definitions.get(root), 'the definition of a type');
      const newParts = (type: Type): Type[] => containedTypes(type).filter((t) => !depths.has(t));
      for (const type of depths.has(root) ? [] : leavesFirst([root], newParts)) {
        let depth = 0;
        for (const part of containedTypes(type)) {
          depth = Math.max(
            depth,
            1 + (depths.get(part) ?? refuseCycle(definitions.get(part) ?? at)),
          );
        }
        if (depth > MAX_NESTING) {
          failAt(at, `this type is nested more than ${MAX_NESTING} deep, which is irlab's limit`);
        }
        depths.set(type, depth);
      }
    }
    this.unchecked = [];
  }

  /** A struct that was checked early may have held one that had no body yet. */
  checkAllShapes(): void {
    this.depths.clear();
    this.unchecked = [...this.definitions.keys()];
    this.checkNewShapes();
  }

  /** Forgets the names that were only mentioned. */
  withoutUndefined(): this {
    for (const key of this.undefinedTypes.keys()) this.types.delete(key);
    this.undefinedTypes.clear();
    return this;
  }

  checkAllDefined(): void {
    const missing = earliest(this.undefinedTypes.values());
    if (!missing) return;
    const name = referenceText('%', missing.at);
    failAt(missing.at, `the type ${name} is not defined: add a line '${name} = type { ... }'`);
  }
}

function refuseCycle(at: Reference): never {
  return failAt(at, `the type ${referenceText('%', at)} contains itself: it can only hold a 'ptr'`);
}
