/**
 * Predicate info. Where a branch or an assumption has tested a value, it gets a second name, as if
 * by a copy: a π-node (Bodík, Gupta and Sarkar, 2000). An analysis can then keep a fact for the
 * π-node that does not hold of the value elsewhere. No instruction is made for it.
 *
 *   br (%x <u 10), %small, %large       in %small, each use of %x means "%x, given %x <u 10"
 */
import type { BasicBlock } from '../ir/block';
import { FALSE, nullValue, TRUE } from '../ir/constants';
import { Flag } from '../ir/flags';
import type { IRFunction } from '../ir/function';
import { intrinsicOf, is, type Instruction } from '../ir/instruction';
import { positionsOfKey } from '../ir/key-positions';
import { logicalOperands } from '../pattern/match';
import type { Use } from '../ir/use';
import type { Value } from '../ir/values';
import type { IntegerPredicate } from '../numeric/integer';
import { addTo } from '../support/lists';
import { dominatorTree } from './dominators';
import { about, comparisonOf } from './values/comparison';

/** `value`, given that `source predicate bound` holds. */
export interface PiNode {
  readonly kind: 'pi';
  readonly value: Value;
  readonly source: SSAName;
  readonly predicate: IntegerPredicate;
  readonly bound: SSAName;
  /** The branch, switch or assumption that makes the test. */
  readonly test: Instruction;
}

/** What a use refers to, once π-nodes are counted. */
export type SSAName = Value | PiNode;

type Claim = Pick<PiNode, 'value' | 'predicate' | 'bound'>;

const MAX_CONDITIONS = 8;

export class PredicateInfo {
  /** What each use means, where that is more than its value. */
  readonly byUse = new Map<Use, PiNode>();
  readonly byTest = new Map<Instruction, PiNode[]>();
  /** For each value, the π-nodes on the way down the dominator tree to the current block. */
  private readonly scopes = new Map<Value, { block: BasicBlock; pi: PiNode }[]>();
  private readonly onEntry = new Map<BasicBlock, PiNode[]>();

  constructor(private readonly fn: IRFunction) {
    for (const block of dominatorTree(fn).preorder()) {
      this.enter(block, this.onEntry.get(block) ?? []);
      for (const inst of block.instructions) {
        if (inst.opcode === 'phi') continue;
        if (this.scopes.size > 0) {
          for (const use of inst.operandUses) this.rename(use, this.current(use.value, block));
        }
        if (intrinsicOf(inst) !== 'llvm.assume') continue;
        this.enter(block, this.addPiNodes(inst, this.claimsOf(inst.operand(0), true)));
      }
      this.leave(block);
    }
  }

  nameAt(use: Use): SSAName {
    return this.byUse.get(use) ?? use.value;
  }

  private rename(use: Use, name: SSAName): void {
    if (name.kind === 'pi') this.byUse.set(use, name);
  }

  private current(value: Value, block: BasicBlock): SSAName {
    const scopes = this.scopes.get(value);
    if (!scopes) return value;
    const tree = dominatorTree(this.fn);
    while (scopes.length > 0 && !tree.dominates(scopes[scopes.length - 1].block, block)) {
      scopes.pop();
    }
    return scopes.at(-1)?.pi ?? value;
  }

  private enter(block: BasicBlock, piNodes: readonly PiNode[]): void {
    for (const pi of piNodes) {
      addTo(this.scopes, pi.value, { block, pi });
    }
  }

  /** An edge tells its phis what was tested; and the whole block, if it is the only way in. */
  private leave(block: BasicBlock): void {
    const { terminator } = block;
    if (terminator.opcode === 'ret' || terminator.opcode === 'unreachable') return;
    const claims = this.claimsByEdge(terminator);
    for (const target of new Set(terminator.successors)) {
      const piNodes = this.addPiNodes(terminator, claims.get(target) ?? []);
      if (target.singlePredecessor) this.onEntry.set(target, piNodes);
      for (const phi of target.phis) {
        for (const index of positionsOfKey(phi.keys, block)) {
          const use = phi.operandUses[index];
          const onEdge = piNodes.findLast(({ value }) => value === use.value);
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
        const bound = this.nameAt(condition.operandUses[1 - index]);
        if (predicate) claims.push({ value, predicate, bound });
      }
    }
    return claims;
  }

  private addPiNodes(test: Instruction, claims: readonly Claim[]): PiNode[] {
    const made: PiNode[] = [];
    const all = this.byTest.get(test) ?? [];
    for (const claim of claims) {
      const { value, predicate, bound } = claim;
      if ((value.kind !== 'instruction' && value.kind !== 'argument') || value.hasOneUse) continue;
      const source =
        made.findLast((earlier) => earlier.value === value) ?? this.current(value, test.block);
      const pi: PiNode = { kind: 'pi', value, predicate, bound, source, test };
      made.push(pi);
      all.push(pi);
    }
    if (all.length > 0) this.byTest.set(test, all);
    return made;
  }
}
