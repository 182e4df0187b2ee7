/** The conditions that are about what a module means, and so run it. */
import { makeScenario } from '../../check/inputs';
import { Run } from '../../check/run';
import { survey } from '../../check/survey';
import { QUICK, testRefinement, THOROUGH, type TestBudget } from '../../check/testing';
import { isNullValue, isUndefOrPoison } from '../../core/ir/constants';
import type { IRFunction } from '../../core/ir/function';
import { isCallLike, type Instruction } from '../../core/ir/instruction';
import { isIntegerDivision } from '../../core/ir/opcodes';
import type { Value } from '../../core/ir/values';
import { Stop } from '../../interpreter/stop';
import type { Judge, Trial } from './trial';

/** Candidates get as much testing as it took to find the fault in the original. */
export function miscompiles(): Judge<Trial> {
  let budgets = [QUICK, THOROUGH];
  return (trial) => {
    const enough = trial.failedRun ? undefined : budgets.find((one) => isRefuted(trial, one));
    if (!enough) {
      return trial.judgeOutput(() => () => 'testing finds nothing that the pipeline gets wrong');
    }
    budgets = [enough];
    return undefined;
  };
}

function isRefuted({ candidate, stepRuns }: Trial, budget: TestBudget): boolean {
  const edited = new Map(stepRuns.flatMap((run) => run.edited).map((fn) => [fn.id, fn]));
  return candidate.subject.definitions.some((source) => {
    const target = edited.get(source.id);
    return (
      target?.kind === 'function' &&
      !target.isDeclaration &&
      testRefinement({ source, target }, budget).kind === 'counterexample'
    );
  });
}

/**
 * Zero is the reducer's favourite value, so it drifts towards `udiv i32 0, 0` and loads from null.
 * A candidate may have no more of each kind of undefined behaviour than the original has.
 */
export function staysDefined(): Judge<Pick<Trial, 'candidate'>> {
  let original: readonly string[] | undefined;
  return ({ candidate }) => {
    const { definitions } = candidate.subject;
    const found = definitions.flatMap((fn) =>
      fn.instructions.flatMap((i) => evidentFault(i) ?? []),
    );
    const isWorse = (kind: string): boolean =>
      countOf(kind, found) > countOf(kind, original ?? found);
    const objection = (): string => 'it has undefined behaviour that the original does not';
    if ([...new Set(found)].some(isWorse)) return objection;
    for (const fn of definitions) if (isNeverDefined(fn)) found.push(ALWAYS);
    original ??= found;
    return isWorse(ALWAYS) ? objection : undefined;
  };
}

const ALWAYS = 'on every input';

function countOf(kind: string, all: readonly string[]): number {
  return all.filter((other) => other === kind).length;
}

const isNothing = (value: Value): boolean => isNullValue(value) || isUndefOrPoison(value);

/** The kind of undefined behaviour that the instruction has whenever it runs, if that is plain. */
function evidentFault(inst: Instruction): string | undefined {
  if (isIntegerDivision(inst.opcode)) {
    return isNothing(inst.operand(1)) ? 'division' : undefined;
  }
  if (isCallLike(inst)) {
    const breaksPromise = inst.intrinsic === 'llvm.assume' && isNothing(inst.operand(0));
    return breaksPromise || isNothing(inst.callee) ? 'call' : undefined;
  }
  switch (inst.opcode) {
    case 'load':
    case 'store':
    case 'cmpxchg':
    case 'atomicrmw':
      return isNothing(inst.pointer) ? 'access' : undefined;
    case 'br':
    case 'switch':
      return inst.condition && isUndefOrPoison(inst.condition) ? 'branch' : undefined;
    default:
      return undefined;
  }
}

const INPUTS_TRIED = 20;
const STEPS_PER_INPUT = 2000;

function isNeverDefined(fn: IRFunction): boolean {
  const found = survey([fn]);
  try {
    for (let number = 0; number < INPUTS_TRIED; number++) {
      const { outcome } = new Run(fn, makeScenario(fn, found, number), STEPS_PER_INPUT);
      if (outcome.kind !== 'undefined') return false;
    }
    return true;
  } catch (thrown) {
    // No input can be made for it, so nothing is known.
    if (thrown instanceof Stop) return false;
    throw thrown;
  }
}
