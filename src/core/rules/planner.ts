/** Turns a formula into a term, given what its names stand for. Types flow both up and down. */
import { laneWidth, type Query } from '../analysis/values/query';
import { integerOfType, nullValue } from '../ir/constants';
import { FAST_MATH, Flag, NO_WRAP } from '../ir/flags';
import { opcodeInfo, type Opcode } from '../ir/opcodes';
import { canHaveFastMath, I1, I64, scalarType, scalarWidth, type Type } from '../ir/types';
import type { Value } from '../ir/values';
import { fitsSigned, fitsUnsigned } from '../numeric/integer';
import { literalOfType } from '../pattern/literals';
import { FIELDS, intrinsicNamed, isLogical, type Compound, type Pattern } from '../pattern/pattern';
import { dropPoisonAnnotations } from '../transform/drop-annotations';
import type { Marks, Rule } from './rule';
import { admittedFlags, learnFromSlot, signatureOf, typeInSlot } from './signatures';
import { folded, isConstantTerm, isWellTyped, type Planned, type Term } from './terms';

/** What the names and the parts of a left side stand for. */
export interface Scope {
  readonly query: Query;
  named(name: string): Term | undefined;
  /** Nothing for a pattern that is no part of the left side. */
  matched(part: Pattern): Term | undefined;
  /** The flags that an operation gets beyond those that are written on it. */
  extraFlags(marks: Marks | undefined): number;
  /** Whether functions of the vocabulary are made as their formulas say, as in a proof. */
  readonly isLiteral?: boolean;
  /** What `unflagged(t)` does, if not to take the flags off `t` itself. */
  readonly unflagged?: Planned['make'];
}

export class Planner {
  private defined: Map<string, Term | undefined> | undefined;

  constructor(
    private readonly rule: Pick<Rule, 'marks' | 'definitions'>,
    private readonly scope: Scope,
  ) {}

  /** The terms of `where` that have been planned, in the order they are written. */
  get definitions(): Term[] {
    return [...this.rule.definitions.keys()].flatMap((name) => this.defined?.get(name) ?? []);
  }

  /** Nothing if it is ill-typed. `expected` serves where the formula leaves the type open. */
  plan(pattern: Pattern, expected?: Type): Term | undefined {
    const matched = this.scope.matched(pattern);
    if (matched) return matched;
    if (pattern.kind === 'literal') return literalTerm(pattern.text, expected);
    if (pattern.kind !== 'compound') return this.named(pattern.text, expected);
    const marks = this.rule.marks.get(pattern.index);
    if (marks?.make && marks.argument && !this.scope.isLiteral) {
      const operand = this.plan(marks.argument, expected);
      if (operand && !isConstantTerm(operand)) return madeBy(marks.make, operand);
    }
    const planned = this.unfolded(pattern, expected);
    const { layout, at } = this.scope.query;
    return planned?.kind === 'planned' ? folded(planned, layout, at?.fn) : planned;
  }

  /** The outermost operation stays a plan, even if its operands are constants. */
  unfolded(pattern: Compound, expected?: Type): Term | undefined {
    const slots = signatureOf(pattern.operator) ?? [];
    const variables = this.typeVariables(pattern);
    learnFromSlot(slots[0], expected, variables);
    // Only numbers that are compared with each other can be left without a type.
    if (pattern.operator === 'icmp') variables[0] ??= I64;
    const type = typeInSlot(slots[0], variables);
    if (!type) return undefined;
    if (pattern.operator === 'width') {
      const measured = variables[1];
      return measured && literalTerm(String(laneWidth(measured, this.scope.query)), type);
    }
    const operands: Term[] = [];
    for (const [at, operand] of pattern.operands.entries()) {
      const term = this.plan(operand, typeInSlot(slots[at + 1], variables));
      if (!term) return undefined;
      operands.push(term);
    }
    return this.operation(pattern, type, operands);
  }

