import { expect, test } from 'vitest';
import { makeScenario } from '../../src/check/inputs';
import { Run } from '../../src/check/run';
import { survey } from '../../src/check/survey';
import { generateModule } from '../../src/fuzz/generate';
import { PROFILE_NAMES } from '../../src/fuzz/protocol';
import { run } from '../../src/library';
import { hasLlvm, llvm } from '../support/llvm';
import { diagnosticsOf, filesUnder, moduleOf } from '../support/modules';

const seeds = (count: number) => Array.from({ length: count }, (_, seed) => seed);

test('the first line of a module is the command that makes it again', async () => {
  const { stdout } = await run(['fuzz', '--seed', '16']);
  const command = stdout.split('\n')[0].replace('; irlab ', '').split(' ');
  expect((await run(command)).stdout).toBe(stdout);
  expect(new Set(seeds(50).map((seed) => generateModule(seed).replace(/.*/, ''))).size).toBe(50);
});

test.each(PROFILE_NAMES)('modules of %s are valid, end, and are mostly defined', (profile) => {
  const endings = seeds(25).flatMap((seed) => {
    const [fn] = moduleOf(generateModule(seed, profile)).definitions.slice(-1);
    const scenarios = [0, 1].map((at) => makeScenario(fn, survey([fn]), 4 * seed + at));
    return scenarios.map((scenario) => new Run(fn, scenario, 100_000).outcome.kind);
  });
  // A counter may step over its limit.
  const endless = endings.filter((kind) => kind === 'limit');
  expect(endless.length).toBeLessThanOrEqual(profile === 'counters' ? endings.length / 4 : 0);
  expect(endings).not.toContain('unsupported');
  expect(endings.filter((kind) => kind === 'undefined').length).toBeLessThan(endings.length / 3);
});

test.skipIf(!hasLlvm)('LLVM accepts generated modules', () => {
  for (const seed of seeds(2 * PROFILE_NAMES.length)) {
    const { status, stderr } = llvm(
      ['opt', '-passes=verify', '-disable-output'],
      generateModule(seed),
    );
    expect({ seed, status, stderr }).toEqual({ seed, status: 0, stderr: '' });
  }
});

test('mutations of the samples are valid, and differ', async () => {
  const samples = filesUnder('public/samples').filter(
    ({ text }) => text.length < 6000 && diagnosticsOf(text).length === 0,
  );
  expect(samples.length).toBeGreaterThan(3);
  for (const { text } of samples.slice(0, 8)) {
    const mutants = new Set<string>();
    for (const seed of seeds(4)) {
      mutants.add((await run(['fuzz', `--seed=${seed}`, '-'], { stdin: text })).stdout);
    }
    expect(mutants.size).toBeGreaterThan(2);
    for (const mutant of mutants) expect(moduleOf(mutant).definitions).not.toEqual([]);
  }
});

test('a mutation holds one function and what it calls', async () => {
  const stdin = `
    define i8 @leaf(i8 %x) {
      %r = add i8 %x, 1
      ret i8 %r
    }
    define i8 @caller(i8 %x) {
      %r = call i8 @leaf(i8 %x)
      ret i8 %r
    }`;
  const shapes = new Set<string>();
  for (const seed of seeds(10)) {
    const { stdout } = await run(['fuzz', `--seed=${seed}`, '-'], { stdin });
    shapes.add([...moduleOf(stdout).functions].map(({ name }) => name).join());
  }
  expect(shapes).toEqual(new Set(['leaf', 'leaf,caller']));
});
