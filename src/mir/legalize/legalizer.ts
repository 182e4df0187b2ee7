/**
 * The legalizer's loop. It works from two lists, bottom up. Each instruction on the first is taken
 * one step towards what the rules allow, which leaves artifacts around it. Each artifact on the
 * second is combined with what feeds it, or else moves to the first list. It ends when both are
 * empty.
 */
import { depthFirstSearch } from '../../core/analysis/graph-order';
import { spendFuel } from '../../core/support/fuel';
import type { MachineEdit, MachineFunction } from '../function';
import type { Instruction, Register } from '../instruction';
import { isObservable } from '../memory';
import { isGeneric, isHint, isPure } from '../opcodes';
import { act } from './actions';
import type { Context } from './actions/action';
import { COMBINATIONS } from './artifacts';
import { MERGES, type CombineContext } from './artifacts/combination';
import { Builder } from './builder';
import type { Journal } from './journal';
import { typesOf, type Decision, type RuleTable } from './rules';
import { SharedInstructions } from './sharing';
import { InstructionStack } from './stack';

export interface LegalizerSettings {
  readonly rules: RuleTable;
  /** False at `-O0`, where less is shared and analyses look less far. */
  readonly optimize: boolean;
  readonly insertIsArtifact: boolean;
}

/** An instruction that stays illegal, and what the rules wanted done with it. */
export interface Stuck {
  readonly inst: Instruction;
  readonly decision: Decision;
}

/** The artifacts that read a stuck one can go on making new ones for ever, as they do in `llc`. */
const MAX_ROUNDS_WAITED = 40;

const NOT_REVISITED = ['G_MERGE_VALUES', 'G_CONCAT_VECTORS'];

export class Legalizer {
  private readonly instructions = new InstructionStack();
  private readonly artifacts = new InstructionStack();
  private readonly shared: SharedInstructions;

  constructor(
    private readonly fn: MachineFunction,
    private readonly settings: LegalizerSettings,
    private readonly journal: Journal,
  ) {
    this.shared = new SharedInstructions(fn.instructions, settings.optimize);
  }

  run(): Stuck | undefined {
    const { fn, instructions, artifacts } = this;
    const search = depthFirstSearch(fn.blocks[0], ({ successors }) =>
      successors.map(({ block }) => block),
    );
    for (const block of search.postorder.toReversed()) {
      for (const inst of block.instructions) this.schedule(inst);
    }
    fn.observer = (edit, inst) => this.edited(edit, inst);
    const roundsWaited = new Map<Instruction, number>();
    do {
      const postponed: Stuck[] = [];
      for (const inst of instructions.drain()) {
        const stuck = this.eraseIfDead(inst) ? undefined : this.legalize(inst);
        if (stuck && (!this.isArtifact(inst) || stuck.decision.action === 'not covered')) {
          return stuck;
        }
        if (stuck) postponed.push(stuck);
      }
      // An artifact that cannot be legalized may yet cancel against one that has just appeared.
      const waiting = postponed.filter(({ inst }) => inst.block);
      for (const stuck of waiting) {
        const rounds = (roundsWaited.get(stuck.inst) ?? 0) + 1;
        if (artifacts.isEmpty || rounds > MAX_ROUNDS_WAITED) return stuck;
        roundsWaited.set(stuck.inst, rounds);
      }
      for (const { inst } of waiting.toReversed()) artifacts.add(inst);
      for (const inst of artifacts.drain()) {
        if (!this.eraseIfDead(inst) && !this.combine(inst)) instructions.add(inst);
      }
    } while (!instructions.isEmpty);
    return undefined;
  }

  private legalize(inst: Instruction): Stuck | undefined {
    const decision = this.settings.rules.decide(inst.opcode, typesOf(inst), inst);
    if (decision.action === 'legal') return undefined;
    const reason = act(this.contextFor(inst), decision);
    if (reason === undefined) return { inst, decision };
    this.instructions.delete(inst);
    const isReplaced = inst.results.some(({ definition }) => definition !== inst);
    if (inst.block && isReplaced) this.fn.erase(inst);
    else if (inst.block) this.schedule(inst);
    this.journal.endStep(inst, reason);
    return undefined;
  }