  /** Nothing if the formula does not tell. */
  typeOf(pattern: Pattern): Type | undefined {
    const matched = this.scope.matched(pattern);
    if (matched || pattern.kind === 'literal') return matched?.type;
    if (pattern.kind !== 'compound') {
      const definition = this.rule.definitions.get(pattern.text);
      const known = this.defined?.get(pattern.text) ?? this.scope.named(pattern.text);
      return known?.type ?? (definition && this.typeOf(definition));
    }
    const [result] = signatureOf(pattern.operator) ?? [];
    return typeInSlot(result, this.typeVariables(pattern));
  }

  private named(name: string, expected?: Type): Term | undefined {
    const definition = this.rule.definitions.get(name);
    if (!definition) return this.scope.named(name);
    this.defined ??= new Map();
    if (!this.defined.has(name)) this.defined.set(name, this.plan(definition, expected));
    return this.defined.get(name);
  }

  private typeVariables({ operator, operands, index }: Compound): (Type | undefined)[] {
    const slots = signatureOf(operator) ?? [];
    const variables: (Type | undefined)[] = [];
    const to = this.rule.marks.get(index)?.to;
    if (to) variables[0] = 'index' in to ? this.typeOf(to) : to;
    operands.forEach((operand, at) => {
      const slot = slots[at + 1];
      if (slot.form !== 'fixed' && !variables[slot.variable])
        learnFromSlot(slot, this.typeOf(operand), variables);
    });
    return variables;
  }

  private operation(pattern: Compound, type: Type, operands: Term[]): Term | undefined {
    const { operator, predicate } = pattern;
    const [first] = operands;
    if (operator === 'unflagged') return madeBy(this.scope.unflagged ?? withoutAnnotations, first);
    const opcode = opcodeOf(operator, first.type, type);
    const isCast = opcodeInfo(opcode).form === 'cast';
    if (isCast && first.type === type) return first;
    if (isLogical(operator)) {
      if (scalarType(type) !== I1 || first.type !== type) return undefined;
      if (operator === '&&') operands.push(nullValue(type));
      else operands.splice(1, 0, integerOfType(type, true));
    }
    const field = FIELDS.get(operator);
    const details = field === undefined ? { predicate } : { positions: [field] };
    const marks = this.rule.marks.get(pattern.index);
    let admitted = admittedFlags(operator);
    if (isCast)
      admitted &= opcode === 'trunc' ? NO_WRAP : opcode === 'sext' ? 0 : Flag.nneg | FAST_MATH;
    if (opcode === 'select' && !canHaveFastMath(type)) admitted = 0;
    const flags = admitted && admitted & (pattern.flags | this.scope.extraFlags(marks));
    const intrinsic = intrinsicNamed(operator);
    const planned: Planned = { kind: 'planned', opcode, intrinsic, type, operands, flags, details };
    return isWellTyped(planned) ? planned : undefined;
  }
}

function opcodeOf(operator: string, from: Type, to: Type): Opcode {
  if (isLogical(operator)) return 'select';
  if (FIELDS.has(operator)) return 'extractvalue';
  if (operator !== 'zfit' && operator !== 'sfit')
    return intrinsicNamed(operator) ? 'call' : (operator as Opcode);
  const areIntegers = [from, to].every((type) => scalarType(type).kind === 'integer');
  if (areIntegers && scalarWidth(to) < scalarWidth(from)) return 'trunc';
  return operator === 'zfit' ? 'zext' : 'sext';
}

function madeBy(make: Planned['make'], operand: Term): Planned {
  return {
    kind: 'planned',
    opcode: 'freeze',
    type: operand.type,
    operands: [operand],
    flags: 0,
    details: {},
    make,
  };
}

function withoutAnnotations(value: Value): Value {
  if (value.kind === 'instruction') dropPoisonAnnotations(value);
  return value;
}

/** A number that its type cannot hold would stand for another one. */
export function literalTerm(text: string, type: Type | undefined): Value | undefined {
  if (!type) return text === 'true' || text === 'false' ? literalOfType(text, I1) : undefined;
  const scalar = scalarType(type);
  if (scalar.kind === 'integer' && text !== '0' && /^-?\d+$/.test(text)) {
    const number = BigInt(text);
    if (!fitsSigned(number, scalar.width) && !fitsUnsigned(number, scalar.width)) return undefined;
  }
  return literalOfType(text, type);
}
