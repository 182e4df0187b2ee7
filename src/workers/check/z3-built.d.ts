/** The package has types only for its own wrapper, which needs threads. */
declare module 'z3-solver/build/z3-built.js' {
  export default function initZ3(options: {
    locateFile(): string;
  }): Promise<import('../../check/solver').Z3Module>;
}
