/**
 * The search upward from a killer for the writes that it makes dead. It goes from def to def, and at
 * a MemoryPhi into each predecessor, but never round a loop.
 */
import { blockOf, type MemoryVersion } from '../../../core/analysis/memory-ssa';
import { isHiddenOnUnwind } from '../../../core/analysis/object-visibility';
import type { BasicBlock } from '../../../core/ir/block';
import { mayReadMemory, mayThrow, touchesOnlyInaccessibleMemory } from '../../../core/ir/effects';
import { intrinsicOf, type Instruction } from '../../../core/ir/instruction';
import { coverageOf, isEndedBy, type Coverage } from './coverage';
import { isDeadBefore, MAX_SCANNED, type Budget } from './liveness';
import type { State } from './state';
import {
  isMarker,
  isSynchronizing,
  mayRead,
  removableWrite,
  type Killer,
  type Write,
} from './writes';

export interface Candidate {
  readonly write: Write;
  readonly coverage: Coverage;
}

// LLVM's limits for one killer. A step in another block costs more than one in its own.
const MAX_STEPS = 90;
const DISTANT_STEP_COST = 5;
const MAX_PARTLY_COVERED = 4;

export class CandidateSearch implements Iterable<Candidate> {
  private stepsLeft = MAX_STEPS;
  private partsLeft = MAX_PARTLY_COVERED;
  private readonly scan: Budget = { left: MAX_SCANNED };
  /** Whether an exception shows the killer's object to the caller. */
  private readonly isExposed: boolean;
  /** Whether every def since the killer is known to write elsewhere. */
  private isUndisturbed: boolean;

  constructor(
    private readonly killer: Killer,
    private readonly state: State,
  ) {
    this.isExposed = !isHiddenOnUnwind(killer.object);
    this.isUndisturbed = killer.role === 'writes' && !mayReadMemory(killer.inst);
  }

  /** Each is one that nothing reads before the killer. The caller may delete it. */
  *[Symbol.iterator](): Generator<Candidate> {
    const { killer, state } = this;
    const starts = new Set([state.memory.definingAccess(killer.inst)]);
    for (const start of starts) {
      if (this.scan.left <= 0) return;
      if (start.kind === 'instruction' && !start.parent) continue;
      const found = this.climb(start);
      this.isUndisturbed = false;
      if (found && 'kind' in found)
        for (const version of this.earlierInputs(found)) starts.add(version);
      else if (found && isDeadBefore(found.write, killer, this.scan, state)) {
        starts.add(state.memory.definingAccess(found.write.inst));
        yield found;
      }
    }
  }

  private earlierInputs(phi: BasicBlock): MemoryVersion[] {
    const { memory } = this.state;
    const inputs = phi.predecessors.toReversed().map((source) => memory.versionAtEnd(source));
    return inputs.filter((input) => this.state.isEarlier(blockOf(input) ?? phi.fn.entry, phi));
  }

  /** Ends at a candidate, at a MemoryPhi, or with nothing where the search cannot go on. */
  private climb(start: MemoryVersion): Candidate | BasicBlock | undefined {
    for (let at = start; at.kind !== 'liveOnEntry'; at = this.state.memory.definingAccess(at)) {
      const cost = blockOf(at) === this.killer.inst.block ? 1 : DISTANT_STEP_COST;
      if (this.stepsLeft <= cost) return undefined;
      this.stepsLeft -= cost;
      if (at.kind === 'block') return at;
      const isIgnored = this.isIgnored(at);
      if (!isIgnored && this.isBarrier(at, start)) return undefined;
      const write = isIgnored ? undefined : removableWrite(at);
      const coverage = write && this.coverageOf(write);
      if (coverage?.kind !== 'none') this.notePrevious(at, coverage);
      if (!write || !coverage) continue;
      if (coverage.kind === 'whole' || (coverage.kind === 'part' && this.partsLeft-- > 0))
        return { write, coverage };
      if (coverage.kind === 'part') this.stepsLeft--;
    }
    return undefined;
  }

  private notePrevious(def: Instruction, coverage: Coverage | undefined): void {
    const { inst } = this.killer;
    if (this.isUndisturbed && coverage && coverage.kind !== 'unknown') {
      this.state.previousWrite.set(inst, {
        write: def,
        above: this.state.memory.definingAccess(inst),
      });
    }
    this.isUndisturbed = false;
  }

  /** A def that is no candidate, and whose effects are left for the search downward to judge. */
  private isIgnored(def: Instruction): boolean {
    return (
      touchesOnlyInaccessibleMemory(def) ||
      def.opcode === 'fence' ||
      isMarker(def) ||
      (!this.isExposed && mayThrow(def))
    );
  }

  /** Whether the writes above this def may be seen before the killer runs. */
  private isBarrier(def: Instruction, start: MemoryVersion): boolean {
    const { inst, location } = this.killer;
    const { memory, aliases, throwingBlocks } = this.state;
    const mayThrowBetween =
      def.block === inst.block ? throwingBlocks.has(def.block) : throwingBlocks.size > 0;
    if (this.isExposed && (mayThrowBetween || mayThrow(def))) return true;
    if (isSynchronizing(def) || (!intrinsicOf(def) && mayRead(def, location, aliases))) return true;
    return memory
      .usersOf(def)
      .some(
        (user) =>
          user.kind === 'instruction' &&
          !memory.dominates(start, user) &&
          mayRead(user, location, aliases),
      );
  }

  private coverageOf(write: Write): Coverage {
    const { killer, state } = this;
    if (killer.role === 'writes' || killer.role === 'initializes')
      return coverageOf(killer, write, state);
    const isEnded = state.isComparable(write, killer.inst) && isEndedBy(killer, write, state);
    return { kind: isEnded ? 'whole' : 'unknown' };
  }
}
