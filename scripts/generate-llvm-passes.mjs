// Writes the names of the passes that LLVM 22 has, and what its dumps call each of them.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { llvmProgram } from './llvm.mjs';

const byText = (a, b) => (a < b ? -1 : Number(a > b));

const opt = llvmProgram('opt');
const sections = execFileSync(opt, ['--print-passes'], { encoding: 'utf8' }).split(/^(?=\S)/m);
const names = sections
  .filter((section) => /^(Module|CGSCC|Function|Loop\w*) passes/.test(section))
  .flatMap((section) => section.match(/(?<=^ {2})[^\s<]+/gm) ?? []);

writeFileSync(
  new URL('../src/pipeline/llvm-passes.generated.ts', import.meta.url),
  `// Written by scripts/generate-llvm-passes.mjs from what LLVM 22's \`opt --print-passes\` lists.

export const LLVM_PASSES: readonly string[] = ${JSON.stringify([...new Set(names)].sort(byText), null, 2)};
`,
);

// A pass announces its class before it runs, so it does no harm that some then fail.
const WITH_LOOP = 'define void @f() {\n  br label %l\nl:\n  br label %l\n}';
const AHEAD_OF_LOOPS = ['LoopSimplifyPass', 'LCSSAPass'];
const scratch = mkdtempSync(join(tmpdir(), 'irlab-'));

function classOf(name) {
  const args = [`-passes=${name}`, '-debug-pass-manager', '-disable-output', '-disable-verify'];
  const { stderr } = spawnSync(opt, args, { input: WITH_LOOP, encoding: 'utf8', cwd: scratch });
  const classes = Array.from(stderr.matchAll(/^Running pass: (\w+) on /gm), (found) => found[1]);
  const isLoopPass = AHEAD_OF_LOOPS.every((own, at) => classes[at] === own);
  return classes[isLoopPass ? AHEAD_OF_LOOPS.length : 0];
}

const passOfClass = new Map();
// These open a viewer, or stand for whole pipelines. Of two names for a class, the shorter wins.
const NOT_ONE_PASS = /^(view-|dot-|default$|.*lto(-pre-link)?$|trigger-)/;
for (const name of [...new Set(names)].sort((a, b) => a.length - b.length)) {
  const className = NOT_ONE_PASS.test(name) ? undefined : classOf(name);
  if (className && !passOfClass.has(className)) passOfClass.set(className, name);
}
rmSync(scratch, { recursive: true });

const entries = [...passOfClass].map((entry) => `  ${JSON.stringify(entry)},\n`).sort(byText);
writeFileSync(
  new URL('../src/trace/log/llvm-classes.generated.ts', import.meta.url),
  `// Written by scripts/generate-llvm-passes.mjs from what LLVM 22's \`-debug-pass-manager\` prints.

/** The name in \`-passes=\` of each class of pass. */
export const PASS_OF_CLASS: ReadonlyMap<string, string> = new Map([
${entries.join('')}]);
`,
);
