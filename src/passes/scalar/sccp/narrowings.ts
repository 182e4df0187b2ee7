/**
 * Where a branch or an assumption has tested a value, it gets a second name, as if by a copy.
 * The copy has a belief of its own, narrowed by the test. No instruction is made for it.
 *
 *   br (%x <u 10), %small, %large       in %small, each use of %x means "%x, given %x <u 10"
 */
import { dominatorTree } from '../../../core/analysis/dominators';
import { about, comparisonOf } from '../../../core/analysis/values/comparison';
import type { BasicBlock } from '../../../core/ir/block';
import { FALSE, nullValue, TRUE } from '../../../core/ir/constants';
import { Flag } from '../../../core/ir/flags';
import type { IRFunction } from '../../../core/ir/function';
import { intrinsicOf, is, type Instruction } from '../../../core/ir/instruction';
import { positionsOfKey } from '../../../core/ir/key-positions';
import { logicalOperands } from '../../../core/ir/match';
import type { Use } from '../../../core/ir/use';
import type { Value } from '../../../core/ir/values';
import type { IntegerPredicate } from '../../../core/numeric/integer';
import { addTo } from '../../../core/support/lists';

/** `value`, given that `source predicate bound` holds. */
export interface Narrowing {
  readonly kind: 'narrowing';
  readonly value: Value;
  readonly source: Subject;
  readonly predicate: IntegerPredicate;
  readonly bound: Subject;
  /** The branch, switch or assumption that makes the test. */
  readonly test: Instruction;
}

/** What a belief can be about. */
export type Subject = Value | Narrowing;

type Claim = Pick<Narrowing, 'value' | 'predicate' | 'bound'>;

const MAX_CONDITIONS = 8;

export class Narrowings {
  /** What each use means, where that is more than its value. */
  readonly byUse = new Map<Use, Narrowing>();
  readonly byTest = new Map<Instruction, Narrowing[]>();
  /** For each value, the narrowings on the way down the dominator tree to the current block. */
  private readonly scopes = new Map<Value, { block: BasicBlock; narrowing: Narrowing }[]>();
  private readonly onEntry = new Map<BasicBlock, Narrowing[]>();

  constructor(private readonly fn: IRFunction) {
    for (const block of dominatorTree(fn).preorder()) {
      this.enter(block, this.onEntry.get(block) ?? []);
      for (const inst of block.instructions) {
        if (inst.opcode === 'phi') continue;
        if (this.scopes.size > 0) {
          for (const use of inst.operandUses) this.rename(use, this.current(use.value, block));
        }
        if (intrinsicOf(inst) !== 'llvm.assume') continue;
        this.enter(block, this.narrow(inst, this.claimsOf(inst.operand(0), true)));
      }
      this.leave(block);
    }
  }

  subjectOf(use: Use): Subject {
    return this.byUse.get(use) ?? use.value;
  }

  private rename(use: Use, subject: Subject): void {
    if (subject.kind === 'narrowing') this.byUse.set(use, subject);
  }

  private current(value: Value, block: BasicBlock): Subject {
    const scopes = this.scopes.get(value);
    if (!scopes) return value;
    const tree = dominatorTree(this.fn);
    while (scopes.length > 0 && !tree.dominates(scopes[scopes.length - 1].block, block)) {
      scopes.pop();
    }
    return scopes.at(-1)?.narrowing ?? value;
  }

  private enter(block: BasicBlock, narrowings: readonly Narrowing[]): void {
    for (const narrowing of narrowings) {
      addTo(this.scopes, narrowing.value, { block, narrowing });
    }
  }

  /** An edge tells its phis what was tested; and the whole block, if it is the only way in. */
  private leave(block: BasicBlock): void {
    const { terminator } = block;
    if (terminator.opcode === 'ret' || terminator.opcode === 'unreachable') return;
    const claims = this.claimsByEdge(terminator);
    for (const target of new Set(terminator.successors)) {
      const narrowings = this.narrow(terminator, claims.get(target) ?? []);
      if (target.singlePredecessor) this.onEntry.set(target, narrowings);
      for (const phi of target.phis) {
        for (const index of positionsOfKey(phi.keys, block)) {
          const use = phi.operandUses[index];
          const onEdge = narrowings.findLast(({ value }) => value === use.value);
          this.rename(use, onEdge ?? this.current(use.value, block));
        }
      }
    }
  }

  private claimsByEdge(exit: Instruction): Map<BasicBlock, Claim[]> {
    const claims = new Map<BasicBlock, Claim[]>();
    // Nothing is known on an edge that shares its target with another.
    const add = (target: BasicBlock, made: Claim[]): void =>
      void claims.set(target, claims.has(target) ? [] : made);
    if (exit.opcode === 'br' && exit.condition) {
      for (const [index, target] of exit.successors.entries()) {
        if (target !== exit.block) add(target, this.claimsOf(exit.condition, index === 0));
      }
    } else if (exit.opcode === 'switch') {
      add(exit.defaultBlock, []);
      for (const { value, block } of exit.cases) {
        add(block, [{ value: exit.condition, predicate: 'eq', bound: value }]);
      }
    }
    return claims;
  }

  private claimsOf(whole: Value, holds: boolean): Claim[] {
    const claims: Claim[] = [];
    const waiting = [whole];
    for (let count = 0; count < MAX_CONDITIONS; count++) {
      const condition = waiting.pop();
      if (!condition) break;
      waiting.push(...(logicalOperands(condition, holds ? 'and' : 'or') ?? []).toReversed());
      claims.push({ value: condition, predicate: 'eq', bound: holds ? TRUE : FALSE });
      if (is(condition, 'trunc') && condition.has(Flag.nuw)) {
        const { value } = condition;
        claims.push({ value, predicate: holds ? 'ne' : 'eq', bound: nullValue(value.type) });
      }
      if (!is(condition, 'icmp') || condition.left === condition.right) continue;
      for (const { index, value } of condition.operandUses) {
        const predicate = about(value, comparisonOf(condition, holds))?.predicate;
        const bound = this.subjectOf(condition.operandUses[1 - index]);
        if (predicate) claims.push({ value, predicate, bound });
      }
    }
    return claims;
  }

  private narrow(test: Instruction, claims: readonly Claim[]): Narrowing[] {
    const made: Narrowing[] = [];
    const all = this.byTest.get(test) ?? [];
    for (const claim of claims) {
      const { value, predicate, bound } = claim;
      if ((value.kind !== 'instruction' && value.kind !== 'argument') || value.hasOneUse) continue;
      const source =
        made.findLast((earlier) => earlier.value === value) ?? this.current(value, test.block);
      const narrowing: Narrowing = { kind: 'narrowing', value, predicate, bound, source, test };
      made.push(narrowing);
      all.push(narrowing);
    }
    if (all.length > 0) this.byTest.set(test, all);
    return made;
  }
}
