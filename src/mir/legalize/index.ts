/** Legalizes a machine function, and turns whatever goes wrong into a result that names it. */
import { OutOfFuel, withFuel } from '../../core/support/fuel';
import type { MachineFunction } from '../function';
import { redeclareRegisters } from '../properties';
import { instructionText } from '../syntax/print';
import { verifyMachineFunction } from '../verify';
import { obstacle } from './actions';
import { Journal, Stopped, type LegalizerStep } from './journal';
import { Legalizer, type LegalizerSettings, type Stuck } from './legalizer';

export interface LegalizerFailure {
  /** `unable` is what `llc` would say too. `not covered` is a limit of irlab. */
  readonly kind: 'unable' | 'not covered' | 'hang' | 'invalid';
  readonly message: string;
  /** What stood in the way, or the last steps of a hang. */
  readonly details: readonly string[];
  /** Where the instruction at fault, or the one it was made for, is written. */
  readonly sourceOffset: number;
}

export interface LegalizerResult {
  readonly steps: readonly LegalizerStep[];
  readonly failure?: LegalizerFailure;
}

const BASE_FUEL = 3_000_000;
const FUEL_PER_INSTRUCTION = 10_000;
const REMEMBERED_STEPS = 3;

/** It is deterministic, so `stopAfter` on a fresh copy shows the function after that many steps. */
export function legalize(
  fn: MachineFunction,
  settings: LegalizerSettings,
  stopAfter?: number,
): LegalizerResult {
  const journal = new Journal(stopAfter);
  const { steps } = journal;
  if (stopAfter === 0) return { steps };
  let failure: LegalizerFailure | undefined;
  try {
    if (fn.blocks.length > 0 && !fn.is('failedISel')) {
      const wasSound = verifyMachineFunction(fn, true).length === 0;
      const fuel = BASE_FUEL + FUEL_PER_INSTRUCTION * fn.instructions.length;
      const stuck = withFuel(fuel, () => new Legalizer(fn, settings, journal).run());
      failure = stuck && failureOf(fn, stuck);
      if (wasSound) failure ??= checkResult(fn);
    }
  } catch (error) {
    if (error instanceof Stopped) return { steps };
    if (!(error instanceof OutOfFuel)) throw error;
    const details = steps.slice(-REMEMBERED_STEPS).map(({ reason }) => reason);
    const message = `the legalizer did not finish on ${fn.name}`;
    failure = { kind: 'hang', message, details, sourceOffset: fn.blocks[0].sourceOffset };
  } finally {
    fn.observer = undefined;
    redeclareRegisters(fn);
  }
  fn.mark('legalized');
  if (failure) fn.mark('failedISel');
  return { steps, failure };
}

function checkResult(fn: MachineFunction): LegalizerFailure | undefined {
  const problems = verifyMachineFunction(fn, true);
  if (problems.length === 0) return undefined;
  return {
    kind: 'invalid',
    message: `the legalizer made invalid code of ${fn.name}, which is a bug in irlab`,
    details: problems.map(({ message }) => message),
    sourceOffset: problems[0].sourceOffset,
  };
}

function failureOf(fn: MachineFunction, { inst, decision }: Stuck): LegalizerFailure {
  const { sourceOffset } = inst;
  const what = `${instructionText(inst)} (in function: ${fn.name})`;
  if (decision.action === 'not covered') {
    const details = ['llc may well legalize it: irlab has no rules for it'];
    const message = `irlab does not cover this ${inst.intrinsic ?? inst.opcode}: ${what}`;
    return { kind: 'not covered', message, details, sourceOffset };
  }
  const details = [obstacle(inst, decision)];
  return {
    kind: 'unable',
    message: `unable to legalize instruction: ${what}`,
    details,
    sourceOffset,
  };
}
