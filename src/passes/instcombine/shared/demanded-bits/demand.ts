/** The walk from an instruction down its operands, which ends at the first thing to simplify. */
import { knownBits } from '../../../../core/analysis/values/known-bits';
import { deeper, laneWidth, MAX_DEPTH, type Query } from '../../../../core/analysis/values/query';
import type { Builder } from '../../../../core/ir/builder';
import { integerOfType, integerValue, undef } from '../../../../core/ir/constants';
import { clearFlags, setOperand } from '../../../../core/ir/edit';
import type { Instruction } from '../../../../core/ir/instruction';
import { operatorOf, type Operator } from '../../../../core/ir/operation';
import { scalarType } from '../../../../core/ir/types';
import { isConstant, type Value } from '../../../../core/ir/values';
import { allOnes } from '../../../../core/numeric/integer';
import { KnownBits } from '../../../../core/numeric/known-bits';
import { buildFormula } from '../../../../core/rules/formula';
import { why, type Reason } from '../../../reason';
import { bindingsReason } from '../../../shared/rule-reasons';

/**
 * Asks for the operands' bits that its operator needs, proposes what could be simpler, and gives
 * the known bits of the result. Those that are not demanded may be left unknown.
 */
type Visitor = (demand: Demand) => KnownBits | undefined;
export type Visitors = Readonly<Partial<Record<Operator, Visitor>>>;

/** One operand on the way from the root to the simplification. */
interface Step {
  readonly user: Instruction;
  readonly index: number;
  /** Those of the user's flags that may not hold once the operand's other bits change. */
  readonly voidFlags: number;
}

export interface Simplification {
  readonly inst: Instruction;
  readonly reason: Reason;
  /** Gives what is to be used in place of `inst`, or `inst` itself if it has edited that. */
  readonly make: (builder: Builder) => Value;
  /** From `inst` up to the root. */
  readonly path: Step[];
}

export interface Search {
  readonly visitors: Visitors;
  /** The first proposal wins, and later ones are ignored, so visitors need not stop themselves. */
  found: Simplification | undefined;
}

export function isSubset(bits: bigint, of: bigint): boolean {
  return (bits & of) === bits;
}

/** Of an instruction with other users, these are worth a look: this user may skip over them. */
const SKIPPABLE = new Set(['and', 'or', 'xor', 'add', 'sub', 'ashr']);

/** An instruction, and the bits of it that one user needs. */
export class Demand {
  /** If it `isShared` with other users, neither it nor its operands may change. */
  constructor(
    private readonly search: Search,
    readonly inst: Instruction,
    readonly mask: bigint,
    readonly query: Query,
    readonly isShared = false,
  ) {}

  get width(): number {
    return laneWidth(this.inst.type, this.query);
  }

  /** Whether a proposal to change it would be taken up. */
  get isOpen(): boolean {
    return !this.isShared && !this.search.found;
  }

  visit(): KnownBits {
    const { inst, search } = this;
    const isWorthIt = !this.isShared || SKIPPABLE.has(inst.opcode);
    const visitor = isWorthIt ? search.visitors[operatorOf(inst)] : undefined;
    let bits = visitor?.(this);
    if (search.found) return KnownBits.unknown(this.width);
    if (!bits) bits = knownBits(inst, this.query);
    this.becomeConstantIf(bits);
    return bits;
  }

  /** Demands these bits of an operand, and gives what is known of it. */
  operand(index: number, mask: bigint, voidFlags = 0): KnownBits {
    const { search, inst } = this;
    const value = inst.operand(index);
    const query = deeper(this.query);
    if (search.found) return KnownBits.unknown(laneWidth(value.type, query));
    if (this.isShared || isConstant(value)) return knownBits(value, query);
    if (mask === 0n) {
      const reason = why`No bit of ${value} is demanded by ${inst}, so undef will do for it`;
      const make = editOperand(inst, index, undef(value.type), voidFlags);
      search.found = { inst, reason, make, path: [] };
    }
    if (search.found || value.kind !== 'instruction' || query.depth >= MAX_DEPTH) {
      return knownBits(value, query);
    }
    const bits = new Demand(search, value, mask, query, !value.hasOneUse).visit();
    this.found?.path.push({ user: inst, index, voidFlags });
    return bits;
  }

  /** Clears the bits of a constant operand that are outside `mask`. */
  shrinkConstant(index: number, mask: bigint, voidFlags = 0): void {
    const operand = this.inst.operand(index);
    const constant = integerValue(operand);
    if (constant === undefined || isSubset(constant, mask)) return;
    const smaller = integerOfType(operand.type, constant & mask);
    this.replaceOperand(index, smaller, why`${smaller} will do for ${operand}`, voidFlags);
  }

  replaceOperand(index: number, value: Value, conclusion: Reason, voidFlags = 0): void {
    this.rewrite(conclusion, editOperand(this.inst, index, value, voidFlags));
  }

  /** Proposes new instructions, or an edit. */
  rewrite(conclusion: Reason, make: Simplification['make']): void {
    if (this.isOpen) this.propose(conclusion, make);
  }

  /** Proposes a formula, in the notation of rules. */
  as(formula: string, parts: Readonly<Record<string, Value | bigint>>): void {
    const { type } = this.inst;
    const instance = bindingsReason(Object.entries(parts));
    this.rewrite(why`${formula} will do for it${instance}`, (builder) =>
      buildFormula(builder, formula, parts, { type }),
    );
  }

  /** Proposes a value that exists already, and has the same demanded bits. */
  become(value: Value): void {
    if (value !== this.inst) this.propose(why`${value} will do for it`, () => value);
  }

  becomeConstantIf({ zero, one }: KnownBits): void {
    const { type } = this.inst;
    if (isSubset(this.mask, zero | one) && scalarType(type).kind === 'integer') {
      this.become(integerOfType(type, one));
    }
  }

  private get found(): Simplification | undefined {
    return this.search.found;
  }

  private propose(conclusion: Reason, make: Simplification['make']): void {
    const { inst, mask, search } = this;
    const reason =
      mask === allOnes(this.width)
        ? why`By the known and demanded bits of ${inst}, ${conclusion}`
        : why`Only the bits ${`0x${mask.toString(16)}`} of ${inst} are demanded, so ${conclusion}`;
    search.found ??= { inst, reason, make, path: [] };
  }
}

function editOperand(
  inst: Instruction,
  index: number,
  value: Value,
  voidFlags: number,
): () => Value {
  return () => {
    clearFlags(inst, voidFlags);
    setOperand(inst, index, value);
    return inst;
  };
}
