/** What a combine is given: the means to rewrite an instruction, each ending with the clean-up. */
import { AliasAnalysis } from '../../core/analysis/alias';
import { foldConstant } from '../../core/analysis/fold';
import { AssumptionIndex } from '../../core/analysis/values/assumption-index';
import { BranchIndex } from '../../core/analysis/values/branch-index';
import { queryAt, type Query } from '../../core/analysis/values/query';
import type { BasicBlock } from '../../core/ir/block';
import { Builder } from '../../core/ir/builder';
import { isComposite, poison, type Constant } from '../../core/ir/constants';
import { replaceAllUses, setMetadata, setUse, takeName } from '../../core/ir/edit';
import type { IRFunction } from '../../core/ir/function';
import { is, NONE, type Instruction } from '../../core/ir/instruction';
import type { MDNode } from '../../core/ir/metadata';
import type { Value } from '../../core/ir/values';
import type { DataLayout } from '../../core/target/data-layout';
import { eraseKeepingDebugInfo, isTriviallyDead } from '../../core/transform/dead-code';
import type { PassContext } from '../pass';
import { why, type Reason } from '../reason';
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
  readonly assumptions = new AssumptionIndex();
  /** Those that have been visited. */
  readonly branches = new BranchIndex(this.assumptions);
  /** The order of the entries in the first phi that was visited in each block. */
  readonly entryOrders = new Map<BasicBlock, readonly BasicBlock[]>();
  /** About the instruction that is being visited. */
  query: Query;
  /** Its `!annotation`, which passes on to all that is made for it. */
  private annotation: MDNode | undefined;
  private readonly foldedConstants = new Map<Constant, Constant>();
  private knownAliases: AliasAnalysis | undefined;

  constructor(
    readonly fn: IRFunction,
    readonly pass: PassContext<unknown>,
  ) {
    this.query = queryAt(fn.entry.terminator);
  }

  get layout(): DataLayout {
    return this.fn.module.layout;
  }

  get aliases(): AliasAnalysis {
    return (this.knownAliases ??= new AliasAnalysis(this.fn));
  }

  /** The builder knows no layout, so its constant expressions are put in their simplest form here. */
  foldOperands(inst: Instruction): void {
    for (const use of inst.operandUses) {
      const { value } = use;
      if (!isComposite(value)) continue;
      const folded = this.foldedConstants.get(value) ?? foldConstant(value, this.layout);
      this.foldedConstants.set(value, folded);
      if (folded === value) continue;
      this.pass.rewrite(why`Wrote ${value} as ${folded} in ${inst}`, () => setUse(use, folded));
    }
  }

  /** Called before the combines are tried on an instruction. */
  visit(inst: Instruction): void {
    this.foldOperands(inst);
    this.query = this.queryAt(inst);
    this.annotation = inst.metadata('annotation');
    if (inst.opcode === 'br') this.branches.add(inst);
    else if (is(inst, 'call') && inst.intrinsic === 'llvm.assume') this.assumptions.add(inst);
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
      if (value === inst) return this.revisit(inst);
      this.replaceUses(inst, value);
      return void erasedIfDead(inst);
    });
  }

  /** Within a rewrite: gives the users of `inst` another value. They are visited again. */
  replaceUses(inst: Instruction, value: Value): void {
    // Only what was made for this rewrite can be without uses.
    const isNew = value.kind === 'instruction' && !value.hasUses;
    if (!isNew) this.worklist.pushUsers(inst);
    if (isNew && value.name === '') takeName(value, inst);
    replaceAllUses(inst, value);
    if (isNew) this.revisit(value);
  }

  private revisit(inst: Instruction): void {
    this.worklist.pushUsers(inst);
    this.worklist.push(inst);
  }

  /** Edits `inst` in place, or what is around it. It and its users are visited again. */
  change(inst: Instruction, reason: Reason, edit: (builder: Builder) => unknown): true {
    return this.rewrite(reason, () => {
      edit(builderAt(inst));
      if (inst.parent) this.revisit(inst);
    });
  }

  /** Erases `inst` whatever its effects. `make` adds what takes its place, and gives any result. */
  erase(inst: Instruction, reason: Reason, make?: (builder: Builder) => Value | void): true {
    return this.rewrite(reason, () => {
      const value = make?.(builderAt(inst));
      if (inst.hasUses) this.replaceUses(inst, value ?? poison(inst.type));
      eraseKeepingDebugInfo(inst);
    });
  }

  /** Any other edit. What it leaves unused is erased with it. */
  rewrite(reason: Reason, edit: () => unknown): true {
    this.pass.rewrite(reason, () => {
      edit();
      for (const inst of this.annotation ? this.worklist.made : NONE) {
        setMetadata(inst, 'annotation', this.annotation);
      }
      this.worklist.settle(erasedIfDead);
    });
    return true;
  }
}

/** Nothing but a phi can stand above a phi. */
function builderAt(inst: Instruction): Builder {
  const builder = new Builder(inst);
  if (inst.opcode === 'phi') builder.position = { above: inst.block.firstInsertionPoint ?? inst };
  return builder;
}
