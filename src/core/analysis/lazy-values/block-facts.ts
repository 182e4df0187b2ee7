/** What the instructions of a block imply by running: assumptions, guards, and uses of pointers. */
import { comesBefore, type BasicBlock } from '../../ir/block';
import { bundlesOf } from '../../ir/bundles';
import { integerValue } from '../../ir/constants';
import { argumentAttribute } from '../../ir/effects';
import type { IRFunction } from '../../ir/function';
import { intrinsicOf, is, isCallLike, type CallLike, type Instruction } from '../../ir/instruction';
import { isMemoryCopy, isMemoryIntrinsic, isVolatile } from '../../ir/memory-operations';
import { addressSpaceOf } from '../../ir/types';
import { isConstant, isInstruction, type Value } from '../../ir/values';
import { addTo } from '../../support/lists';
import { underlyingObject } from '../alias/objects';
import { both, nonNull, OVERDEFINED, type LatticeValue } from '../lattice/value';
import { inBoundsBase, isNullPointerValid } from '../pointers';
import { isInForce } from '../values/assumptions';
import { givenCondition } from './conditions';
import { atFirstSight } from './search';

const MAX_SUBJECTS = 24;

/** Past either, its condition is true. */
export function isClaim(value: Value): value is CallLike {
  const name = intrinsicOf(value);
  return name === 'llvm.assume' || name === 'llvm.experimental.guard';
}

/** What an assumption or a guard says about the value, if it is in force. */
export function givenClaim(value: Value, claim: CallLike): LatticeValue {
  const condition = claim.operand(0);
  // As in LLVM, it is left to `instcombine` to take an assumption of `a && b` apart.
  const isSimple = is(condition, 'icmp') || is(condition, 'trunc');
  if (isSimple || claim.intrinsic !== 'llvm.assume') {
    return atFirstSight(givenCondition(value, condition, true));
  }
  if (value.type.kind !== 'pointer') return OVERDEFINED;
  const excludesNull = bundlesOf(claim).some(({ tag, values: [subject, size] }) => {
    if (subject !== value) return false;
    if (tag !== 'dereferenceable' || isNullPointerValid(value.type, claim.fn))
      return tag === 'nonnull';
    return (integerValue(size) ?? 0n) > 0n;
  });
  return excludesNull ? nonNull(value.type) : OVERDEFINED;
}

export class BlockFacts {
  /** For each value, the claims that spoke of it at the start. As in LLVM, copies of them are not added. */
  private readonly claims = new Map<Value, CallLike[]>();
  private readonly usedPointers = new Map<BasicBlock, Set<Value>>();

  constructor(fn: IRFunction) {
    for (const claim of fn.instructions.filter(isClaim)) {
      for (const subject of subjectsOf(claim)) addTo(this.claims, subject, claim);
    }
  }

  /** Adds to `known` what the block of `at` says. Those above it have had their say on the way. */
  refine(known: LatticeValue, value: Value, at: Instruction): LatticeValue {
    let state = known;
    for (const claim of this.claims.get(value) ?? []) {
      if (claim.parent !== at.block) continue;
      const claimed = givenClaim(value, claim);
      if (claimed.kind === 'overdefined') continue;
      const applies = claim.intrinsic === 'llvm.assume' ? isInForce : comesBefore;
      if (applies(claim, at)) state = both(state, claimed);
    }
    const { type } = value;
    if (state.kind !== 'overdefined' || type.kind !== 'pointer' || !at.isTerminator) return state;
    if (isNullPointerValid(type, at.fn)) return state;
    return this.pointersUsedIn(at.block).has(inBoundsBase(value)) ? nonNull(type) : state;
  }

  forget(block: BasicBlock): void {
    this.usedPointers.delete(block);
  }

  noteReplacement(value: Value, replacement: Value): void {
    if (isConstant(replacement)) return;
    for (const claim of this.claims.get(value) ?? []) addTo(this.claims, replacement, claim);
    this.claims.delete(value);
  }

  private pointersUsedIn(block: BasicBlock): Set<Value> {
    const pointers =
      this.usedPointers.get(block) ?? new Set(block.instructions.flatMap(nonNullOperands));
    this.usedPointers.set(block, pointers);
    return pointers;
  }
}

/** The nearest values from which its operands are computed. */
function subjectsOf(claim: CallLike): Value[] {
  const found = new Set(claim.operands);
  for (const value of found) {
    if (found.size > MAX_SUBJECTS) break;
    if (isInstruction(value) && value.opcode !== 'phi')
      value.operands.forEach((operand) => found.add(operand));
  }
  return [...found].filter((value) => !isConstant(value));
}

/** The objects that make `inst` undefined behaviour by being null. */
function nonNullOperands(inst: Instruction): Value[] {
  const accessed = (pointers: Value[]): Value[] =>
    pointers.filter(({ type }) => addressSpaceOf(type) === 0).map(underlyingObject);
  if (inst.opcode === 'load' || inst.opcode === 'store') return accessed([inst.pointer]);
  if (!isCallLike(inst)) return [];
  if (isMemoryIntrinsic(inst)) {
    if (isVolatile(inst) || (integerValue(inst.operand(2)) ?? 0n) === 0n) return [];
    return accessed(inst.args.slice(0, isMemoryCopy(inst) ? 2 : 1));
  }
  const isRequired = (argument: Value, index: number): boolean => {
    if (argument.type.kind !== 'pointer') return false;
    const has = (name: string): boolean => argumentAttribute(inst, index, name) !== undefined;
    return (has('nonnull') && has('noundef')) || has('dereferenceable');
  };
  return inst.args.filter(isRequired).map(inBoundsBase);
}
