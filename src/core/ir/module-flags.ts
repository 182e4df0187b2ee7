/** What the linker does when two modules have the same entry in `!llvm.module.flags`. */

/** The first operand of a module flag. */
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
