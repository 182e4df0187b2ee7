import { describe, expect, test } from 'vitest';
import { run } from '../src/library';
import { runLineCommand } from '../src/tools/run-line-command';
import { Engine } from '../src/workers/engine/engine';
import { hasLlvm, llvm } from './support/llvm';
import { filesUnder } from './support/modules';

const samples = filesUnder('public/samples').flatMap(({ name, text }) => {
  const command = runLineCommand(text);
  return command?.pipeline ? [[name, text, command] as const] : [];
});

describe.each(samples)('the sample %s', (_, source, { pipeline, flags }) => {
  test('gives the reader something to look at', async () => {
    const engine = new Engine();
    await engine.run({ source, pipeline, flags, followRunLine: true }, () => {});
    expect(
      engine.view({ hidden: [], unfolded: [] }, { reasonCount: 1 })?.reasons.listed.length,
    ).toBeGreaterThan(0);
  });

  test.skipIf(!hasLlvm)('comes out as it does in LLVM 22', async () => {
    const argv = ['opt', '-S', `-passes=${pipeline}`, ...flags.split(' ').filter(Boolean)];
    expect((await run(argv, { stdin: source })).stdout).toBe(llvm(argv, source).stdout);
  });
});
