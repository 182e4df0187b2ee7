/** Deltas that put simpler values in the place of operands. */
import { dominatorTree } from '../../core/analysis/dominators';
import { callAt } from '../../core/analysis/global-uses';
import {
  floatOfType,
  integerOfType,
  isComposite,
  isNullValue,
  isUndefOrPoison,
  nullValue,
  poison,
  splatElement,
  type Constant,
} from '../../core/ir/constants';
import { is, isCallLike, type Instruction } from '../../core/ir/instruction';
import { isReserved } from '../../core/ir/intrinsics';
import type { Module } from '../../core/ir/module';
import { scalarType, type Type } from '../../core/ir/types';
import type { Use } from '../../core/ir/use';
import { isGlobal, type Value } from '../../core/ir/values';
import { floatOfInteger, QUIET_BIT } from '../../core/numeric/float';
import { isSwiftError } from '../../core/transform/fixed-operands';
import { defineDelta } from '../language';
import { isReplaceable, takesAnyConstant } from './constraints';
import { instructionDelta, instructionsOf, type IRDelta } from './delta';
import { hasZero, replaceUse } from './stand-ins';

function canSimplify(inst: Instruction, use: Use): boolean {
  return inst.opcode !== 'getelementptr' && isReplaceable(use);
}

/**
 * Zero is simpler than one, and one than NaN. No delta replaces a constant by a less simple one,
 * or they would undo each other.
 */
function constantDelta(
  name: string,
  summary: string,
  constantFor: (operand: Value, inst: Instruction) => Constant | undefined,
): IRDelta {
  return instructionDelta(name, summary, function* (inst) {
    for (const use of inst.operandUses) {
      if (isNullValue(use.value) || !(canSimplify(inst, use) || takesAnyConstant(use))) continue;
      const constant = constantFor(use.value, inst);
      if (!constant || constant === use.value || picksCase(inst, constant)) continue;
      yield () => replaceUse(use, constant);
    }
  });
}

/** A switch on the value of one of its cases is a job for the deltas that remove blocks. */
function picksCase(inst: Instruction, constant: Constant): boolean {
  return is(inst, 'switch') && inst.cases.some(({ value }) => value === constant);
}

function one(type: Type): Constant | undefined {
  const { kind } = scalarType(type);
  if (kind === 'integer') return integerOfType(type, 1);
  return kind === 'float' ? floatOfType(type, floatOfInteger(1n)) : undefined;
}

// An alloca of no elements is stranger than any other.
export const operandsZero = constantDelta(
  'operands-zero',
  'Replace operands by zero',
  ({ type }, inst) => (inst.opcode !== 'alloca' && hasZero(type) ? nullValue(type) : undefined),
);

export const operandsOne = constantDelta('operands-one', 'Replace operands by one', ({ type }) =>
  one(type),
);

export const operandsNaN = constantDelta('operands-nan', 'Replace operands by NaN', (operand) => {
  const { type } = operand;
  if (scalarType(type).kind !== 'float' || operand === one(type)) return undefined;
  const scalar = splatElement(operand) ?? operand;
  if (scalar.kind === 'float' && scalar.value.category === 'nan') return undefined;
  return floatOfType(type, { category: 'nan', negative: false, payload: QUIET_BIT });
});

export const operandsPoison = constantDelta(
  'operands-poison',
  'Replace operands of target types by poison',
  ({ type }) => (type.kind === 'target' ? poison(type) : undefined),
);

/**
 *   %b = add i32 %a, 1
 *   ret i32 %b             =>   ret i32 %a
 */
export const operandsSkip = defineDelta({
  name: 'operands-skip',
  summary: 'Replace operands by what they were computed from, or by a parameter',
  find: (module: Module) =>
    instructionsOf(module).flatMap((inst) =>
      inst.operandUses
        .filter((use) => canSimplify(inst, use) || isPlainToken(inst, use))
        .flatMap((use) => shortcuts(inst, use).map((value) => ({ use, value }))),
    ),
  // Of several choices for one operand, the simplest is listed first and so applied last.
  change: (chosen) => chosen.toReversed().forEach(({ use, value }) => replaceUse(use, value)),
});

/** The tokens of known intrinsics, pads and bundles each have to come from one particular place. */
function isPlainToken(inst: Instruction, use: Use): boolean {
  if (use.value.type.kind !== 'token' || !isCallLike(inst) || callAt(use)) return false;
  return inst.intrinsic === undefined && use.index < inst.argumentCount;
}

/** Looking further back than this many values would make the list of targets quadratic. */
const MAX_SOURCES = 32;

/** The simpler values that could be this operand, the simplest first. */
function shortcuts(inst: Instruction, use: Use): Value[] {
  const sources = new Set([use.value]);
  for (const source of sources) {
    if (sources.size > MAX_SOURCES) break;
    if (source.kind !== 'instruction' && !isComposite(source)) continue;
    for (const operand of source.operands.slice(0, MAX_SOURCES)) sources.add(operand);
  }
  const dominators = dominatorTree(inst.fn);
  const isSimpler = (a: Value, b: Value): boolean => {
    if (a === b || simplicity(a) !== simplicity(b)) return simplicity(a) > simplicity(b);
    if (a.kind === 'argument' && b.kind === 'argument') return a.index < b.index;
    if (b.kind !== 'instruction' || !dominators.isReachable(b.block)) return false;
    return dominators.isAvailableAt(a, b);
  };
  const fits = (value: Value): boolean =>
    value.type === use.value.type &&
    canStandAnywhere(value) &&
    isSimpler(value, use.value) &&
    dominators.dominatesUse(value, use);
  return [...new Set([...sources, ...inst.fn.args.slice(0, MAX_SOURCES)])]
    .filter(fits)
    .toReversed()
    .toSorted((a, b) => Number(isSimpler(b, a)) - Number(isSimpler(a, b)));
}

function canStandAnywhere(value: Value): boolean {
  if (value.kind === 'asm' || (value.kind === 'function' && isReserved(value))) return false;
  return !isSwiftError(value);
}

function simplicity(value: Value): number {
  if (isUndefOrPoison(value)) return 0;
  if (value.kind === 'instruction') return 1;
  if (isComposite(value) && value.tracksUses) return 2;
  if (isGlobal(value)) return 3;
  if (value.kind === 'argument') return 4;
  if (isNullValue(value)) return 7;
  return value === one(value.type) ? 6 : 5;
}
