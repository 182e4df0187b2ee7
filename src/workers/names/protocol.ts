export interface NamesApi {
  /** Each symbol as its source wrote it, or as it is if it is not mangled. */
  demangle(symbols: readonly string[]): Promise<string[]>;
}
