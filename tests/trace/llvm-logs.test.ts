import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { checkChanges } from '../../src/check/steps';
import { QUICK, testRefinement } from '../../src/check/testing';
import { printModule } from '../../src/core/syntax/print-module';
import { LogStages } from '../../src/trace/log/log-stages';
import { passNamed } from '../../src/trace/log/units';
import { hasLlvm, llvm } from '../support/llvm';
import { changedLines, logTrace, viewerOf, withoutHeader } from '../support/traces';

const FUNCTIONS = ['triangle', 'weigh', 'is_even'];
const MODULE_PASSES = /^(ipsccp|globalopt|globaldce|deadargelim|inline|function-attrs)$/;

function compiled(flags: string) {
  const options = `-x c - -o - -S -emit-llvm -O2 -Xclang -disable-llvm-passes ${flags}`;
  return llvm(
    ['clang', ...options.trim().split(' ')],
    readFileSync('tests/trace/program.c', 'utf8'),
  ).stdout;
}

const logs = new Map<string, string>();

function logOf(source: string, flags: string) {
  const log =
    logs.get(flags + source) ??
    llvm(['opt', '-O2', '-disable-output', ...flags.split(' ')], source).stderr;
  logs.set(flags + source, log);
  return log;
}

/** The function and loop passes that LLVM itself says have changed a function. */
function namedByLlvm(log: string, name: string) {
  const banners = new RegExp(
    String.raw`^\*\*\* IR Dump After (\w+) on (?:loop .* in function )?${name} \*\*\*$`,
    'gm',
  );
  return Array.from(log.matchAll(banners), ([, pass]) => passNamed(pass));
}

describe.skipIf(!hasLlvm).each(['-fno-discard-value-names', '-g'])('LLVM on clang %s', (flags) => {
  const source = hasLlvm ? compiled(flags) : '';

  test.each([
    '-print-after-all',
    '-print-changed',
    '-print-changed=quiet',
    '-print-changed -print-module-scope',
    '-print-changed=diff',
    '-print-changed=cdiff-quiet',
  ])('the passes listed for %s are those that -print-changed names', (options) => {
    const reference = logOf(source, '-print-changed');
    const { changes } = viewerOf(logTrace(logOf(source, options)));
    for (const name of FUNCTIONS) {
      const rows = changes(`@${name}`).filter(({ status }) => status === 'changed');
      // LLVM names no function for the first, and none at all for a pass that deletes its loop.
      const passes = rows
        .map(({ pass }) => pass)
        .filter((pass) => !MODULE_PASSES.test(pass) && pass !== 'loop-deletion');
      expect(passes).toEqual(namedByLlvm(reference, name));
      expect(passes.length).toBeGreaterThan(10);
    }
  });

  test.each(['-print-after-all', '-print-changed=diff'])(
    'a change in %s has no other lines',
    (options) => {
      const { changes, view } = viewerOf(logTrace(logOf(source, options)));
      const row = changes('@triangle').find(({ pass }) => pass === 'lcssa');
      const lines = changedLines(view({ ...row, function: '@triangle' }));
      expect(lines.map((line) => /^(.) (?:\S+ = )?(\w+)/.exec(line)?.slice(1).join(''))).toEqual([
        '+phi',
        '-ret',
        '+ret',
      ]);
    },
  );
});

describe.skipIf(!hasLlvm)("LLVM's log", () => {
  const source = hasLlvm ? compiled('-g -fno-discard-value-names') : '';

  test('names the loop of a loop pass, and says what it lacks', () => {
    const { changes, view } = viewerOf(logTrace(logOf(source, '-print-changed')));
    const rows = changes('@triangle');
    const at = rows.findIndex(({ pass }) => pass === 'loop-rotate');
    expect(rows[at]).toMatchObject({ unit: '%for.body', alias: 'LoopRotatePass' });
    const [own, next] = [at, at + 1].map((index) =>
      view({ ...rows[index], function: '@triangle' }),
    );
    expect(changedLines(own).join('\n')).toMatch(/^- for\.cond:/m);
    expect(own.notes).toEqual([expect.stringContaining('only the blocks of the loop')]);
    expect(next.notes).toEqual([expect.stringContaining('also holds the work of loop-rotate')]);
  });

  test('does not put the end of an inlined function down to the next module pass', () => {
    const lastOf = (options: string) =>
      viewerOf(logTrace(logOf(source, options)))
        .changes('@square')
        .at(-1);
    expect(lastOf('-print-changed')).toMatchObject({
      status: 'uncertain',
      pass: 'inline or globaldce',
    });
    expect(lastOf('-print-changed -print-module-scope')).toMatchObject({
      status: 'changed',
      pass: 'inline',
    });
  });

  test('of one pass blames nobody for what others did, unless it has the dumps before', () => {
    const statuses = (options: string) => {
      const { changes } = viewerOf(logTrace(logOf(source, options)));
      return changes('@triangle').map(({ status, pass }) => `${status} ${pass}`);
    };
    expect(new Set(statuses('-print-after=instcombine'))).toEqual(
      new Set(['uncertain earlier passes or instcombine']),
    );
    const exact = statuses('-print-after=instcombine -print-before=instcombine');
    expect(exact.filter((row) => row !== 'uncertain earlier passes')).toEqual([
      'changed instcombine',
      'changed instcombine',
    ]);
  });

  test('from before each pass names the pass of the dump before', () => {
    const { changes } = viewerOf(logTrace(logOf(source, '-print-before-all')));
    expect(changes('@triangle').slice(0, 2)).toMatchObject([
      { pass: 'simplifycfg' },
      { pass: 'sroa' },
    ]);
  });

  test("ends with opt's own result, as text and as a module", () => {
    const { stdout } = llvm(['opt', '-O2', '-S'], source);
    const trace = logTrace(logOf(source, '-print-after-all') + stdout);
    const lines = (text: string) => withoutHeader(text).split(/(?: +; preds.*)?\n+/);
    expect(lines(trace.output({}))).toEqual(lines(stdout));
    expect(lines(printModule(new LogStages(trace).modulesAt({})[1]))).toEqual(lines(stdout));
  });

  test.each(['-print-changed', '-print-changed -print-module-scope'])(
    'from %s can be checked, change by change',
    async (options) => {
      const stages = new LogStages(
        logTrace(logOf(source, `${options} -filter-print-funcs=triangle`)),
      );
      const verdicts = new Map<string | undefined, string>();
      for await (const event of checkChanges(stages.changes(), async (pair) =>
        testRefinement(pair, QUICK),
      )) {
        if (event.kind === 'finding')
          verdicts.set(event.finding.step?.text, event.finding.verdict.kind);
      }
      expect(verdicts.get('sroa')).toBe('tested');
      expect([...verdicts.values()]).not.toContain('counterexample');
    },
  );
});
