/** The pass manager beside LLVM's: the same passes, on the same units, in the same order. */
import { describe, expect, test } from 'vitest';
import { Random } from '../../src/core/support/random';
import { run } from '../../src/library';
import { PASSES } from '../../src/passes';
import { hasLlvm, llvm } from '../support/llvm';

/** Functions that call and mention each other, some in dead code and some through a slot. */
function callGraph(seed: number) {
  const random = new Random(seed);
  const count = 2 + random.below(6);
  const any = () => `@f${random.below(count)}`;
  const statements = [
    () => `call void ${any()}()`,
    () => `call void @keep(ptr ${any()})`,
    (n: number) =>
      `br i1 false, label %d${n}, label %e${n}\nd${n}:\ncall void ${any()}()\nbr label %e${n}\ne${n}:`,
    (n: number) =>
      `store ptr ${any()}, ptr %slot\n%p${n} = load ptr, ptr %slot\ncall void %p${n}()`,
  ];
  const functions = Array.from({ length: count }, (_, number) => {
    const body = Array.from({ length: random.below(4) }, (_, n) => statements[random.below(4)](n));
    const linkage = random.chance(0.4) ? 'internal' : '';
    return `define ${linkage} void @f${number}() {\n%slot = alloca ptr\n${body.join('\n')}\nret void\n}`;
  });
  return `@table = global [2 x ptr] [ptr ${any()}, ptr ${any()}]
declare void @keep(ptr)\n${functions.join('\n')}`;
}

const LOOPS = `
declare i1 @more(i32)
define void @nest(i32 %n) {
entry:
  br label %outer
outer:
  %go = call i1 @more(i32 0)
  br i1 %go, label %first, label %last
first:
  %k = mul i32 %n, 3
  %again = call i1 @more(i32 %k)
  br i1 %again, label %first, label %second
second:
  %twice = call i1 @more(i32 2)
  br i1 %twice, label %second, label %outer
last:
  %end = call i1 @more(i32 3), !note !0
  br i1 %end, label %last, label %exit
exit:
  ret void
}
define void @skipped() noinline optnone {
  ret void
}
define void @other() {
  call void @nest(i32 1), !note !1
  ret void
}
!0 = !{i32 0}
!1 = !{i32 1}`;

async function both(args: string[], stdin: string) {
  const argv = ['opt', '-disable-output', ...args];
  return { ours: await run(argv, { stdin }), theirs: llvm(argv, stdin) };
}

describe.skipIf(!hasLlvm)('like LLVM', () => {
  test.each([
    'cgscc(function(dce))',
    'cgscc(function(simplifycfg),function(dce))',
    'cgscc(devirt<2>(function(mem2reg,simplifycfg)))',
    'cgscc(function<no-rerun>(mem2reg,simplifycfg),function(require<should-not-run-function-passes>))',
  ])('%s walks a call graph that changes under it', async (pipeline) => {
    for (let seed = 0; seed < Number(process.env.RUNS ?? 1) * 15; seed++) {
      const text = callGraph(seed);
      const { ours, theirs } = await both([`-passes=${pipeline}`, '-opt-bisect-limit=-1'], text);
      expect(ours.stderr, text).toBe(theirs.stderr);
    }
  });

  test.each([
    '-opt-bisect-limit=9',
    '-print-after-all',
    '-print-before=licm,strip -print-module-scope -filter-print-funcs=nest',
    '-print-after=dce,strip,licm -filter-print-funcs=other,more',
    '-print-after=licm -print-loop-func-scope -opt-disable=loop-rotate',
    '-print-changed=quiet',
    '-print-changed=quiet -filter-passes=licm',
  ])('%s reports on each invocation', async (flags) => {
    const passes = 'function(invalidate<aa>,loop-mssa(loop-rotate,licm),verify),cgscc(dce),strip';
    const isDump = flags.startsWith('-print');
    const pipeline = isDump ? passes.replace('invalidate<aa>,', '') : passes;
    const { ours, theirs } = await both([`-passes=${pipeline}`, ...flags.split(' ')], LOOPS);
    expect(ours.stderr).toBe(theirs.stderr);
  });

  test.each([
    'always-inline,sroa<preserve-cfg>,licm,verify',
    'loop-rotate<no-header-duplication>,licm',
    'function<eager-inv>(function(gvn<no-pre;memdep;no-memoryssa>,early-cse<memssa>),loop-mssa(licm)),dce',
    'devirt<3>(sroa,function<eager-inv;no-rerun>(dce)),require<fam-proxy>',
    'require<domtree>,verify<loops>,invalidate<all>',
    'default<O0>',
    'require<globals-aa>,module(invalidate<all>)',
    PASSES.map(({ name }) => name)
      .join()
      .replace(/^/, 'verify,'),
  ])('the pipeline %s is printed in full, and read back', async (pipeline) => {
    const { ours, theirs } = await both([`-passes=${pipeline}`, '-print-pipeline-passes'], '');
    expect(ours.stdout).toBe(theirs.stdout);
    const again = await both([`-passes=${ours.stdout.trim()}`, '-print-pipeline-passes'], '');
    expect(again.ours.stdout).toBe(again.theirs.stdout);
  });

  test('dumps call each pass by the name of its class', async () => {
    const passes = PASSES.filter(({ name }) => !name.startsWith('print')).map(({ name, unit }) => {
      return unit === 'loop' ? `function(loop-mssa(${name}))` : name;
    });
    const { ours, theirs } = await both(
      [`-passes=verify,${passes.join()}`, '-print-before-all'],
      LOOPS,
    );
    const namesIn = (log: string) => new Set(log.match(/(?<=Dump Before )\S+/g));
    expect(namesIn(ours.stderr)).toEqual(namesIn(theirs.stderr));
  });
});
