/**
 * Works out what a value can be in a block, and remembers it. In the block that defines the value,
 * the answer comes from its operands. In any other it is the union over the edges that lead there,
 * each narrowed by the test that chooses it.
 *
 * There is no iteration to a fixed point. A question that comes back round a loop to itself is
 * told "anything", and the tests on the way narrow that again.
 */
import type { BasicBlock } from '../../ir/block';
import type { Instruction } from '../../ir/instruction';
import { isConstant, isInstruction, type Value } from '../../ir/values';
import { spendFuel } from '../../support/fuel';
import { eachPredecessor } from '../block-shape';
import {
  both,
  exactly,
  isSingle,
  meet,
  OVERDEFINED,
  UNKNOWN,
  type LatticeValue,
} from '../lattice/value';
import type { BlockFacts } from './block-facts';
import { asDeclared, resultOf, type Purpose } from './definitions';
import { givenEdge } from './edges';
import type { Question, Search } from './search';

/** One question may start or resume this many searches. Beyond that LLVM answers "anything". */
const MAX_STEPS = 500;

const IN_PROGRESS: LatticeValue = { kind: 'overdefined' };

export class Solver {
  private readonly answers = new Map<Value, Map<BasicBlock, LatticeValue>>();
  private readonly askedIn = new Map<BasicBlock, Set<Value>>();

  constructor(
    readonly facts: BlockFacts,
    private readonly purpose: Purpose,
  ) {}

  answer(question: Question): LatticeValue {
    return this.recall(question) ?? this.solve(question);
  }

  /** What `value` can be as control goes from one block to the next. */
  *onEdge(value: Value, from: BasicBlock, to: BasicBlock, at?: Instruction): Search {
    if (isConstant(value)) return exactly(value);
    const tested = yield* givenEdge(value, from, to);
    if (isSingle(tested)) return tested;
    const before = yield { value, block: from, at: from.last };
    return both(tested, this.refine(before, value, at));
  }

  forgetValue(value: Value): void {
    this.answers.delete(value);
  }

  forgetBlock(block: BasicBlock): void {
    for (const value of this.askedIn.get(block) ?? []) this.answers.get(value)?.delete(block);
    this.askedIn.delete(block);
    this.facts.forget(block);
  }

  /** With an edge fewer into `start`, what could be anything there and below may now be known. */
  reconsiderFrom(start: BasicBlock, except: BasicBlock): void {
    const isOpenIn = (block: BasicBlock) => (value: Value) =>
      this.answers.get(value)?.get(block)?.kind === 'overdefined';
    const open = [...(this.askedIn.get(start) ?? [])].filter(isOpenIn(start));
    const pending = [start];
    for (let block = pending.pop(); block; block = pending.pop()) {
      const stale = block === except ? [] : open.filter(isOpenIn(block));
      for (const value of stale) this.answers.get(value)?.delete(block);
      if (stale.length > 0) pending.push(...block.successors);
    }
  }

  private refine(known: LatticeValue, value: Value, at: Instruction | undefined): LatticeValue {
    const place = at ?? value;
    return isInstruction(place) && place.parent ? this.facts.refine(known, value, place) : known;
  }

  recall({ value, block, at }: Question): LatticeValue | undefined {
    if (isConstant(value)) return exactly(value);
    const known = this.answers.get(value)?.get(block);
    return known === IN_PROGRESS ? OVERDEFINED : known && this.refine(known, value, at);
  }

  private record({ value, block }: Question, state: LatticeValue): void {
    const byBlock = this.answers.get(value) ?? new Map<BasicBlock, LatticeValue>();
    this.answers.set(value, byBlock.set(block, state));
    this.askedIn.set(block, (this.askedIn.get(block) ?? new Set<Value>()).add(value));
  }

  private solve(first: Question): LatticeValue {
    const stack: { question: Question; search: Search }[] = [];
    const open = (question: Question): void => {
      this.record(question, IN_PROGRESS);
      stack.push({ question, search: this.search(question) });
    };
    open(first);
    let reply = OVERDEFINED;
    for (let steps = 0; steps < MAX_STEPS; steps++) {
      spendFuel();
      const { question, search } = stack[stack.length - 1];
      let step = search.next(reply);
      for (let known; !step.done && (known = this.recall(step.value));) step = search.next(known);
      if (!step.done) {
        open(step.value);
        continue;
      }
      this.record(question, step.value);
      reply = this.refine(step.value, question.value, question.at);
      stack.pop();
      if (stack.length === 0) return reply;
    }
    for (const { question } of stack) this.answers.get(question.value)?.delete(question.block);
    this.record(first, OVERDEFINED);
    return this.refine(OVERDEFINED, first.value, first.at);
  }

  private *search({ value, block }: Question): Search {
    let state = UNKNOWN;
    if (!isInstruction(value) || value.parent !== block) {
      if (block.isEntry) return asDeclared(value);
      for (const from of eachPredecessor(block)) {
        if (from !== block) state = meet(state, yield* this.onEdge(value, from, block));
        if (state.kind === 'overdefined') break;
      }
      return state;
    }
    if (value.opcode !== 'phi') return yield* resultOf(value, this.purpose);
    for (const [index, from] of value.incomingBlocks.entries()) {
      state = meet(state, yield* this.onEdge(value.operand(index), from, block, value));
      if (state.kind === 'overdefined') break;
    }
    return state;
  }
}
