/** `!llvm.loop`: what the programmer asked for a loop, and what passes have done to it. */
import type { Loop } from '../analysis/loops';
import { constantInt } from '../ir/constants';
import { mdString, ValueAsMetadata, type MDNode, type MDOperand } from '../ir/metadata';
import { I32 } from '../ir/types';
import { selfNamingNode } from './inline/identities';
import { setLoopProperties } from './loop-edges';

export function propertyName(property: MDOperand): string {
  return (property?.kind === 'node' && property.stringAt(0)) || '';
}

/** Whether the loop has this property, with no value or with one that is not zero. */
export function isSwitchedOn(loop: Loop, name: string): boolean {
  const property = loop.property(name);
  return property !== undefined && property.integerAt(1) !== 0n;
}

/** Puts `!{!"name"}` or `!{!"name", i32 value}` in the place of the properties with this prefix. */
export function replaceProperties(loop: Loop, prefix: string, name: string, value?: number): void {
  const operands = value === undefined ? [] : [new ValueAsMetadata(constantInt(I32, value))];
  const added: MDNode = loop.header.fn.module.metadata.tuple([mdString(name), ...operands]);
  const old = loop.properties?.operands.slice(1) ?? [];
  const kept = old.filter((property) => !propertyName(property).startsWith(prefix));
  setLoopProperties(loop, selfNamingNode([...kept, added]));
}
