/** Runs the editor's text as a lit test. It is the only file that the test can see. */
import { quote } from 'shlex';
import { PASSES } from '../../passes';
import { TOOLS } from '../../tools';
import { parseCommandLine } from '../../tools/lit/command-line';
import { runTest, type LineResult } from '../../tools/lit/run-test';
import { updateTest } from '../../tools/lit/update-test';
import { Build } from '../../tools/llvm/build';
import { toolOf } from '../../tools/llvm/lit-tools';
import { MemoryHost } from '../../tools/memory-host';
import type { Tool, ToolTable } from '../../tools/tool';
import type { Access } from '../build/protocol';
import type { Command } from '../engine/protocol';
import { servedHost } from '../shared/served';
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

/** irlab's `opt` takes a pass as a flag, for the sake of old bug reports. */
function warningOf({ command, verdict }: Omit<LineResult, 'checkRuns'>): string | undefined {
  if (verdict !== 'passed') return undefined;
  const flags = parseCommandLine(command, (word) => word)
    .flatMap(({ commands }) => commands)
    .filter(({ words }) => words.find((word) => word !== 'not') === 'opt')
    .flatMap(({ words }) => words)
    .filter((word) => PASSES.some(({ name }) => [`-${name}`, `--${name}`].includes(word)));
  if (flags.length === 0) return undefined;
  const pipeline = flags.map((flag) => flag.replace(/^-+/, '')).join();
  return `LLVM 22 refuses opt ${flags.join(' ')}, so this test fails there. Write -passes=${pipeline}.`;
}

/** A build that cannot be asked fails each line that needs it, and says why. */
function toolsOf(access: Access | undefined): ToolTable {
  if (!access) return TOOLS;
  const { programs } = access;
  const real = (['opt', 'llc'] as const)
    .filter((tool) => programs[tool])
    .map((tool) => {
      const load = async (): Promise<Tool> =>
        toolOf(await Build.open(tool, programs, servedHost(access)), {
          path: PATH,
          isOnDisk: false,
        });
      return [tool, load] as const;
    });
  return { ...TOOLS, ...Object.fromEntries(real) };
}

export const tester: TestApi = {
  async run(source, access) {
    if (!hasRunLine(source)) return undefined;
    const result = await runTest(PATH, hostWith(source), toolsOf(access));
    const lines = result.lines.map(({ checkRuns, ...line }) => {
      const ownChecks = checkRuns.filter(({ checkPath }) => checkPath === PATH);
      return { ...line, rows: ownChecks.flatMap(joinedRows), warning: warningOf(line) };
    });
    return { ...result, lines };
  },
  withRunLine,
  generateChecks: (source, command, access) => {
    return updateTest(PATH, hostWith(withRunLine(source, command)), toolsOf(access));
  },
};
