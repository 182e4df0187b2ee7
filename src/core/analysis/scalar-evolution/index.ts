/**
 * Scalar evolution: a closed form for each integer and pointer, and how often each loop runs.
 *
 *   loop:
 *     %i = phi i32 [ 0, %entry ], [ %next, %loop ]      {0,+,1}<%loop>
 *     %next = add nsw i32 %i, 1                         {1,+,1}<%loop>
 *     %more = icmp slt i32 %next, 10
 *     br i1 %more, label %loop, label %exit             the back edge is taken 9 times
 *
 * What is proved while answering one question sharpens later answers. So each run of a pass makes
 * an analysis of its own, and a replay gives the same results.
 */
import { comesBefore, type BasicBlock } from '../../ir/block';
import { alwaysContinues } from '../../ir/effects';
import type { IRFunction } from '../../ir/function';
import { is, type Instruction, type Phi } from '../../ir/instruction';
import { whileListening } from '../../ir/listeners';
import type { Value } from '../../ir/values';
import { addTo } from '../../support/lists';
import { dominatorTree, type DominatorTree } from '../dominators';
import { innerLoopsFirst, loopsOf, type Loop, type LoopForest } from '../loops';
import { Algebra } from './algebra';
import type { Claim } from './claims';
import { computeCounts, NO_COUNTS, type LoopCounts } from './counts';
import { isEvident } from './evident';
import { computeSeenFrom } from './exit-values';
import { markStale, type Expression, type Recurrence } from './expressions';
import { LoopGuards } from './guards';
import { expressionOfOperation, modelledOperands } from './instructions';
import { expressionOfPhi } from './phis';
import { holdsAtStartOf, holdsOnBackEdge, isKnown } from './proofs';
import { incremented } from './recurrences';
import { assumptionsIn } from '../values/assumptions';

/** A larger expression is of no use to a pass, and the value that has it stays an unknown. */
const MAX_EXPRESSION_SIZE = 400;
const MAX_SCAN_LENGTH = 32;

/** Gives `work` an analysis that drops what it knows of each value that `work` erases or replaces. */
export function withEvolution<T>(
  fn: IRFunction,
  forest: LoopForest,
  work: (se: ScalarEvolution) => T,
): T {
  const se = new ScalarEvolution(fn, forest);
  const edited = (kind: string, subject: Value): void => {
    if (kind === 'erased' || kind === 'replaced') se.retire(subject);
  };
  return whileListening(fn, { edited }, () => work(se));
}

export class ScalarEvolution extends Algebra {
  private readonly expressions = new Map<Value, Expression>();
  private readonly holders = new Map<Expression, Value[]>();
  private readonly counts = new Map<Loop, LoopCounts>();
  private readonly guards = new Map<Loop, LoopGuards>();
  private readonly seen = new Map<Loop | undefined, Map<Expression, Expression>>();
  private readonly inProgress = new Set<object>();
  private readonly tried = new Set<string>();
  private knownAssumptions: readonly Instruction[] | undefined;

  constructor(
    readonly fn: IRFunction,
    readonly forest: LoopForest = loopsOf(fn),
  ) {
    super(fn.module.layout);
  }

  get dominators(): DominatorTree {
    return dominatorTree(this.fn);
  }

  /** The calls of `llvm.assume`. */
  get assumptions(): readonly Instruction[] {
    return (this.knownAssumptions ??= assumptionsIn(this.fn));
  }

  /** Whether the value is an integer or a pointer. */
  has({ type }: Value): boolean {
    return type.kind === 'integer' || type.kind === 'pointer';
  }

  /** Works out the operands first. Reachable code has no cycle that does not pass through a phi. */
  of(root: Value): Expression {
    let result = this.existing(root);
    if (result) return result;
    const stack = [root];
    const entered = new Set<Value>();
    for (let value = stack.at(-1); value && !result; value = stack.at(-1)) {
      if (!entered.has(value)) {
        entered.add(value);
        const operands = this.isModelled(value) ? modelledOperands(value) : [];
        stack.push(
          ...operands.filter((operand) => this.has(operand) && !this.existing(operand)).reverse(),
        );
        continue;
      }
      stack.pop();
      const expression = this.existing(value) ?? this.remember(value, this.build(value));
      if (value === root) result = expression;
    }
    return result ?? this.opaque(root);
  }

  private existing(value: Value): Expression | undefined {
    if (value.kind === 'int') return this.constant(value.value, value.type.width);
    const known = this.expressions.get(value);
    return known?.isStale ? undefined : known;
  }

