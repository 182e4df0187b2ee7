/** What one worker of a hunt does: it makes modules, examines them, and makes smaller ones. */
import type { Module } from '../core/ir/module';
import { invariant } from '../core/support/invariant';
import { irDeltas, irLanguage, printerForOlderLlvm } from '../reduce/ir';
import { PIPELINE_DELTA, type Snapshot } from '../reduce/protocol';
import { Workbench, type Test } from '../reduce/workbench';
import type { Examiner } from './examine';
import type { Hunter } from './protocol';

/** With these, an ordinary wrong answer would turn into a puzzle about poison or NaN. */
const OBSCURING_DELTAS = ['operands-poison', 'operands-nan'];

const ANYTHING: Test<Module> = {
  judge: async () => undefined,
  readsOnlyText: true,
  onlySearches: true,
};

/** Without the attributes of intrinsics, which take two lines each and which LLVM adds itself. */
export const printBriefly = printerForOlderLlvm('');

interface Parts {
  readonly pipeline: readonly string[];
  readonly textOf: (seed: number) => string;
  readonly examine: Examiner;
  /** Prints in words that whoever runs the pipeline can read. */
  readonly print?: (module: Module) => string;
}

export function newHunter({ pipeline, textOf, examine, print = printBriefly }: Parts): Hunter {
  const language = irLanguage({}, print);
  let workbench: Workbench<Module> | undefined;
  const workbenchAt = async (baseline: Snapshot): Promise<Workbench<Module>> => {
    if (!workbench) {
      const read = language.read(baseline.text);
      invariant('subject' in read, 'a module that was examined can be read');
      workbench = new Workbench(language, ANYTHING, { ...baseline, subject: read.subject });
    }
    await workbench.load(baseline);
    return workbench;
  };
  const deltas = irDeltas().map(({ name }) => name);
  return {
    moduleOf: async (seed) => ({ text: textOf(seed), pipeline }),
    examine,
    deltas: async () => [
      PIPELINE_DELTA,
      ...deltas.filter((name) => !OBSCURING_DELTAS.includes(name)),
    ],
    count: async (baseline, delta) => (await workbenchAt(baseline)).count(delta),
    candidate: async (baseline, delta, chunks) =>
      (await workbenchAt(baseline)).attempt(delta, chunks),
  };
}
