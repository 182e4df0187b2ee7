/** What a rule may ask: about the values around it, and about other operations it could try. */
import { integerValue } from '../../ir/constants';
import type { IRFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import type { BinaryOpcode } from '../../ir/opcodes';
import type { Operation } from '../../ir/operation';
import type { Predicate } from '../../ir/predicates';
import { I1, scalarType, withScalarType } from '../../ir/types';
import type { Value } from '../../ir/values';
import type { IntegerPredicate } from '../../numeric/integer';
import type { DataLayout } from '../../target/data-layout';
import type { Query } from '../values/query';

type Simplifier = (operation: Operation, cx: Context) => { readonly value: Value } | undefined;

/** How many rules may be waiting on one another's results. */
const MAX_NESTING_DEPTH = 3;

export function binaryOperation(
  opcode: BinaryOpcode,
  left: Value,
  right: Value,
  flags = 0,
): Operation {
  return { opcode, type: left.type, operands: [left, right], flags, details: {} };
}

export function compareOperation(predicate: Predicate, left: Value, right: Value): Operation {
  const opcode = scalarType(left.type).kind === 'float' ? 'fcmp' : 'icmp';
  const type = withScalarType(left.type, I1);
  return { opcode, type, operands: [left, right], flags: 0, details: { predicate } };
}

export class Context implements Query {
  readonly depth = 0;

  /** `mayChooseUndef` is off where a value is looked at twice, and might be chosen two ways. */
  constructor(
    private readonly simplifier: Simplifier,
    readonly layout: DataLayout,
    readonly at: Instruction | undefined,
    readonly branches: Query['branches'],
    readonly mayChooseUndef = true,
    private readonly nesting = 0,
  ) {}

  get fn(): IRFunction | undefined {
    return this.at?.parent?.fn;
  }

  get canNest(): boolean {
    return this.nesting < MAX_NESTING_DEPTH;
  }

  movedTo(at: Instruction | undefined): Context {
    return new Context(
      this.simplifier,
      this.layout,
      at,
      this.branches,
      this.mayChooseUndef,
      this.nesting,
    );
  }

  withoutChoosingUndef(): Context {
    return new Context(this.simplifier, this.layout, this.at, this.branches, false, this.nesting);
  }

  /** What another operation would simplify to. */
  simplify(operation: Operation): Value | undefined {
    if (!this.canNest) return undefined;
    const { simplifier, layout, at, branches, mayChooseUndef, nesting } = this;
    const inner = new Context(simplifier, layout, at, branches, mayChooseUndef, nesting + 1);
    return simplifier(operation, inner)?.value;
  }

  binary(opcode: BinaryOpcode, left: Value, right: Value): Value | undefined {
    return this.simplify(binaryOperation(opcode, left, right));
  }

  compare(predicate: Predicate, left: Value, right: Value): Value | undefined {
    return this.simplify(compareOperation(predicate, left, right));
  }

  proves(predicate: IntegerPredicate, left: Value, right: Value): boolean {
    const result = this.compare(predicate, left, right);
    return result !== undefined && integerValue(result) === 1n;
  }
}
