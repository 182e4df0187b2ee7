import { containedTypes, type StructType, type Type } from '../../ir/types';
import { quoteBytes } from '../../support/bytes';
import { leavesFirst } from '../../support/leaves-first';
import { nameText } from '../names';

/** Writes types. Structs without a name are written by the numbers given. */
export class TypePrinter {
  private readonly texts = new Map<Type, string>();

  constructor(numbered: readonly StructType[] = []) {
    numbered.forEach((type, number) => this.texts.set(type, `%${number}`));
  }

  text(type: Type): string {
    const known = this.texts.get(type);
    if (known !== undefined) return known;
    // With the parts spelled first, spelling a deep type takes no deep stack.
    const unspelled = (whole: Type): readonly Type[] =>
      whole.kind === 'struct' && whole.name !== undefined
        ? []
        : containedTypes(whole).filter((part) => !this.texts.has(part));
    for (const part of leavesFirst([type], unspelled)) this.texts.set(part, this.spell(part));
    return this.text(type);
  }

  /** What stands after `%name = type`. */
  body({ fields, packed, opaque }: StructType): string {
    if (opaque) return 'opaque';
    const braces = fields.length === 0 ? '{}' : `{ ${this.eachText(fields).join(', ')} }`;
    return packed ? `<${braces}>` : braces;
  }

  private eachText(types: readonly Type[]): string[] {
    return types.map((type) => this.text(type));
  }

  private spell(type: Type): string {
    switch (type.kind) {
      case 'integer':
        return `i${type.width}`;
      case 'float':
        return type.format.name;
      case 'pointer':
        return type.addressSpace === 0 ? 'ptr' : `ptr addrspace(${type.addressSpace})`;
      case 'vector':
        return `<${type.scalable ? 'vscale x ' : ''}${type.length} x ${this.text(type.element)}>`;
      case 'array':
        return `[${type.length} x ${this.text(type.element)}]`;
      case 'struct':
        return type.name === undefined ? this.body(type) : `%${nameText(type.name)}`;
      case 'function': {
        const parameters = [...this.eachText(type.parameters), ...(type.variadic ? ['...'] : [])];
        return `${this.text(type.result)} (${parameters.join(', ')})`;
      }
      case 'target': {
        const parts = [quoteBytes(type.name), ...this.eachText(type.types), ...type.integers];
        return `target(${parts.join(', ')})`;
      }
      default:
        return type.kind;
    }
  }
}

/** A type as it is written, for use in a message. */
export function typeText(type: Type): string {
  return new TypePrinter().text(type);
}
