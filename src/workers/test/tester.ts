/** Runs the editor's text as a lit test. It is the only file that the test can see. */
import { quote } from 'shlex';
import { TOOLS } from '../../tools';
import { runTest } from '../../tools/lit/run-test';
import { updateTest } from '../../tools/lit/update-test';
import { MemoryHost } from '../../tools/memory-host';
import type { Command } from '../engine/protocol';
import type { TestApi } from './protocol';
import { joinedRows } from './joined-rows';

const PATH = 'input';

const hasRunLine = (source: string): boolean => source.includes('RUN:');
const hostWith = (source: string): MemoryHost => new MemoryHost('', new Map([[PATH, source]]));

function withRunLine(source: string, { pipeline, flags }: Command): string {
  if (hasRunLine(source)) return source;
  const passes = pipeline.replace(/\s/g, '');
  const words = ['opt -S', passes && `-passes=${quote(passes)}`, flags.trim(), '%s | FileCheck %s'];
  return `; RUN: ${words.filter(Boolean).join(' ')}\n\n${source}`;
}

export const tester: TestApi = {
  async run(source) {
    if (!hasRunLine(source)) return undefined;
    const result = await runTest(PATH, hostWith(source), TOOLS);
    const lines = result.lines.map(({ checkRuns, ...line }) => {
      const ownChecks = checkRuns.filter(({ checkPath }) => checkPath === PATH);
      return { ...line, rows: ownChecks.flatMap(joinedRows) };
    });
    return { ...result, lines };
  },
  withRunLine,
  generateChecks: (source, command) => {
    return updateTest(PATH, hostWith(withRunLine(source, command)), TOOLS);
  },
};
