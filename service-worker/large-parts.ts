import type { MissingPart } from '../src/workers/offline/protocol';

interface LargePart extends MissingPart {
  readonly file: RegExp;
  /** The worker that needs the file. The page can tell only that it has started this. */
  readonly worker: RegExp;
}

/** Too large to download for every visitor, so each is kept from its first use. */
export const LARGE_PARTS: readonly LargePart[] = [
  {
    name: 'Z3',
    purpose: 'proofs',
    file: /assets\/z3-built-[\w-]+\.bin$/,
    worker: /assets\/z3\.worker-/,
  },
  {
    name: 'Clang',
    purpose: 'C, bitcode and LLVM’s own passes',
    file: /assets\/clang-llvm-[\w-]+\.bin$/,
    worker: /assets\/clang\.worker-/,
  },
  {
    name: 'TypeScript',
    purpose: 'completion and type errors in your pass',
    file: /assets\/ts\.worker-[\w-]+\.js$/,
    worker: /assets\/ts\.worker-/,
  },
];

export function largePartAt(url: string): LargePart | undefined {
  return LARGE_PARTS.find(({ file }) => file.test(url));
}
