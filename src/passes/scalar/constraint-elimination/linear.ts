/**
 * Writes a value as a sum of variables with factors. That is exact only where nothing wraps, so it
 * goes by `nuw` for the unsigned reading and by `nsw` for the signed one.
 *
 *   %t = shl nuw i32 %i, 2
 *   %u = add nuw i32 %t, 8        unsigned, %u is 4 * %i + 8
 */
import { asAddress, type Address } from '../../../core/analysis/pointers';
import type { Comparison } from '../../../core/analysis/values/comparison';
import { isKnownNonNegative } from '../../../core/analysis/values/known-bits';
import { queryByDefinition } from '../../../core/analysis/values/query';
import { addressSteps, bytesAdded, fieldOffsetOf, strideOf } from '../../../core/ir/address';
import { integerOfType, nullValue } from '../../../core/ir/constants';
import { ADDRESS_FLAGS, Flag } from '../../../core/ir/flags';
import {
  isBinary,
  isCast,
  type BinaryInstruction,
  type CastInstruction,
} from '../../../core/ir/instruction';
import { indexType, isScalable } from '../../../core/ir/type-layout';
import { scalarType, scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { signedMax, toSigned, wrap } from '../../../core/numeric/integer';
import type { Signedness } from '../../../core/numeric/range';
import type { DataLayout } from '../../../core/target/data-layout';
import { combine, fits, NUMBER_WIDTH, type Terms } from './system';

export interface Sum {
  readonly terms: Terms;
  readonly constant: bigint;
}

/** Beyond this many operations, the rest of an expression counts as variables. */
const MAX_STEPS = 128;

const number = (constant: bigint): Sum => ({ terms: new Map(), constant });
const variable = (value: Value): Sum => ({ terms: new Map([[value, 1n]]), constant: 0n });

/** `a + b * factor` */
export function plus(a: Sum, b: Sum, factor = 1n): Sum {
  return {
    terms: combine(a.terms, 1n, b.terms, factor),
    constant: a.constant + b.constant * factor,
  };
}

export function isNotNegative(value: Value): Comparison {
  return { predicate: 'sge', left: value, right: nullValue(value.type) };
}

export class Linearizer {
  /** The sums are right only where all of these hold. */
  readonly preconditions: Comparison[] = [];
  /** Variables that a `zext nneg` promises to be at least 0. */
  readonly nonNegative = new Set<Value>();
  private steps = 0;

  constructor(
    private readonly layout: DataLayout,
    private readonly reading: Signedness,
  ) {}

  of(value: Value): Sum {
    const sum = ++this.steps > MAX_STEPS ? undefined : this.expanded(value);
    return sum && fits({ terms: sum.terms, bound: sum.constant }) ? sum : variable(value);
  }

  private expanded(value: Value): Sum | undefined {
    const type = scalarType(value.type);
    if (type.kind === 'pointer' && this.reading === 'unsigned') {
      const address = asAddress(value);
      return address ? this.ofAddress(address) : value.kind === 'zero' ? number(0n) : undefined;
    }
    if (type.kind !== 'integer' || type.width > NUMBER_WIDTH) return undefined;
    if (value.kind === 'int') {
      const constant = this.reading === 'signed' ? value.signed : value.value;
      const limit = signedMax(NUMBER_WIDTH);
      return constant < limit && constant >= -limit ? number(constant) : undefined;
    }
    if (isCast(value)) return this.ofCast(value);
    return isBinary(value) ? this.ofBinary(value) : undefined;
  }

  private ofCast(cast: CastInstruction): Sum | undefined {
    const { opcode, value } = cast;
    if (opcode === 'trunc' && scalarWidth(value.type) > NUMBER_WIDTH) return undefined;
    const keepsSigned = opcode === 'sext' || cast.has(Flag.nsw);
    if (this.reading === 'unsigned') {
      if (opcode === 'zext' || cast.has(Flag.nuw)) return this.of(value);
      if (keepsSigned) this.preconditions.push(isNotNegative(value));
      return keepsSigned ? this.of(value) : undefined;
    }
    if (keepsSigned) return this.of(value);
    if (opcode !== 'zext' || !cast.has(Flag.nneg)) return undefined;
    const sum = this.of(value);
    if (sum.terms.has(value)) this.nonNegative.add(value);
    return sum;
  }

  private ofBinary(inst: BinaryInstruction): Sum | undefined {
    const { opcode, left, right } = inst;
    const constant = right.kind === 'int' ? right.signed : undefined;
    const isSigned = this.reading === 'signed';
    if (!inst.has(isSigned ? Flag.nsw : Flag.nuw))
      return isSigned ? undefined : this.ofUnflagged(inst);
    if (opcode === 'add' || opcode === 'sub') {
      return plus(this.of(left), this.of(right), opcode === 'add' ? 1n : -1n);
    }
    if (constant === undefined || (constant < 0n && !(isSigned && opcode === 'mul')))
      return undefined;
    if (opcode === 'shl' && constant >= (isSigned ? scalarWidth(inst.type) - 1 : NUMBER_WIDTH))
      return undefined;
    return plus(number(0n), this.of(left), opcode === 'mul' ? constant : 1n << constant);
  }

  /** For the unsigned reading of a sum that has no `nuw`. */
  private ofUnflagged(inst: BinaryInstruction): Sum | undefined {
    const { opcode, left, right, type } = inst;
    if (opcode === 'or' && inst.has(Flag.disjoint) && right.kind === 'int') {
      return plus(this.of(left), this.of(right));
    }
    if (opcode !== 'add') return undefined;
    if (right.kind === 'int' && right.signed < 0n) {
      this.preconditions.push({
        predicate: 'uge',
        left,
        right: integerOfType(type, -right.signed),
      });
      return plus(this.of(left), number(right.signed));
    }
    if (!inst.has(Flag.nsw)) return undefined;
    for (const operand of inst.operands) this.requireNonNegative(operand);
    return plus(this.of(left), this.of(right));
  }

  private ofAddress(address: Address): Sum | undefined {
    const parts = partsOfAddress(this.layout, address);
    if (!parts || parts.flags === 0) return undefined;
    const { base, constant, indices, flags, width } = parts;
    // With `nuw` alone the offset is unsigned, so it only looks negative.
    if (!(flags & Flag.nusw) && constant < 0n) return undefined;
    let sum = plus(variable(base), number(constant));
    for (const [index, stride] of indices) {
      sum = plus(sum, this.of(index), stride);
      if (!(flags & Flag.nuw) || scalarWidth(index.type) !== width) this.requireNonNegative(index);
    }
    return sum;
  }

  private requireNonNegative(value: Value): void {
    if (isKnownNonNegative(value, queryByDefinition(this.layout))) return;
    this.preconditions.push(isNotNegative(value));
  }
}

/** `base + constant`, plus each index times its stride in bytes. */
export interface AddressParts {
  readonly base: Value;
  readonly constant: bigint;
  readonly indices: Terms;
  readonly flags: number;
  /** That of an offset. */
  readonly width: number;
}

/** Looks through a second `getelementptr` too, if the two have only one index that varies. */
export function partsOfAddress(layout: DataLayout, address: Address): AddressParts | undefined {
  const outer = partsOfStep(layout, address);
  const below = outer && asAddress(outer.base);
  const inner = below && partsOfStep(layout, below);
  if (!outer || !inner || outer.indices.size + inner.indices.size > 1) return outer;
  return {
    ...inner,
    constant: inner.constant + outer.constant,
    indices: combine(inner.indices, 1n, outer.indices, 1n),
    flags: inner.flags & outer.flags,
  };
}

function partsOfStep(layout: DataLayout, address: Address): AddressParts | undefined {
  const { pointer: base, elementType, flags } = address;
  const width = scalarWidth(indexType(layout, base.type));
  const steps = addressSteps(elementType, address.indices);
  if (!steps || width > NUMBER_WIDTH || isScalable(elementType)) return undefined;
  let constant = 0n;
  let indices: Terms = new Map();
  for (const step of steps) {
    const { index } = step;
    if (index.kind === 'int') constant += bytesAdded(layout, step, index.value);
    else if (fieldOffsetOf(layout, step) !== undefined) return undefined;
    else indices = combine(indices, 1n, variable(index).terms, strideOf(layout, step));
  }
  return {
    base,
    constant: toSigned(wrap(constant, width), width),
    indices,
    flags: flags & ADDRESS_FLAGS,
    width,
  };
}
