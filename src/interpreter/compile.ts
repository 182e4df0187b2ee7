/** Turns an instruction into a closure, so that all that its text decides is worked out once. */
import type { BasicBlock } from '../core/ir/block';
import type { Branch, Instruction, InstructionOf, Phi, Switch } from '../core/ir/instruction';
import { present } from '../core/support/invariant';
import { compileAlloca, compileAtomic, compileLoad, compileStore } from './accesses';
import { compileVaArg } from './builtins/varargs';
import { compileCall } from './calls';
import type { Code, Step } from './frame';
import { compileLandingPad, compileReturn, unwind } from './leaving';
import { jumpAlong, listReader, readerOf, type Reader } from './operands';
import { operationOf } from './operations';
import { resultFlags } from './operations/floats';
import { synchronize } from './permissions';
import { keepAssumptions, promisesOf } from './promises';
import { undefinedBehaviour } from './stop';
import { wellDefined } from './undef';
import type { Pointer } from './values';

export function compile(inst: Instruction, code: Code): Step {
  switch (inst.opcode) {
    case 'ret':
      return compileReturn(inst, code);
    case 'br':
      return compileBranch(inst, code);
    case 'switch':
      return compileSwitch(inst, code);
    case 'indirectbr':
      return compileIndirectBranch(inst, code);
    case 'unreachable':
      return () => undefinedBehaviour('control reaches unreachable');
    case 'landingpad':
      return compileLandingPad(inst);
    case 'resume':
      return unwind;
    case 'phi':
      return compilePhi(inst, code);
    case 'call':
    case 'invoke':
      return compileCall(inst, code);
    case 'alloca':
      return compileAlloca(inst, code);
    case 'load':
      return compileLoad(inst, code);
    case 'store':
      return compileStore(inst, code);
    case 'atomicrmw':
    case 'cmpxchg':
      return compileAtomic(inst, code);
    case 'fence':
      // There is only one thread, so a fence has nothing to wait for.
      if (inst.details.syncScope) return () => undefined;
      return (machine) => synchronize(machine, inst.details.ordering, 'the fence');
    case 'va_arg':
      return compileVaArg(inst, code);
    default: {
      const operation = operationOf(inst, inst.flags, code.fn.module.layout);
      const read = listReader(inst.operands, code);
      const promises = inst.opcode === 'inttoptr' ? promisesOf([], inst) : undefined;
      if (!promises) return (machine, frame) => operation(machine, read(machine, frame));
      return (machine, frame) => {
        const pointer = operation(machine, read(machine, frame));
        return keepAssumptions(machine, promises, pointer, inst.type, 'the result of inttoptr');
      };
    }
  }
}

function compileBranch(inst: Branch, code: Code): Step {
  const [first, second] = inst.successors.map((to) => jumpAlong(inst.block, to, code));
  if (!inst.condition) return first;
  const read = readerOf(inst.condition, code);
  return (machine, frame) => {
    const condition = wellDefined(read(machine, frame), 'the condition of the branch');
    (condition === 1n ? first : second)(machine, frame);
  };
}

function jumpsOf(inst: Instruction, code: Code): Map<BasicBlock, Reader<void>> {
  return new Map([...new Set(inst.successors)].map((to) => [to, jumpAlong(inst.block, to, code)]));
}

function compileSwitch(inst: Switch, code: Code): Step {
  const jumps = jumpsOf(inst, code);
  const blocks = new Map(inst.cases.map(({ value, block }) => [value.value.toString(16), block]));
  const read = readerOf(inst.condition, code);
  return (machine, frame) => {
    const value = wellDefined(read(machine, frame), 'the condition of the switch') as bigint;
    const block = blocks.get(value.toString(16)) ?? inst.defaultBlock;
    present(jumps.get(block), 'the edge of a case')(machine, frame);
  };
}

function compileIndirectBranch(inst: InstructionOf<'indirectbr'>, code: Code): Step {
  const jumps = jumpsOf(inst, code);
  const read = readerOf(inst.operand(0), code);
  return (machine, frame) => {
    const address = wellDefined(read(machine, frame), 'the address of indirectbr') as Pointer;
    const origin = machine.memory.objectOf(address)?.origin;
    const isBlock = typeof origin === 'object' && origin.kind === 'blockaddress';
    const jump = isBlock && jumps.get(origin.block);
    if (!jump) undefinedBehaviour('the address of indirectbr is none of its destinations');
    jump(machine, frame);
  };
}

function compilePhi(inst: Phi, code: Code): Step {
  const index = code.slotOf(inst) - code.slotOf(present(inst.block.first, 'the first phi'));
  const flagged = resultFlags(inst.type, inst.flags);
  if (flagged) return (machine, frame) => flagged(machine, [frame.incoming[index]]);
  return (_, frame) => frame.incoming[index];
}
