/** Stopping a wave. With `amdhsa` there is a trap handler to call. */
import { present } from '../../../core/support/invariant';
import type { MachineBlock } from '../../function';
import type { Operand, Register } from '../../instruction';
import type { Context, Expansion } from '../../legalize/actions/action';
import { immediate, physical, type Builder, type Source } from '../../legalize/builder';
import { AddressSpace } from '../machine';
import { pointerTo, s64 } from '../register-types';
import type { Subtarget } from '../subtargets';
import { readInput } from './inputs';
import { hasImplicitArguments, ImplicitArgument, loadImplicitArgument } from './runtime';

const TRAP = immediate(2);
const DEBUG_TRAP = immediate(3);
const READS_MASK = physical('exec', 'implicit');

function addEdge(from: MachineBlock, block: MachineBlock): Operand {
  from.successors = [...from.successors, { block, weight: from.successors.at(0)?.weight ?? 0 }];
  return { kind: 'block', block };
}

/**
 * Leaves the builder in a block from which there is no way on. Unless the trap is in one, that is a
 * new block, where the wave goes if any lane is active.
 */
function enterDeadEnd({ inst, b }: Context): MachineBlock {
  const block = present(inst.block, 'the block of a trap');
  if (!inst.next && block.successors.length === 0) return block;
  if (inst.next) b.fn.splitBefore(inst.next);
  const end = b.fn.appendBlock();
  b.insert('S_CBRANCH_EXECNZ', [], [addEdge(block, end), READS_MASK]);
  b.at(end);
  return end;
}

const Message = { interrupt: 1, getDoorbell: 128 } as const;
const DOORBELL_MASK = 0x3ff;
const QUEUE_ABORT = 0x400;
const HALT = 5;

/** Does what the handler would: asks the host to abort the queue, and halts for ever. */
function imitateHandler(b: Builder, block: MachineBlock): void {
  const compute = (opcode: string, ...sources: Source[]): Register => {
    const result = b.fn.createRegister(undefined);
    result.bank = 'sreg_32';
    return b.insert(opcode, [result], sources).result;
  };
  const [m0, saved, setsFlag] = [
    physical('m0'),
    physical('ttmp2'),
    physical('scc', 'implicit-def'),
  ];
  const doorbell = compute('S_SENDMSG_RTN_B32', immediate(Message.getDoorbell));
  b.insert('S_MOV_B32', [saved], [m0]);
  const queue = compute('S_AND_B32', doorbell, immediate(DOORBELL_MASK), setsFlag);
  b.insert('S_MOV_B32', [m0], [compute('S_OR_B32', queue, immediate(QUEUE_ABORT), setsFlag)]);
  b.insert('S_SENDMSG', [], [immediate(Message.interrupt), READS_MASK, physical('m0', 'implicit')]);
  b.insert('S_MOV_B32', [m0], [saved]);
  const loop = b.fn.appendBlock();
  b.insert('S_BRANCH', [], [addEdge(block, loop)]);
  b.at(loop).insert('S_SETHALT', [], [immediate(HALT)]);
  b.insert('S_BRANCH', [], [addEdge(loop, loop)]);
}

function stopWave(cx: Context, subtarget: Subtarget): string {
  const { b } = cx;
  if (subtarget.os !== 'amdhsa') {
    enterDeadEnd(cx);
    b.insert('S_ENDPGM', [], [immediate(0)]);
    return 'the end of the program, since there is no trap handler';
  }
  if (subtarget.generation < 9) {
    const queue = hasImplicitArguments(b.fn)
      ? loadImplicitArgument(cx, s64, ImplicitArgument.queue, subtarget)
      : readInput(b, 'queuePtr', pointerTo(AddressSpace.constant));
    b.insert('COPY', [physical('sgpr0_sgpr1')], [queue]);
    b.insert('S_TRAP', [], [TRAP, physical('sgpr0_sgpr1', 'implicit')]);
    return 'S_TRAP, with the address of the queue for the handler';
  }
  const end = subtarget.hasTrapBug ? enterDeadEnd(cx) : undefined;
  b.insert('S_TRAP', [], [TRAP]);
  if (end) imitateHandler(b, end);
  return end ? 'S_TRAP, and code that halts the wave in case this CPU ignores it' : 'S_TRAP';
}

export function trap(subtarget: Subtarget): Expansion {
  return (cx) => {
    const outcome = stopWave(cx, subtarget);
    cx.b.fn.erase(cx.inst);
    return outcome;
  };
}

export function debugTrap({ os }: Subtarget): Expansion {
  return ({ inst, b }) => {
    if (os === 'amdhsa') b.insert('S_TRAP', [], [DEBUG_TRAP]);
    b.fn.erase(inst);
    return os === 'amdhsa' ? 'S_TRAP' : 'nothing, since there is no trap handler';
  };
}
