import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** Where one of LLVM 22's programs is: in LLVM_BIN, or else where Debian puts it. */
export function llvmProgram(name) {
  return join(process.env.LLVM_BIN ?? '/usr/lib/llvm-22/bin', name);
}

/** What one of them prints. */
export function llvmOutput(name, args, input) {
  return execFileSync(llvmProgram(name), args, { input, encoding: 'utf8', maxBuffer: 1 << 30 });
}

/** The records of a TableGen file among the headers: those in LLVM_INCLUDE, or else LLVM's own. */
export function tableGenRecords(path) {
  const include = process.env.LLVM_INCLUDE ?? llvmOutput('llvm-config', ['--includedir']).trim();
  return JSON.parse(llvmOutput('llvm-tblgen', ['--dump-json', '-I', include, join(include, path)]));
}
