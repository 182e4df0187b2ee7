/** What a combine is given: the means to rewrite an instruction, each ending with the clean-up. */
import { BranchIndex } from '../../core/analysis/values/branch-index';
import { queryAt, type Query } from '../../core/analysis/values/query';
import { Builder } from '../../core/ir/builder';
import { poison } from '../../core/ir/constants';
import { replaceAllUses, takeName } from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import type { Instruction } from '../../core/ir/instruction';
import type { Value } from '../../core/ir/values';
import { eraseKeepingDebugInfo, isTriviallyDead } from '../../core/transform/dead-code';
import type { PassContext } from '../pass';
import type { Reason } from '../reason';
import { DeadEdges } from './dead-edges';
import { Worklist } from './worklist';

function erasedIfDead(inst: Instruction): boolean {
  if (!isTriviallyDead(inst)) return false;
  eraseKeepingDebugInfo(inst);
  return true;
}

/** `replace`, `change` and `erase` give `true`, so that a combine can end with one. */
export class Combiner {
  readonly worklist = new Worklist();
  readonly deadEdges = new DeadEdges();
  /** Those that have been visited. */
  readonly branches = new BranchIndex();
  /** About the instruction that is being visited. */
  query: Query;

  constructor(
    readonly fn: IRFunction,
    readonly pass: PassContext<unknown>,
  ) {
    this.query = queryAt(fn.entry.terminator);
  }

  /** For facts that hold at `inst`, including those of the branches above it. */
  queryAt(inst: Instruction): Query {
    return queryAt(inst, this.branches);
  }

  /**
   * Puts what `make` gives in the place of `inst`, which goes unless it has an effect. `make` adds
   * instructions above `inst`. If it gives `inst` itself, it has edited that in place.
   */
  replace(inst: Instruction, reason: Reason, make: (builder: Builder) => Value): true {
    return this.rewrite(reason, () => {
      const value = make(builderAt(inst));
      this.worklist.pushUsers(inst);
      if (value === inst) return this.worklist.push(inst);
      // Only what was made for this rewrite can be without uses.
      const isNew = value.kind === 'instruction' && !value.hasUses;
      if (isNew && value.name === '') takeName(value, inst);
      replaceAllUses(inst, value);
      if (isNew) this.worklist.push(value);
      return void erasedIfDead(inst);
    });
  }

  /** Edits `inst` in place, or what is around it. It and its users are visited again. */
  change(inst: Instruction, reason: Reason, edit: (builder: Builder) => unknown): true {
    return this.rewrite(reason, () => {
      edit(builderAt(inst));
      if (!inst.parent) return;
      this.worklist.pushUsers(inst);
      this.worklist.push(inst);
    });
  }

  /** Erases `inst` whatever its effects. `make` adds what takes its place, and gives any result. */
  erase(inst: Instruction, reason: Reason, make?: (builder: Builder) => Value | void): true {
    return this.rewrite(reason, () => {
      const value = make?.(builderAt(inst));
      if (inst.hasUses) {
        this.worklist.pushUsers(inst);
        if (value?.kind === 'instruction' && !value.hasUses && value.name === '')
          takeName(value, inst);
        replaceAllUses(inst, value ?? poison(inst.type));
      }
      eraseKeepingDebugInfo(inst);
    });
  }

  /** Any other edit. What it leaves unused is erased with it. */
  rewrite(reason: Reason, edit: () => unknown): true {
    this.pass.rewrite(reason, () => {
      edit();
      this.worklist.settle(erasedIfDead);
    });
    return true;
  }
}

/** Nothing but a phi can stand above a phi. */
function builderAt(inst: Instruction): Builder {
  const builder = new Builder(inst);
  if (inst.opcode === 'phi') builder.position = inst.block.firstInsertionPoint ?? inst;
  return builder;
}
