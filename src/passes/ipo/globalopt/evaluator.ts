/**
 * Runs a constructor on constants. Unlike the interpreter it keeps addresses symbolic, since what it
 * computes has to be written out as initializers. It gives up at a loop, so it always ends.
 */
import { foldConstant, foldOperation } from '../../../core/analysis/fold';
import { callsIntrinsic, intrinsicSet } from '../../../core/facts/intrinsics';
import { basePointer } from '../../../core/ir/base-pointer';
import type { BasicBlock } from '../../../core/ir/block';
import { integerValue, type Constant } from '../../../core/ir/constants';
import type { IRFunction } from '../../../core/ir/function';
import { is, isCallLike, type CallLike, type Instruction } from '../../../core/ir/instruction';
import { isMemset, isVolatile } from '../../../core/ir/memory-operations';
import type { Module } from '../../../core/ir/module';
import { applyTo } from '../../../core/ir/operation';
import { VOID } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { destinationFor } from '../../../core/transform/terminators';
import { why, type Reason } from '../../reason';
import { StaticMemory } from './static-memory';

const MAX_CALL_DEPTH = 100;
/** Even without loops, calls can multiply. */
const MAX_STEPS = 200_000;

const WITHOUT_EFFECT = intrinsicSet(
  'llvm.lifetime.*',
  'llvm.assume',
  'llvm.sideeffect',
  'llvm.pseudoprobe',
);

/** Unwinds the run of a constructor that cannot be evaluated. */
class Stuck extends Error {
  constructor(readonly reason: Reason) {
    super('stuck');
  }
}

function stuck(reason: Reason): never {
  throw new Stuck(reason);
}

type Frame = Map<Value, Constant>;

export class Evaluator {
  readonly memory: StaticMemory;
  private readonly running = new Set<IRFunction>();
  private steps = 0;
  /** Whether the call under way has looked through `llvm.launder.invariant.group` or its like. */
  private hasLaundered = false;

  constructor(private readonly module: Module) {
    this.memory = new StaticMemory(module.layout);
  }

  /** Says why the function could not be run to its end, and then leaves memory as it was. */
  run(fn: IRFunction): Reason | undefined {
    this.running.clear();
    this.steps = 0;
    this.memory.begin();
    try {
      this.call(fn, []);
      return undefined;
    } catch (error) {
      if (!(error instanceof Stuck)) throw error;
      this.memory.rollBack();
      return error.reason;
    }
  }

  private call(fn: IRFunction, args: readonly Constant[]): Constant | undefined {
    if (fn.isDeclaration || fn.isInterposable) stuck(why`the body of ${fn} is not known`);
    if (this.running.has(fn)) stuck(why`${fn} is recursive`);
    if (this.running.size === MAX_CALL_DEPTH) stuck(why`its calls go too deep`);
    if (fn.functionType.variadic || fn.args.some(({ attributes }) => attributes.has('byval'))) {
      stuck(why`${fn} takes arguments in memory`);
    }
    this.running.add(fn);
    const outer = this.hasLaundered;
    this.hasLaundered = false;
    const frame: Frame = new Map(fn.args.map((parameter) => [parameter, args[parameter.index]]));
    const result = this.runBody(fn, frame);
    if (result && this.hasLaundered) stuck(why`${fn} returns a laundered pointer`);
    this.hasLaundered = outer;
    this.running.delete(fn);
    return result;
  }

  private runBody(fn: IRFunction, frame: Frame): Constant | undefined {
    const visited = new Set<BasicBlock>();
    for (let block = fn.entry; ;) {
      visited.add(block);
      for (const inst of block.instructions) {
        if (++this.steps > MAX_STEPS) stuck(why`it takes too long`);
        if (inst.opcode === 'phi' || (inst.isTerminator && inst.opcode !== 'invoke')) continue;
        const result = this.execute(inst, frame);
        if (result) frame.set(inst, foldConstant(result, this.module.layout));
      }
      const { terminator } = block;
      if (is(terminator, 'ret'))
        return terminator.returnValue && this.valueOf(terminator.returnValue, frame);
      const next = this.successorOf(terminator, frame);
      if (visited.has(next)) stuck(why`${fn} has a loop, at ${next}`);
      for (const phi of next.phis) frame.set(phi, this.valueOf(phi.valueFrom(block), frame));
      block = next;
    }
  }

  private valueOf(value: Value, frame: Frame): Constant {
    const constant = isConstant(value) ? value : frame.get(value);
    return constant ?? stuck(why`${value} is not known`);
  }

  private successorOf(exit: Instruction, frame: Frame): BasicBlock {
    if (is(exit, 'invoke') || (is(exit, 'br') && !exit.condition)) return exit.successors[0];
    if (is(exit, 'br') || is(exit, 'switch') || is(exit, 'indirectbr')) {
      const choice = this.valueOf(exit.operand(0), frame);
      if (choice.kind === 'blockaddress') return choice.block;
      if (choice.kind === 'int' && !is(exit, 'indirectbr')) return destinationFor(exit, choice);
    }
    return stuck(why`it is not known where ${exit.block} leads`);
  }

  private execute(inst: Instruction, frame: Frame): Constant | undefined {
    if (isCallLike(inst)) return this.executeCall(inst, frame);
    const operands = inst.operands.map((operand) => this.valueOf(operand, frame));
    if (isVolatile(inst)) stuck(why`${inst} is volatile`);
    if (is(inst, 'store')) {
      const isDone = this.memory.write(operands[1], operands[0]);
      return isDone ? undefined : stuck(why`${inst} cannot be made part of an initializer`);
    }
    if (is(inst, 'load')) {
      return (
        this.memory.read(operands[0], inst.type) ?? stuck(why`what ${inst} reads is not known`)
      );
    }
    if (is(inst, 'alloca') && integerValue(inst.operand(0)) === 1n)
      return this.memory.allocate(inst);
    return this.fold(inst, operands);
  }

  private fold(inst: Instruction, operands: readonly Constant[]): Constant {
    const result = foldOperation(applyTo(inst, operands), this.module.layout, inst.fn);
    return result ?? stuck(why`${inst} cannot be worked out at compile time`);
  }

  private executeCall(call: CallLike, frame: Frame): Constant | undefined {
    if (call.intrinsic && WITHOUT_EFFECT.has(call.intrinsic)) return undefined;
    const args = call.args.map((argument) => this.valueOf(argument, frame));
    if (callsIntrinsic(call, 'returnsItsPointer')) {
      this.hasLaundered = true;
      return args[0];
    }
    if (call.intrinsic === 'llvm.invariant.start' && !call.hasUses) {
      this.memory.freeze(args[1], integerValue(args[0]) ?? 0n);
      return undefined;
    }
    if (isMemset(call) && !isVolatile(call) && this.memory.isFilled(args[0], args[1], args[2])) {
      return undefined;
    }
    let callee = basePointer(this.valueOf(call.callee, frame));
    while (callee.kind === 'alias' && !callee.isInterposable) callee = basePointer(callee.target);
    if (callee.kind !== 'function' || callee.functionType !== call.details.functionType) {
      stuck(why`it is not known what ${call} calls`);
    }
    if (!callee.isDeclaration) return this.call(callee, args);
    if (call.type === VOID || callee.intrinsic) stuck(why`the body of ${callee} is not known`);
    return this.fold(call, [...args, callee]);
  }
}
