/**
 * The lanes of a wave share one program counter, so a branch on a value that differs between them
 * switches lanes off instead. An intrinsic marks such a branch, and the two become one instruction:
 *
 *   %go, %mask = G_INTRINSIC llvm.amdgcn.if, %c
 *   G_BRCOND %go, %bb.1                            =>    %mask = SI_IF %c, %bb.2
 *   G_BR %bb.2                                           G_BR %bb.1
 */
import type { MachineBlock } from '../../function';
import type { Instruction, Operand, Register } from '../../instruction';
import { noWay, type Expansion } from '../../legalize/actions/action';
import { physical } from '../../legalize/builder';
import { constantBehindCasts } from '../../legalize/constants';
import type { Subtarget } from '../subtargets';

const TOUCHES_MASK = [
  physical('exec', 'implicit-def'),
  physical('scc', 'implicit-def'),
  physical('exec', 'implicit'),
];

const blockOperand = (block: MachineBlock): Operand => ({ kind: 'block', block });

function onlyUser({ users }: Register): Instruction {
  const real = [...users].filter(({ opcode }) => !opcode.startsWith('DBG_'));
  return real.length === 1 ? real[0] : noWay();
}

const isNegation = ({ opcode, sources }: Instruction): boolean =>
  opcode === 'G_XOR' && constantBehindCasts(sources[1]) === 1n;

export function branchOnLanes(opcode: string, { waveSize }: Subtarget): Expansion {
  return ({ inst, b }) => {
    const { fn } = b;
    const user = onlyUser(inst.results.at(0) ?? noWay());
    const branch = isNegation(user) ? onlyUser(user.result) : user;
    const { block, next: jump } = branch;
    if (branch.opcode !== 'G_BRCOND' || !block || block !== inst.block) return noWay();
    if (jump && jump.opcode !== 'G_BR') noWay();
    const otherwise = jump?.blocks[0] ?? fn.blocks.at(fn.blocks.indexOf(block) + 1) ?? noWay();
    const targets = [branch.blocks[0], otherwise].map(blockOperand);
    const [taken, skipped] = branch === user ? targets : targets.toReversed();

    const masks = inst.results.slice(1);
    b.before(branch).insert(opcode, masks, [...inst.sources, skipped, ...TOUCHES_MASK]);
    if (jump) fn.change(jump, { operands: [taken] });
    else b.insert('G_BR', [], [taken]);
    for (const old of new Set([branch, user, inst])) fn.erase(old);
    const maskClass = waveSize === 64 ? 'sreg_64_xexec' : 'sreg_32_xm0_xexec';
    for (const register of [...masks, ...inst.sources]) fn.setBank(register, maskClass);
    return `${opcode}, which also takes the place of the G_BRCOND on its result`;
  };
}
