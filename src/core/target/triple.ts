/** Target triples, such as `x86_64-unknown-linux-gnu`. */

/** The data layout that `opt` gives a module with this triple and no layout of its own. */
export function layoutOfTriple(triple: string): string {
  if (!/^(x86_64|amd64)\b/.test(triple)) return '';
  let mangling = 'e';
  if (/darwin|macos|ios/.test(triple)) mangling = 'o';
  if (/windows|win32|mingw|cygwin/.test(triple)) mangling = 'w';
  const pointers = 'p270:32:32-p271:32:32-p272:64:64';
  return `e-m:${mangling}-${pointers}-i64:64-i128:128-f80:128-n8:16:32:64-S128`;
}
