/** Finds the few rules that can fit an operation, at a cost that does not grow with their number. */
import { operatorOf, type Operation } from '../ir/operation';
import { swappedPredicate, type Predicate } from '../ir/predicates';
import { I1, scalarType } from '../ir/types';
import { isConstant } from '../ir/values';
import { FLOAT_PREDICATES } from '../numeric/float-arithmetic';
import { INTEGER_PREDICATES } from '../numeric/integer';
import { mayFit, OUTLINE_COUNT, outlineOf } from './outline';
import { FIELDS, isLogical, type Compound } from './pattern';

export interface Shape {
  /** The opcodes, and intrinsics without their `llvm.`, that it may apply to. */
  readonly operators: readonly string[];
  /**
   * False if it can never apply to an operation like this one: with this predicate, and with first
   * two operands that have these outlines and are, or are not, booleans and the same value.
   */
  readonly mayFit?: ((operation: Operation) => boolean) | undefined;
}

/** Those of a pattern that has this operator outermost. */
export function operatorsFor(operator: string): string[] {
  if (isLogical(operator)) return [operator === '&&' ? 'and' : 'or', 'select'];
  return [FIELDS.has(operator) ? 'extractvalue' : operator];
}

export function shapeOf(pattern: Compound): Shape {
  const { operator, operands, commutes } = pattern;
  if (isLogical(operator)) return logicalShape(pattern);
  const [first, second] = operands;
  return {
    operators: operatorsFor(operator),
    mayFit({ operands: [a, b], details: { predicate } }) {
      if (!second) return mayFit(first, a);
      // The arm that fits may be the third operand, which the index does not look at.
      if (operator === 'select' && commutes) return mayFit(first, a);
      if (first.kind === 'variable' && first.text === second.text && !first.isConstant && a !== b)
        return false;
      if (pattern.predicate === predicate && mayFit(first, a) && mayFit(second, b)) return true;
      const isTurned = commutes && pattern.predicate === (predicate && swappedPredicate(predicate));
      return isTurned && mayFit(first, b) && mayFit(second, a);
    },
  };
}

function logicalShape({ operator, operands: [first, second], commutes }: Compound): Shape {
  return {
    operators: operatorsFor(operator),
    mayFit({ opcode, operands: [a, b] }) {
      const isSelect = opcode === 'select';
      const isTurned = commutes || !isSelect;
      // The second side of `a || b` is a select's third operand, which the index does not look at.
      if (isSelect && operator === '||') {
        return isConstant(b) && (mayFit(first, a) || (isTurned && mayFit(second, a)));
      }
      if (mayFit(first, a) && mayFit(second, b)) return true;
      return isTurned && mayFit(first, b) && mayFit(second, a);
    },
  };
}

const PREDICATE_NUMBERS = new Map<Predicate, number>(
  [...INTEGER_PREDICATES, ...FLOAT_PREDICATES].map((predicate, number) => [predicate, number]),
);

export class ShapeIndex<Rule extends Shape> {
  /** By operator, and then by all that `mayFit` looks at. */
  private readonly shortlists = new Map<string, { all: Rule[]; byKey: Map<number, Rule[]> }>();

  constructor(private readonly rules: readonly Rule[]) {}

  /** Of hundreds of rules, few can fit an `add` of a load and a constant. They are picked once. */
  rulesFor(
    operation: Operation,
    first = operation.operands.at(0),
    second = operation.operands.at(1),
  ): readonly Rule[] {
    const operator = operatorOf(operation);
    let lists = this.shortlists.get(operator);
    if (!lists) {
      const all = this.rules.filter(({ operators }) => operators.includes(operator));
      this.shortlists.set(operator, (lists = { all, byKey: new Map() }));
    }
    const { predicate } = operation.details;
    let key = (predicate && PREDICATE_NUMBERS.get(predicate)) ?? 0;
    key = 2 * key + Number(first === second);
    key = 2 * key + Number(first !== undefined && scalarType(first.type) === I1);
    key = (key * OUTLINE_COUNT + outlineOf(first)) * OUTLINE_COUNT + outlineOf(second);
    let rules = lists.byKey.get(key);
    if (!rules)
      lists.byKey.set(key, (rules = lists.all.filter((rule) => rule.mayFit?.(operation) ?? true)));
    return rules;
  }
}
