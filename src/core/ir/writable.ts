/**
 * The IR's fields are read-only, so that every edit goes through a primitive that reports it. This
 * is how the primitives themselves write. The import rules keep it inside `core/ir/`.
 */
export function writable<T>(object: T): { -readonly [Key in keyof T]: T[Key] } {
  return object;
}
