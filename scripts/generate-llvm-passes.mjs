// Writes src/pipeline/llvm-passes.generated.ts: the names of the passes that LLVM 22 has.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { llvmProgram } from './llvm.mjs';

const opt = llvmProgram('opt');
const sections = execFileSync(opt, ['--print-passes'], { encoding: 'utf8' }).split(/^(?=\S)/m);
const names = sections
  .filter((section) => /^(Module|CGSCC|Function|Loop\w*) passes/.test(section))
  .flatMap((section) => section.match(/(?<=^ {2})[^\s<]+/gm) ?? []);

writeFileSync(
  new URL('../src/pipeline/llvm-passes.generated.ts', import.meta.url),
  `// Written by scripts/generate-llvm-passes.mjs from what LLVM 22's \`opt --print-passes\` lists.

export const LLVM_PASSES: readonly string[] = ${JSON.stringify([...new Set(names)].sort(), null, 2)};
`,
);
