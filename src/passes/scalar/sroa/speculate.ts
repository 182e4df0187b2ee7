/**
 * A slot whose address goes into a phi or select cannot be promoted. If the address is only loaded
 * from, the choice can be made between the loaded values instead.
 *
 *   %p = select i1 %c, ptr %a, ptr %b   =>   %x = load i32, ptr %a
 *   %v = load i32, ptr %p                    %y = load i32, ptr %b
 *                                            %v = select i1 %c, i32 %x, i32 %y
 */
import { isSafeToLoad } from '../../../core/analysis/speculation';
import { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import {
  copyInstruction,
  createBranch,
  createJump,
  createLoad,
  createPhi,
  createSelect,
} from '../../../core/ir/create';
import { addIncoming, erase, insertBlock, replaceOperand, takeName } from '../../../core/ir/edit';
import {
  alwaysContinues,
  isSimpleAccess,
  mayHaveSideEffects,
  mayWriteMemory,
} from '../../../core/ir/effects';
import {
  is,
  type Alloca,
  type Incoming,
  type Instruction,
  type Load,
  type Phi,
  type Select,
  type Store,
} from '../../../core/ir/instruction';
import { isVolatile } from '../../../core/ir/memory-operations';
import { isInstruction, type Value } from '../../../core/ir/values';
import { ALIAS_METADATA } from '../../../core/transform/access-metadata';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { dropUBImplyingAnnotations } from '../../../core/transform/drop-annotations';
import { replaceTerminator } from '../../../core/transform/edges';
import { copyMetadata } from '../../../core/transform/merge-metadata';
import { splitBlock } from '../../../core/transform/split-blocks';
import { why } from '../../reason';
import { obstacleIn } from '../../shared/promotion/promotable';
import type { State } from './state';

/** Does away with the slot's phis and selects, if all can go and nothing else is in the way. */
export function accessThroughChoices(slot: Alloca, state: State): boolean {
  const choices = new Set<Phi | Select>();
  const pointers = new Set<Instruction>([slot]);
  for (const pointer of pointers) {
    for (const user of pointer.users.filter(isInstruction).toReversed()) {
      if (is(user, 'phi') || is(user, 'select')) choices.add(user);
      else if (is(user, 'getelementptr') || is(user, 'addrspacecast')) pointers.add(user);
      else if (pointer !== slot || obstacleIn(user, slot)) return false;
    }
  }
  const canGo = (choice: Phi | Select): boolean =>
    choice.opcode === 'phi' ? canLoadEarly(choice, state) : canAccessArms(choice, state);
  if (choices.size === 0 || ![...choices].every(canGo)) return false;
  for (const choice of [...choices].toReversed()) {
    if (choice.opcode === 'phi') loadInPredecessors(choice, state);
    else accessArms(choice, state);
  }
  return true;
}

function canLoadEarly(phi: Phi, { cx }: State): boolean {
  const loads: Load[] = [];
  const { length } = phi.uses;
  /** The first instruction above a load that may throw or never return. */
  let exit: Instruction | undefined;
  let inst: Instruction | undefined = phi;
  for (; inst && loads.length < length && !mayWriteMemory(inst); inst = inst.next) {
    if (inst.opcode === 'load' && inst.pointer === phi && isSimpleAccess(inst)) loads.push(inst);
    else if (!alwaysContinues(inst)) exit ??= inst;
  }
  if (length === 0 || loads.length < length) return false;
  if (loads.some(({ type }) => type !== loads[0].type)) return false;

  const isHarmless = ({ value, block }: Incoming): boolean =>
    loads.every((load) => isSafeToLoad(value, load, block.terminator));
  const hasRoom = (edge: Incoming): boolean => {
    const { terminator, singleSuccessor } = edge.block;
    if (edge.value === terminator || mayHaveSideEffects(terminator)) return false;
    return singleSuccessor !== undefined || isHarmless(edge);
  };
  if (!phi.incoming.every(hasRoom)) return false;
  if (!exit || phi.incoming.every(isHarmless)) return true;
  const risk = why`they could trap, and ${exit} may not return`;
  cx.note(why`The loads through ${phi} stay, though LLVM 22 moves them up: ${risk}`);
  return false;
}

function loadInstead(builder: Builder, load: Load, pointer: Value, name: string): Load {
  const made = builder.add(createLoad(load.type, pointer, load.details), name);
  copyMetadata(made, load, ...ALIAS_METADATA);
  return made;
}

function loadInPredecessors(phi: Phi, { cx }: State): void {
  const loads = phi.users.filter((user) => is(user, 'load'));
  cx.rewrite(why`${phi} is only loaded from, so each predecessor now loads for itself`, () => {
    const values = new Builder(phi).add(createPhi(loads[0].type), `${phi.name}.sroa.speculated`);
    const made = new Map<BasicBlock, Value>();
    for (const { value, block } of phi.incoming) {
      const name = `${phi.name}.sroa.speculate.load.${block.name}`;
      const loaded =
        made.get(block) ?? loadInstead(new Builder(block.terminator), loads[0], value, name);
      made.set(block, loaded);
      addIncoming(values, loaded, block);
    }
    for (const load of loads) replaceAndErase(load, values);
    erase(phi);
  });
}

/** For the true arm and the false arm, whether the access may be done even if it is not chosen. */
function safeArms(select: Select, access: Load | Store): boolean[] {
  return [select.trueValue, select.falseValue].map(
    (arm) =>
      access.opcode === 'load' && isSimpleAccess(access) && isSafeToLoad(arm, access, access),
  );
}

function canAccessArms(select: Select, { mayAddBranches }: State): boolean {
  return select.users.every((user) => {
    if (!(is(user, 'load') || is(user, 'store')) || isVolatile(user)) return false;
    return mayAddBranches || safeArms(select, user).every(Boolean);
  });
}

function accessArms(select: Select, { cx }: State): void {
  const accesses = select.users.filter((user) => is(user, 'load') || is(user, 'store'));
  const plans = accesses.map((access) => ({ access, isSafe: safeArms(select, access) }));
  for (const { access, isSafe } of plans) {
    const isPlain = access.opcode === 'load' && isSafe.every(Boolean);
    const reason = isPlain
      ? why`Both addresses of ${select} are safe to read, so ${access} now chooses between values`
      : why`${access} may touch only the address that ${select} chooses, so it becomes a branch`;
    cx.rewrite(reason, () => {
      if (isPlain) loadBothArms(select, access);
      else branchToArms(select, access, isSafe);
      if (!select.hasUses) erase(select);
    });
  }
}

function loadBothArms(select: Select, load: Load): void {
  const builder = new Builder(load);
  const stem = `${load.name}.sroa`;
  const ifTrue = loadInstead(builder, load, select.trueValue, `${stem}.speculate.load.true`);
  const ifFalse = loadInstead(builder, load, select.falseValue, `${stem}.speculate.load.false`);
  const value = builder.add(createSelect(select.condition, ifTrue, ifFalse), `${stem}.speculated`);
  copyMetadata(value, select, 'prof', 'unpredictable');
  replaceAndErase(load, value);
}

function branchToArms(select: Select, access: Load | Store, isSafe: readonly boolean[]): void {
  const head = access.block;
  const tail = splitBlock(access, `${head.name}.cont`);
  const sides = ['then', 'else'];
  const targets = sides.map((side, arm) => {
    if (isSafe[arm]) return tail;
    const block = insertBlock(new BasicBlock(`${head.name}.${side}`), head.fn, tail);
    const builder = new Builder(block);
    builder.debugLocation = access.debugLocation;
    builder.add(createJump(tail));
    return block;
  });
  const branch = replaceTerminator(head, createBranch(select.condition, targets[0], targets[1]));
  copyMetadata(branch, select, 'prof');

  const incoming = targets.map((target, arm) => {
    const block = target === tail ? head : target;
    const value = copyInstruction(access);
    new Builder(block.terminator).add(value, `${access.name}.${sides[arm]}.val`);
    replaceOperand(value, select, select.operand(1 + arm));
    if (block === head) dropUBImplyingAnnotations(value);
    return { value, block };
  });
  if (access.opcode === 'store') return erase(access);
  const phi = new Builder(access).add(createPhi(access.type, incoming));
  takeName(phi, access);
  replaceAndErase(access, phi);
}
