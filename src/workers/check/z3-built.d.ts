/** The package has types only for its own wrapper, which needs threads. */
declare module 'z3-solver/build/z3-built.js' {
  const loadZ3: import('../../check/solver').Z3Loader;
  export default loadZ3;
}

/** See `build/large-files.ts`. */
declare module 'virtual:packed-z3' {
  const address: string;
  export default address;
}
