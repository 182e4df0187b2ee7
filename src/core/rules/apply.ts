/** Tries a rule on an instruction. */
import { queryAt, type Query } from '../analysis/values/query';
import { AttributeList } from '../ir/attributes';
import type { Builder } from '../ir/builder';
import { constantSplat } from '../ir/constants';
import { clearFlags, setDetails, setFlags, setOperand } from '../ir/edit';
import { FLAG_KEYWORDS, OPTIONAL_FLAGS } from '../ir/flags';
import { isCallLike, type Instruction } from '../ir/instruction';
import type { Operation } from '../ir/operation';
import { swappedPredicate } from '../ir/predicates';
import type { Value } from '../ir/values';
import { Matcher, uniformConstant } from '../pattern/match';
import { partsOf } from '../pattern/pattern';
import { Instance } from './instance';
import type { Condition, Rule } from './rule';
import { isConstantTerm, isValue, TermBuilder, type Planned, type Term } from './terms';
import { instructionMayMatch } from '../pattern/outline';

/** A rule that applies. Nothing has been edited yet. */
export class Application {
  constructor(
    private readonly instance: Instance,
    private readonly result: Term,
  ) {}

  /** What each name of the left side stands for here. */
  get bindings(): [name: string, value: Value][] {
    const { rule, parts } = this.instance;
    return [...rule.names].flatMap(([name, [first]]): [string, Value][] => {
      const value = name === 'it' ? undefined : parts[first.index];
      return value ? [[name, value]] : [];
    });
  }

  /** Makes the right side. It gives the matched instruction itself if that was edited in place. */
  build(builder: Builder): Value {
    const { instance, result } = this;
    const { rule, parts, planner } = instance;
    const terms = new TermBuilder(builder, parts);
    for (const definition of planner.definitions) terms.build(definition);
    const root = instance.valueOf(rule.left) as Instruction;
    if (
      !rule.marks.get(rule.right.index)?.isInPlace ||
      isValue(result) ||
      !hasKindOf(root, result)
    ) {
      return terms.build(result);
    }
    editInPlace(
      root,
      result,
      result.operands.map((operand) => terms.build(operand)),
    );
    return root;
  }
}

function hasKindOf(inst: Instruction, { opcode, intrinsic, operands }: Planned): boolean {
  if (inst.opcode !== opcode) return false;
  if (!isCallLike(inst)) return true;
  return (
    inst.intrinsic === intrinsic?.name &&
    operands.every(({ type }, at) => inst.operand(at).type === type)
  );
}

function editInPlace(
  inst: Instruction,
  { flags, details }: Planned,
  operands: readonly Value[],
): void {
  if (isCallLike(inst)) {
    // What was said of an argument need not hold of the one that takes its place.
    const { fn, result, parameters } = inst.details.attributes;
    const kept = parameters.map((set, at) =>
      operands[at] === inst.operand(at) ? set : set.without(...set.all.map(({ name }) => name)),
    );
    setDetails(inst, { attributes: new AttributeList(fn, result, kept) });
  } else if (details.predicate) setDetails(inst, details);
  operands.forEach((operand, at) => operand !== inst.operand(at) && setOperand(inst, at, operand));
  clearFlags(inst, OPTIONAL_FLAGS & ~flags);
  setFlags(inst, flags);
}

/** Calls `look` for each way in which the left side matches, until it gives something. */
function searchMatches<Found>(
  rule: Rule,
  [inst, operation, query]: readonly [Instruction, Operation, Query?],
  ignoresFlags: boolean,
  look: (instance: Instance) => Found | undefined,
): Found | undefined {
  const matcher = new Matcher();
  const parts: (Value | undefined)[] = [];
  matcher.forRule(parts, ignoresFlags);
  let found: Found | undefined;
  parts[rule.left.index] = inst;
  matcher.operation(rule.left, operation, () => {
    const instance = new Instance(rule, withoutPoisonLanes(rule, parts), query ?? queryAt(inst));
    return instance.isConsistent && (found = look(instance)) !== undefined;
  });
  return found;
}

/** An `S` stands for the vector that has its one value in every lane. */
function withoutPoisonLanes(
  { names }: Rule,
  parts: readonly (Value | undefined)[],
): (Value | undefined)[] {
  if (!parts.some((value) => value?.kind === 'aggregate')) return parts.slice();
  return parts.map((value, index) => {
    if (value?.kind !== 'aggregate' || value.type.kind !== 'vector') return value;
    const isSplat = [...names].some(
      ([name, own]) => name.startsWith('S') && own[0].index === index,
    );
    const lane = isSplat ? uniformConstant(value) : undefined;
    return lane ? constantSplat(value.type, lane) : value;
  });
}

export interface Trial {
  /** Is matched in place of the instruction: an operation of its type that could stand there. */
  readonly operation?: Operation;
  /** At the instruction, for a pass that knows more than `queryAt` does. */
  readonly query?: Query;
  /** Lets a test pass over conditions. */
  readonly isAssumed?: (condition: Condition) => boolean;
}

export function applyRule(
  rule: Rule,
  inst: Instruction,
  { operation = inst, query, isAssumed }: Trial = {},
): Application | undefined {
  return searchMatches(rule, [inst, operation, query], false, (instance) => {
    if (!rule.conditions.every((condition) => isAssumed?.(condition) || instance.holds(condition)))
      return undefined;
    const result = instance.rightSide();
    if (!result || result === inst) return undefined;
    return new Application(instance, facingLike(operation, result, instance));
  });
}

/** A comparison that matched turned round gives a comparison that is turned round too. */
function facingLike(matched: Operation, result: Term, { rule, parts }: Instance): Term {
  const { left, right } = rule;
  if (!left.predicate || parts[left.operands[0].index] === matched.operands[0]) return result;
  if (right.kind !== 'compound' || !right.predicate || !right.commutes || isValue(result))
    return result;
  if (isConstantTerm(result.operands[1])) return result;
  const details = { predicate: swappedPredicate(right.predicate) };
  return { ...result, operands: result.operands.toReversed(), details };
}

/** The one thing that keeps a rule from applying: a second use of a value, or a missing flag. */
export interface NearMiss {
  readonly value: Value;
  readonly flag?: string;
}

export function nearMissOf(rule: Rule, inst: Instruction): NearMiss | undefined {
  if (!instructionMayMatch(rule.left, inst)) return undefined;
  return searchMatches(rule, [inst, inst], true, (instance) => {
    const misses: NearMiss[] = [];
    for (const part of partsOf(rule.left)) {
      const missing = part.kind === 'compound' ? part.flags & ~instance.flagsOf(part) : 0;
      const flags = [...FLAG_KEYWORDS].filter(([, bits]) => (missing & bits) === bits);
      if (missing !== 0)
        misses.push({
          value: instance.valueOf(part),
          flag: flags.map(([word]) => word).join(' and '),
        });
    }
    for (const condition of rule.conditions) {
      if (misses.length > 1) return undefined;
      if (instance.holds(condition)) continue;
      const value = condition.kind === 'one use' ? instance.matched(condition.subject) : undefined;
      if (value?.kind !== 'instruction') return undefined;
      misses.push({ value });
    }
    return misses.length === 1 && instance.rightSide() ? misses[0] : undefined;
  });
}