  private combine(inst: Instruction): boolean {
    const { fn, journal } = this;
    const { opcode, results, operands } = inst;
    const redefined: Register[] = [];
    const context = this.contextFor(inst);
    const cx: CombineContext = {
      ...context,
      replace(old, register) {
        // A register that is bound to a bank or class stays, as a copy.
        if (old.bank !== '_' && old.bank !== register.bank) context.b.op('COPY', old, register);
        else {
          fn.replaceUses(old, register);
          redefined.push(register);
        }
      },
      progress: (reason) => {
        // A result that now has a copy for its definition is given up.
        const outputs = inst.results.map((result) => {
          const register = result.definition === inst ? result : fn.createRegister(result.type);
          return { kind: 'virtual', register } as const;
        });
        fn.change(inst, { outputs });
        journal.endStep(inst, reason);
      },
    };
    const reason = COMBINATIONS.get(opcode)?.(cx);
    const isKept = reason === undefined || inst.operands !== operands;
    const mayCancel =
      opcode === 'G_TRUNC' || (MERGES.includes(opcode) && isTakenApart(inst.result));
    if (reason !== undefined || mayCancel) {
      for (const result of results) {
        if (isKept || result.definition !== inst) redefined.push(result);
      }
    }
    this.revisitUsers(redefined);
    if (reason === undefined) return false;
    if (!isKept) this.eraseWithOperands(inst);
    journal.endStep(inst, reason);
    return true;
  }

  /** The artifacts that read these registers, directly or through copies, may combine now. */
  private revisitUsers(registers: Register[]): void {
    for (let register = registers.pop(); register; register = registers.pop()) {
      spendFuel(register.users.size);
      for (const user of register.users) {
        const { opcode, results } = user;
        if (opcode === 'COPY' || isHint(opcode)) {
          if (results.length > 0 && results[0] !== register) registers.push(results[0]);
        } else if (COMBINATIONS.has(opcode) && !NOT_REVISITED.includes(opcode)) {
          this.shared.edited('change', user);
          this.schedule(user);
        }
      }
    }
  }

  private eraseIfDead(inst: Instruction): boolean {
    if (!isDead(inst)) return false;
    const count = this.eraseWithOperands(inst);
    const { opcode, results } = inst;
    const subject = results.length === 1 ? `%${results[0].name}, a ${opcode},` : `This ${opcode}`;
    const others = count > 1 ? ', with what only it used' : '';
    this.journal.endStep(inst, `${subject} is never used: erased${others}`);
    return true;
  }

  /** Gives the number of instructions erased. */
  private eraseWithOperands(root: Instruction): number {
    const candidates = new InstructionStack();
    let count = 0;
    candidates.add(root);
    for (const inst of candidates.drain()) {
      if (inst !== root && !isDead(inst)) continue;
      this.fn.erase(inst);
      count++;
      for (const { definition } of inst.sources) if (definition) candidates.add(definition);
    }
    return count;
  }

  private edited(edit: MachineEdit, inst: Instruction): void {
    this.journal.edited(edit, inst);
    this.shared.edited(edit, inst);
    if (edit === 'erase') {
      this.instructions.delete(inst);
      this.artifacts.delete(inst);
    } else if (edit !== 'move') this.schedule(inst);
  }

  private schedule(inst: Instruction): void {
    if (!isGeneric(inst.opcode) || isHint(inst.opcode)) return;
    (this.isArtifact(inst) ? this.artifacts : this.instructions).add(inst);
  }

  private isArtifact({ opcode }: Instruction): boolean {
    return opcode === 'G_INSERT' ? this.settings.insertIsArtifact : COMBINATIONS.has(opcode);
  }

  private contextFor(inst: Instruction): Context {
    const { rules, optimize } = this.settings;
    const b = new Builder(this.fn, this.shared, inst);
    return { inst, b, rules, depth: optimize ? 6 : 2, note: (text) => (this.journal.note = text) };
  }
}

function isTakenApart({ users }: Register): boolean {
  return [...users].some(({ opcode }) => opcode === 'G_UNMERGE_VALUES' || opcode === 'G_TRUNC');
}

/** What irlab does not know the meaning of is never dead. */
function isDead({ opcode, outputs, results, memory }: Instruction): boolean {
  if (results.length === 0 || results.length < outputs.length) return false;
  if (results.some((result) => result.isUsed)) return false;
  return isPure(opcode) && !memory.some(isObservable);
}
