/** What the driver tries on an instruction: rules written as formulas, and some written as code. */
import { INTRINSICS } from '../../core/ir/intrinsics';
import type { InstructionOf } from '../../core/ir/instruction';
import type { IntrinsicOperator } from '../../core/ir/intrinsics';
import { OPCODES, type Opcode } from '../../core/ir/opcodes';
import type { Operator } from '../../core/ir/operation';
import type { Instruction } from '../../core/ir/instruction';
import { I1, scalarType } from '../../core/ir/types';
import { instructionMayMatch } from '../../core/pattern/outline';
import { outermostOperator } from '../../core/pattern/pattern';
import { operatorsFor, shapeOf, type Shape } from '../../core/pattern/shape-index';
import { listRules, type UnreadRule } from '../../core/rules';
import { applyRule } from '../../core/rules/apply';
import { ConstantFilter } from '../../core/rules/constant-filter';
import type { Rule, Vocabulary } from '../../core/rules/rule';
import { BASIC_VOCABULARY } from '../../core/rules/vocabulary';
import { ruleReason } from '../shared/rule-reasons';
import type { Combiner } from './combiner';
import { VOCABULARY } from './vocabulary';

export interface Combine extends Shape {
  /** Set for one that is written as a formula. */
  readonly rule: (() => Rule) | undefined;
  /** Rewrites the instruction if it can, and tells whether it did. */
  readonly apply: (inst: Instruction, cx: Combiner) => boolean | undefined;
}

/** Some combines in the order they are tried. Formulas are read only when a pipeline needs them. */
export type Combines = Combine | (() => readonly Combine[]) | readonly Combines[];

export function flatten(combines: Combines): Combine[] {
  if (typeof combines === 'function') return [...combines()];
  return 'apply' in combines ? [combines] : combines.flatMap(flatten);
}

/** In the notation of `core/rules/index.ts`. `words` are for these rules alone. */
export function rules(text: string, words: Vocabulary = {}): Combines {
  let listed: Combine[] | undefined;
  return () => (listed ??= listRules(text, words, VOCABULARY).map(combineOfRule));
}

function combineOfRule({ text, read }: UnreadRule): Combine {
  let shape: Shape | undefined;
  let filter: ConstantFilter | undefined;
  const operators = operatorsFor(outermostOperator(text) ?? read().left.operator);
  const mayFit: Shape['mayFit'] = (operation) =>
    (shape ??= shapeOfRule(read())).mayFit?.(operation) ?? true;
  const apply = (inst: Instruction, cx: Combiner): boolean => {
    const rule = read();
    if (!instructionMayMatch(rule.left, inst)) return false;
    if (!(filter ??= new ConstantFilter(rule)).admits(inst, cx.query)) return false;
    const application = applyRule(rule, inst, { query: cx.query });
    if (!application) return false;
    return cx.replace(inst, ruleReason(inst, rule, application), (builder) =>
      application.build(builder),
    );
  };
  return { operators, mayFit, rule: read, apply };
}

/** A rule for booleans alone is not even tried on other types. */
function shapeOfRule({ left, conditions }: Rule): Shape {
  const { operators, mayFit } = shapeOf(left);
  const isForBooleans = conditions.some(
    (condition) =>
      condition.kind === 'phrase' &&
      condition.phrase === BASIC_VOCABULARY.phrases?.['is a boolean'] &&
      !condition.isNegated &&
      condition.subject.text === left.operands[0].text,
  );
  if (!isForBooleans) return { operators, mayFit };
  return {
    operators,
    mayFit: (operation) =>
      scalarType(operation.operands[0].type) === I1 && mayFit?.(operation) !== false,
  };
}

type Subject<O extends Operator> = O extends Opcode ? InstructionOf<O> : InstructionOf<'call'>;

/**
 * For what is an algorithm. `call` means a call of anything but an intrinsic.
 *
 *   combine(['add', 'umax'], (inst, cx) => isWanted(inst) && cx.replace(inst, why`…`, (b) => …))
 */
export function combine<const O extends Operator>(
  operators: readonly O[],
  apply: (inst: Subject<O>, cx: Combiner) => boolean | undefined,
): Combine {
  return { operators, mayFit: undefined, rule: undefined, apply: apply as Combine['apply'] };
}

/** The same combine, tried only if one of the first two operands has one of these opcodes. */
export function needing(opcodes: readonly Opcode[], inner: Combine): Combine {
  const mayFit: Shape['mayFit'] = ({ operands }) =>
    operands
      .slice(0, 2)
      .some((operand) => operand.kind === 'instruction' && opcodes.includes(operand.opcode));
  return { ...inner, mayFit };
}

/** The same combines, tried only on these of their operators. */
export function restrictedTo(operators: readonly string[], combines: Combines): Combines {
  return () =>
    flatten(combines).map((inner) => ({
      ...inner,
      operators: inner.operators.filter((operator) => operators.includes(operator)),
    }));
}

export const EVERY_INTRINSIC: readonly IntrinsicOperator[] = Array.from(
  INTRINSICS.values(),
  ({ operator }) => operator,
);
export const EVERY_OPERATOR = [...OPCODES.keys(), ...EVERY_INTRINSIC] as readonly Operator[];
