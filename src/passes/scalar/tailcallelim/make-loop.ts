/** Rebuilds a tail-recursive function as a loop whose phis stand for its arguments. */
import { BasicBlock } from '../../../core/ir/block';
import { FALSE, poison, TRUE } from '../../../core/ir/constants';
import { copyInstruction, createJump, createPhi, createSelect } from '../../../core/ir/create';
import {
  addIncoming,
  erase,
  insert,
  insertBlock,
  move,
  replaceAllUses,
  replaceOperand,
  setDebugLocation,
  setName,
  setOperand,
  takeName,
} from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';
import { is, type Instruction, type Phi, type Select } from '../../../core/ir/instruction';
import type { Value } from '../../../core/ir/values';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { replaceTerminator } from '../../../core/transform/edges';
import { onlyIncomingValue } from '../../../core/transform/phis';
import { present } from '../../../core/support/invariant';
import { copyByValueArguments } from './by-value';
import { neutralValueOf, type TailRecursion } from './recursion';

function named<I extends Instruction>(inst: I, before: Instruction, name: string): I {
  setName(insert(inst, before), name);
  return inst;
}

/** The entry block becomes the loop's header. Its allocas stay outside, in a new entry block. */
function openLoop(fn: IRFunction): BasicBlock {
  const header = fn.entry;
  const entry = insertBlock(new BasicBlock(), fn, header);
  takeName(entry, header);
  setName(header, 'tailrecurse');
  const jump = insert(createJump(header), entry);
  for (const inst of header.instructions) if (inst.opcode === 'alloca') move(inst, jump);
  return header;
}

/** The phis that carry the state of the recursion from one round to the next. */
class LoopState {
  readonly args: readonly Phi[];
  /** The running total, if there is an accumulator. */
  readonly total: Phi | undefined;
  /**
   * A call whose result is ignored returns a value of its own. The outermost such value is the
   * function's result, so the first one met is kept in `value`, and `isKnown` says whether it was.
   */
  readonly result: { value: Phi; isKnown: Phi } | undefined;
  private readonly choices: Select[] = [];

  constructor(
    readonly header: BasicBlock,
    readonly accumulator: Instruction | undefined,
    ignoresResults: boolean,
  ) {
    const { fn } = header;
    const top = header.firstNonPhi;
    const phi = (name: string, value: Value): Phi =>
      named(createPhi(value.type, [{ value, block: fn.entry }]), top, name);
    this.total = accumulator && named(createPhi(accumulator.type), top, 'accumulator.tr');
    this.args = fn.args.map((arg) => {
      const inner = phi(`${arg.name}.tr`, poison(arg.type));
      replaceAllUses(arg, inner);
      setOperand(inner, 0, arg);
      return inner;
    });
    if (ignoresResults) {
      const value = phi('ret.tr', poison(fn.functionType.result));
      this.result = { value, isKnown: phi('ret.known.tr', FALSE) };
    }
  }

  /** What is returned by the call that ends at `before`, unless an outer call's value is known. */
  choose(value: Value, before: Instruction): Value {
    if (!this.result) return this.accumulate(value, before);
    const select = createSelect(this.result.isKnown, this.result.value, value);
    this.choices.push(select);
    return named(select, before, 'current.ret.tr');
  }

  /** Adds the total to each value that was chosen. Doing it last numbers the names as LLVM does. */
  accumulateChoices(): void {
    for (const select of this.choices) {
      setOperand(select, 2, this.accumulate(select.falseValue, select));
    }
  }

  private accumulate(value: Value, before: Instruction): Value {
    const { accumulator, total } = this;
    if (!accumulator || !total) return value;
    const operands = accumulator.operands.map((operand, index) =>
      operand === total || index > 1 ? operand : value,
    );
    const last = named(copyInstruction(accumulator, operands), before, 'accumulator.ret.tr');
    setDebugLocation(last, undefined);
    return last;
  }
}

/** What a recursion's block returns, unless that is nothing or the call's own result. */
function ownResultOf({ call, accumulator }: TailRecursion): Value | undefined {
  const value = call.block.terminator.operands.at(0);
  return value === call || value === accumulator ? undefined : value;
}

export function makeLoop(fn: IRFunction, recursions: readonly TailRecursion[]): void {
  const carrier = recursions.find(({ accumulator }) => accumulator);
  const state = new LoopState(openLoop(fn), carrier?.accumulator, recursions.some(ownResultOf));
  if (carrier?.accumulator && state.total) {
    replaceOperand(carrier.accumulator, carrier.call, state.total);
  }
  for (const recursion of recursions) closeLoop(recursion, state);

  for (const { terminator } of fn.blocks) {
    if (!is(terminator, 'ret') || !terminator.returnValue) continue;
    setOperand(terminator, 0, state.choose(terminator.returnValue, terminator));
  }
  state.accumulateChoices();
  for (const phi of state.args) {
    const unchanged = onlyIncomingValue(phi);
    if (unchanged) replaceAndErase(phi, unchanged);
  }
}

function closeLoop(recursion: TailRecursion, state: LoopState): void {
  const { call, accumulator } = recursion;
  const { block } = call;
  const { args, total, result, header } = state;
  copyByValueArguments(call);
  for (const arg of call.fn.args) {
    const value = arg.attributes.has('byval') ? arg : call.operand(arg.index);
    addIncoming(args[arg.index], value, block);
  }
  if (total && accumulator) {
    for (const source of header.predecessors) {
      addIncoming(
        total,
        source.isEntry ? present(neutralValueOf(accumulator), 'a neutral value') : total,
        source,
      );
    }
  }
  if (total?.operandCount) addIncoming(total, accumulator ?? total, block);
  if (result) {
    const own = ownResultOf(recursion);
    const chosen = own && state.choose(own, block.terminator);
    if (is(chosen, 'select')) setDebugLocation(chosen, block.terminator.debugLocation);
    addIncoming(result.value, chosen ?? result.value, block);
    addIncoming(result.isKnown, own ? TRUE : result.isKnown, block);
  }

  setDebugLocation(replaceTerminator(block, createJump(header)), call.debugLocation);
  if (call.hasUses) replaceAllUses(call, poison(call.type));
  erase(call);
}
