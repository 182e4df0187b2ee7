/** Modules on which LLVM 19 and 22 themselves go wrong, and filling to bury them in. */
import { readFileSync } from 'node:fs';

const read = (name: string) => readFileSync(`tests/support/faults/${name}.ll`, 'utf8');

export const MISCOMPILED = read('miscompiled');
export const CRASHING = read('crashing');
export const MADE_INVALID = read('made-invalid');

export function filling(count: number): string {
  return Array.from({ length: count }, (_, n) => {
    return `define i32 @fill${n}(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %y = load i32, ptr %slot
  %z = mul i32 %y, ${n + 2}
  ret i32 %z
}
`;
  }).join('');
}
