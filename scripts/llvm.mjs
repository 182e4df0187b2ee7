import { join } from 'node:path';

/** Where one of LLVM 22's programs is: in LLVM_BIN, or else where Debian puts it. */
export function llvmProgram(name) {
  return join(process.env.LLVM_BIN ?? '/usr/lib/llvm-22/bin', name);
}