  private isModelled(value: Value): boolean {
    return value.kind === 'instruction'
      ? this.dominators.isReachable(value.block)
      : value.kind === 'expression';
  }

  private build(value: Value): Expression {
    const analyse = (): Expression | undefined =>
      is(value, 'phi') ? expressionOfPhi(this, value) : expressionOfOperation(this, value);
    const built = this.isModelled(value) && this.mayGoDeeper ? this.nested(analyse) : undefined;
    return built && built.size <= MAX_EXPRESSION_SIZE && !built.isStale
      ? built
      : this.opaque(value);
  }

  remember(value: Value, expression: Expression): Expression {
    this.expressions.set(value, expression);
    addTo(this.holders, expression, value);
    return expression;
  }

  /** The values so far found to compute the expression. */
  holdersOf(expression: Expression): Value[] {
    return (this.holders.get(expression) ?? []).filter(
      (value) => this.expressions.get(value) === expression,
    );
  }

  /** Runs `work` with the phi as an unknown, and then drops all that rests on that. */
  supposing(phi: Phi, work: () => Expression): [unknown: Expression, result: Expression] {
    const unknown = this.remember(phi, this.opaque(phi));
    const result = work();
    markStale(unknown);
    return [unknown, result];
  }

  /** Nothing, if this is part of work on the same subject. */
  unlessCircular<T>(subject: object, work: () => T): T | undefined {
    if (this.inProgress.has(subject) || !this.mayGoDeeper) return undefined;
    this.inProgress.add(subject);
    const result = this.nested(work);
    this.inProgress.delete(subject);
    return result;
  }

  /** For a costly proof, which is not tried again once it has failed. */
  isFirstTry(proof: string): boolean {
    return this.tried.size < this.tried.add(proof).size;
  }

  /** For a value that is erased, or has lost its uses to another. */
  retire(value: Value): void {
    const known = this.expressions.get(value);
    this.expressions.delete(value);
    if (known?.value === value) markStale(known);
  }

  /** For a value that now computes something else, or whose flags are gone. */
  forget(root: Value): void {
    const pending = new Set([root]);
    for (const value of pending) {
      const known = this.expressions.get(value);
      if (!known && value !== root) continue;
      this.expressions.delete(value);
      if (known) this.forgetFacts(known);
      for (const user of value.users) pending.add(user);
    }
  }

  /** For a loop whose exits have changed. The loops around it may depend on its count. */
  forgetLoop(loop: Loop): void {
    let outermost = loop;
    while (outermost.parent) outermost = outermost.parent;
    for (const each of innerLoopsFirst([outermost])) this.counts.delete(each);
    this.guards.clear();
    this.seen.clear();
  }

  /** Before a loop is copied: its values change their meaning, and its exits get new ones. */
  forgetValuesOf({ blocks, exits }: Loop): void {
    for (const block of blocks) for (const inst of block.instructions) this.forget(inst);
    for (const exit of exits) for (const phi of exit.phis) this.forget(phi);
  }

  /** After loops have been copied or have gone. */
  forgetControlFlow(): void {
    this.counts.clear();
    this.guards.clear();
    this.seen.clear();
    this.tried.clear();
    this.knownAssumptions = undefined;
  }

  countsOf(loop: Loop): LoopCounts {
    const known = this.counts.get(loop);
    if (
      known &&
      !known.symbolicMax?.isStale &&
      ![...known.exits.values()].some(({ exact }) => exact?.isStale)
    )
      return known;
    if (!this.mayGoDeeper) return NO_COUNTS;
    this.counts.set(loop, NO_COUNTS);
    const counts = this.nested(() => computeCounts(this, loop));
    this.counts.set(loop, counts);
    if (counts.symbolicMax) this.reconsider(loop);
    return counts;
  }

  /** What was worked out on the way to the loop's count had to do without it. */
  private reconsider(loop: Loop): void {
    const affected = new Set(this.pool.recurrencesOf(loop));
    for (const expression of affected) {
      this.forgetFacts(expression);
      this.seen.get(loop.parent)?.delete(expression);
      for (const user of expression.users) affected.add(user);
      for (const value of this.holdersOf(expression)) this.expressions.delete(value);
    }
  }

  guardsOf(loop: Loop): LoopGuards {
    const guards = this.guards.get(loop) ?? LoopGuards.of(this, loop);
    this.guards.set(loop, guards);
    return guards;
  }

