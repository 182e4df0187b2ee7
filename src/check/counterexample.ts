/** Makes a difference as plain as it can be, and puts it into words. */
import type { Type } from '../core/ir/types';
import { counted, enumerated } from '../core/support/words';
import { TypePrinter } from '../core/syntax/print/types';
import { codecOf } from '../interpreter/bytes';
import { outcomeView } from '../interpreter/inspect';
import { Machine } from '../interpreter/machine';
import type { MemoryObject } from '../interpreter/memory';
import type { InputObject, InputValue, Scenario, World } from '../interpreter/scenario';
import { showValue } from '../interpreter/show';
import { showHappening } from './compare';
import { Judge, type Mismatch, type Pair } from './judge';
import { pictureOf } from './picture';
import type { Run } from './run';
import { survey } from './survey';
import type { Counterexample, Fact, Side, Verdict } from './verdict';

const MAX_ATTEMPTS = 100;
const REPLAY_STEPS = 200_000;
const MAX_FACTS = 12;

const PLAIN_WORLD: Partial<World> = {
  exitAt: undefined,
  unwindAt: undefined,
  calls: undefined,
  hangs: false,
  frees: false,
  keeps: false,
  mayRunOutOfMemory: false,
  writes: false,
  reach: 0,
};

/**
 * Runs an input that was found elsewhere, and gives a counterexample if it shows a difference.
 * `isCertain` says that a solver has already been through every choice of the source.
 */
export function replayed(pair: Pair, scenario: Scenario, isCertain: boolean): Verdict | undefined {
  const judge = new Judge(pair);
  const { declared, promised } = survey([pair.source, pair.target]);
  const judgements = [declared, promised].map((contracts) => {
    const world = { seed: 0, writes: false, contracts, ...scenario.world };
    return judge.judge({ ...scenario, world }, REPLAY_STEPS);
  });
  const judgement = judgements.find(({ kind }) => kind === 'different') ?? judgements[0];
  if (judgement.kind !== 'different') return undefined;
  if (!judgement.doubt) return counterexampleOf(simplified(judge, judgement, REPLAY_STEPS));
  // The solver's word covers this run only if the target had no choice to make otherwise.
  const isSameRun = judgement.target.machine.choiceCounts.length === 0;
  return isCertain && isSameRun ? counterexampleOf(judgement) : undefined;
}

/** Tries simpler inputs, and keeps each that still shows a difference beyond doubt. */
export function simplified(judge: Judge, found: Mismatch, steps: number): Mismatch {
  let best = found;
  let attempts = 0;
  const effortLimit = judge.effort + 8 * steps;
  const accepts = (change: (scenario: Scenario) => Partial<Scenario>): boolean => {
    if (++attempts > MAX_ATTEMPTS || judge.effort > effortLimit) return false;
    const { scenario } = best.target.machine;
    const judgement = judge.judge({ ...scenario, ...change(scenario) }, steps, 1);
    if (judgement.kind !== 'different' || judgement.doubt) return false;
    best = judgement;
    return true;
  };
  for (const [habit, plain] of Object.entries(PLAIN_WORLD)) {
    const { world } = best.target.machine.scenario;
    const isPlain = !world || (world[habit as keyof World] ?? plain) === plain;
    if (!isPlain) accepts(() => ({ world: { ...world, [habit]: plain } }));
  }
  for (const { index, type } of judge.pair.source.args) {
    for (const value of simplerValues(best.target.machine.scenario.args[index], type)) {
      if (accepts(({ args }) => ({ args: args.with(index, value) }))) break;
    }
  }
  for (const [index, object] of (found.target.machine.scenario.objects ?? []).entries()) {
    const change = (simpler: Partial<InputObject>): boolean =>
      accepts(({ objects = [] }) => ({
        objects: objects.with(index, { ...objects[index], ...simpler }),
      }));
    if (object.isConstant) change({ isConstant: false });
    if (object.bytes) change({ bytes: [], pointers: [] });
  }
  return best;
}

function simplerValues(value: InputValue, type: Type): InputValue[] {
  if (type.kind === 'pointer') {
    return typeof value === 'object' && 'object' in value ? [{ ...value, offset: 0n }] : [];
  }
  const plain = type.kind === 'integer' && type.width > 1 ? [0n, 1n, 2n] : [0n];
  return plain.filter((candidate) => typeof value !== 'bigint' || candidate < value);
}

export function counterexampleOf(mismatch: Mismatch): Verdict {
  return { kind: 'counterexample', detail: mismatch.reason, example: exampleOf(mismatch) };
}

export function exampleOf(mismatch: Mismatch): Counterexample {
  const { source, target } = mismatch;
  const { fn, scenario } = source.machine;
  const start = new Machine(fn, scenario);
  const args = fn.args.map((arg) => {
    const name = start.labels.of(arg);
    const input = scenario.args[arg.index];
    const value = start.globals.valueOfInput(input, arg.type, name);
    const text = showValue(start, value, arg.type);
    if (typeof input !== 'object' || !('object' in input)) return { name, text };
    const { size, address, isConstant } = start.globals.input(input.object);
    const bytes = counted(size, isConstant ? 'read-only byte' : 'byte');
    return { name, text: `${text} (${bytes} at 0x${address.toString(16)})` };
  });
  const memory = initialMemory(start, [source, target]);
  const objects = pictureOf(start, mismatch);
  return { args, memory, objects, source: sideOf(source), target: sideOf(target) };
}

function initialMemory(start: Machine, runs: readonly Run[]): Fact[] {
  const facts = new Map<string, Fact>();
  const inputs = start.scenario.objects ?? [];
  const types = new TypePrinter();
  for (const [{ id }, loads] of runs.flatMap((run) => [...run.loads])) {
    const object = id < inputs.length ? start.globals.input(inputs[id].name) : undefined;
    if (!object || (object.isConstant && !inputs[id].bytes)) continue;
    for (const [offset, type] of loads) {
      const codec = codecOf(start.layout, type);
      if (facts.size === MAX_FACTS || offset + codec.size > object.size) continue;
      const name = `${start.nameOf(object)}${offset === 0 ? '' : ` at offset ${offset}`}`;
      const text = showValue(start, codec.read(start, object, offset), type);
      facts.set(name, { name, text: `${types.text(type)} ${text}` });
    }
  }
  return [...facts.values()];
}

function sideOf(run: Run): Side {
  const { machine, outcome } = run;
  const namesOf = (objects: Iterable<MemoryObject> = []): string =>
    enumerated(
      Array.from(objects, (object) => machine.nameOf(object)),
      3,
    );
  const events = machine.outside.happenings.map((happening) => {
    const { instruction, result, deeds, ending } = happening;
    const shown = result === undefined ? '' : ` = ${showValue(machine, result, instruction.type)}`;
    const [written, freed] = [namesOf(deeds?.written), namesOf(deeds?.freed)];
    const effects = [
      written && `writes to ${written}`,
      freed && `frees ${freed}`,
      ending === 'unwinds' && ending,
    ];
    const told = effects.filter(Boolean).map((effect) => `, and ${effect}`);
    return `${showHappening(run, happening)}${shown}${told.join('')}`;
  });
  const { kind, text, poison } = outcomeView(machine, outcome);
  const openings: Partial<Record<typeof kind, string>> = {
    returned: 'returns ',
    undefined: 'undefined behaviour: ',
  };
  const opening = openings[kind] ?? '';
  const story = [...events, opening + text, ...(poison ? [poison.text] : [])];
  return { name: machine.labels.of(machine.fn), scenario: machine.scenario, story };
}
