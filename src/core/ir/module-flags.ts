/** The entries of `!llvm.module.flags`: each is a merge behaviour, a key and a value. */
import type { MDNode } from './metadata';
import type { Module } from './module';

export function moduleFlag(module: Module, key: string): MDNode | undefined {
  return module.namedMetadata.get('llvm.module.flags')?.find((flag) => flag.stringAt(1) === key);
}

/** What the linker does when two modules have the same entry. */
export const MergeBehaviour = {
  error: 1n,
  warning: 2n,
  require: 3n,
  override: 4n,
  append: 5n,
  appendUnique: 6n,
  max: 7n,
  min: 8n,
} as const;
