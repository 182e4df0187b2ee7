/** Reduces a module that has shown a symptom, for as long as the symptom has the same cause. */
import { keyOf, type Snapshot, type Tester } from '../reduce/protocol';
import { search } from '../reduce/search';
import type { Scrutiny, Symptom } from './protocol';
import type { Watchdog } from './watchdog';

interface Witness {
  readonly snapshot: Snapshot;
  readonly symptom: Symptom;
}

/** Each candidate that still runs for ever costs a whole time limit, so theirs is shorter. */
const HASTE = 8;

/** Gives ever smaller witnesses. The last has been examined at least as closely as the first. */
export async function* shrink(
  watchdog: Watchdog,
  start: Witness,
  { seed, seconds }: Scrutiny,
): AsyncGenerator<Witness> {
  const { kind, cause } = start.symptom;
  const symptomOf = async (
    snapshot: Snapshot,
    scrutiny: Scrutiny,
  ): Promise<Symptom | undefined> => {
    const symptom = (await watchdog.examine(snapshot, scrutiny))?.symptom;
    return symptom?.cause === cause ? symptom : undefined;
  };
  const usual: Scrutiny = { testing: kind === 'counterexample' ? 'quick' : 'none', seed, seconds };
  const hasty = kind === 'timeout' ? { ...usual, seconds: seconds / HASTE } : usual;

  const verdicts = new Map<string, Symptom | undefined>([[keyOf(start.snapshot), start.symptom]]);
  let baseline = start.snapshot;
  const tester: Tester = {
    load: async (snapshot) => void (baseline = snapshot),
    count: (delta) => watchdog.call((hunter) => hunter.count(baseline, delta)),
    async attempt(delta, chunks) {
      const outcome = await watchdog.call((hunter) => hunter.candidate(baseline, delta, chunks));
      if (outcome.kind !== 'interesting') return outcome;
      const key = keyOf(outcome.snapshot);
      if (!verdicts.has(key)) verdicts.set(key, await symptomOf(outcome.snapshot, hasty));
      return verdicts.get(key) ? outcome : { kind: 'uninteresting' };
    },
    objectionToBaseline: async () => undefined,
  };

  const deltas = await watchdog.call((hunter) => hunter.deltas());
  const found: Witness[] = [];
  for await (const progress of search(start.snapshot, [tester], { deltas, tidiesNames: true })) {
    const symptom = progress.kind === 'improved' && verdicts.get(keyOf(progress.snapshot));
    if (!symptom) continue;
    found.push({
      snapshot: progress.snapshot,
      symptom: kind === 'timeout' ? start.symptom : symptom,
    });
    yield found[found.length - 1];
  }

  if (kind === 'counterexample') {
    // The Check tab and `irlab check` will show the first counterexample of a thorough test.
    const { snapshot } = found.at(-1) ?? start;
    const symptom = await symptomOf(snapshot, { ...usual, testing: 'thorough' });
    if (symptom) yield { snapshot, symptom };
  } else if (kind === 'timeout') {
    // On a busy machine a candidate can miss the short limit and still be harmless.
    while (found.length > 0 && !(await symptomOf(found[found.length - 1].snapshot, usual))) {
      found.pop();
    }
    yield found.at(-1) ?? start;
  }
}