  /** Its value in `scope`, once the loops that are not around that have ended. */
  seenFrom(expression: Expression, scope: Loop | undefined): Expression {
    if (expression.anchors.length === 0 || !this.mayGoDeeper) return expression;
    const known = this.seen.get(scope) ?? new Map<Expression, Expression>();
    this.seen.set(scope, known);
    let result = known.get(expression);
    if (!result || result.isStale) {
      known.set(expression, expression);
      result = this.nested(() => computeSeenFrom(this, expression, scope));
      known.set(expression, result);
    }
    return result;
  }

  /** A recurrence of a later loop has no value yet, and so is not invariant either. */
  isInvariant({ anchors }: Expression, loop: Loop): boolean {
    return anchors.every((anchor) =>
      anchor.loop
        ? !this.dominators.dominates(loop.header, anchor.loop.header)
        : !(
            anchor.value?.kind === 'instruction' &&
            anchor.value.parent &&
            loop.has(anchor.value.parent)
          ),
    );
  }

  /** Whether all that it names has a value by the start of the block, or by its end. */
  isAvailableIn({ anchors }: Expression, block: BasicBlock, how?: 'strictly'): boolean {
    return anchors.every(({ loop, value }) => {
      const home = loop?.header ?? (value?.kind === 'instruction' ? value.parent : undefined);
      return (
        home !== undefined &&
        this.dominators.dominates(home, block) &&
        (!how || !value || home !== block)
      );
    });
  }

  isKnownOnEntry(expression: Expression, loop: Loop): boolean {
    return (
      this.isInvariant(expression, loop) && this.isAvailableIn(expression, loop.header, 'strictly')
    );
  }

  /** Whether `inst` runs whenever the last of what these expressions name has been given a value. */
  isSureToRun(inst: Instruction | undefined, operands: readonly Expression[]): boolean {
    let start = this.fn.entry.first;
    const anchors: Expression[] = [];
    for (const operand of operands) anchors.push(...operand.anchors);
    for (const { loop, value } of anchors) {
      const definition = loop?.header.first ?? value;
      if (definition?.kind !== 'instruction' || !definition.parent || !start) return false;
      const isLater =
        definition.block === start.block
          ? comesBefore(start, definition)
          : this.dominators.dominates(start.block, definition.block);
      if (isLater) start = definition;
    }
    return start !== undefined && inst !== undefined && this.isSureToRunFrom(start, inst);
  }

  /** It looks along one block, or from a preheader into its header. */
  isSureToRunFrom(start: Instruction, goal: Instruction): boolean {
    const loop = this.forest.loopOf(goal.block);
    const crosses = loop?.header === goal.block && loop.preheader === start.block;
    let inst: Instruction | undefined = start;
    for (let left = MAX_SCAN_LENGTH; inst && inst !== goal && left > 0; left--) {
      if (!alwaysContinues(inst)) return false;
      if (!inst.next && crosses && inst.block === start.block)
        [inst, left] = [goal.block.first, MAX_SCAN_LENGTH];
      else inst = inst.next;
    }
    return inst === goal;
  }

  /** Whether ranges and shapes alone show it. */
  isEvident(claim: Claim): boolean {
    return isEvident(this, claim);
  }

  /** Whether it holds wherever both its sides have a value. */
  isKnown(claim: Claim): boolean {
    return this.mayGoDeeper && this.nested(() => isKnown(this, claim));
  }

  isKnownIn(claim: Claim, block: BasicBlock): boolean {
    return this.isKnown(claim) || holdsAtStartOf(this, claim, block);
  }

  /** For a claim about values that are known on entry. */
  holdsOnEntry(claim: Claim, loop: Loop): boolean {
    return this.isEvident(claim) || holdsAtStartOf(this, claim, loop.header);
  }

  holdsOnBackEdge(claim: Claim, loop: Loop): boolean {
    return holdsOnBackEdge(this, claim, loop);
  }

  /** For a claim with the recurrence on its left: the back edge tests it, or it holds by induction. */
  holdsOnEveryBackEdge(claim: Claim, recurrence: Recurrence): boolean {
    const { loop, operands } = recurrence;
    return (
      this.holdsOnBackEdge(claim, loop) ||
      (this.holdsOnEntry({ ...claim, left: operands[0] }, loop) &&
        this.holdsOnBackEdge({ ...claim, left: incremented(this, recurrence) }, loop))
    );
  }
}
