/** The address of each of clang's files, by its name. */
declare module 'virtual:packed-clang' {
  const addresses: Readonly<Record<string, string>>;
  export default addresses;
}

/** How large they are together. */
declare const CLANG_BYTES: number;
