/**
 * What a textbook calls a variable comes in two kinds in LLVM IR.
 *
 * A slot is an `alloca` that is only loaded and stored, as `clang -O0` makes for each local. A
 * store defines it and a load uses it. The `alloca` itself defines it too, as not yet initialized.
 *
 * An SSA value has one definition. It counts only if it is used outside its block: the others are
 * temporaries, which mean nothing at the top or bottom of a block. An `alloca` whose address goes
 * anywhere else is just such a value, a pointer, and what it points to is not followed.
 */
import { callsIntrinsic } from '../../facts/intrinsics';
import type { BasicBlock } from '../../ir/block';
import { Flag } from '../../ir/flags';
import type { Argument, IRFunction } from '../../ir/function';
import { is, type Alloca, type Instruction } from '../../ir/instruction';
import type { Use } from '../../ir/use';
import type { Value } from '../../ir/values';
import { cachedAnalysis } from '../manager';

export type Variable = Argument | Instruction;

function isSlot(inst: Instruction): inst is Alloca {
  if (inst.opcode !== 'alloca') return false;
  const { elementType } = inst.details;
  const isWholeAccess = ({ user, index }: Use): boolean => {
    if (is(user, 'load')) return user.type === elementType && !user.has(Flag.volatile);
    if (!is(user, 'store')) return callsIntrinsic(user, 'lifetimeMarker');
    return index === 1 && user.value.type === elementType && !user.has(Flag.volatile);
  };
  return inst.uses.every(isWholeAccess);
}

function leavesBlock(value: Variable, home: BasicBlock): boolean {
  if (is(value, 'phi')) return true;
  return value.users.some(
    (user) => user.kind === 'instruction' && (user.block !== home || user.opcode === 'phi'),
  );
}

class Variables {
  /** Both are in the order of the text. */
  readonly slots: ReadonlySet<Alloca>;
  readonly all: ReadonlySet<Variable>;

  constructor(fn: IRFunction) {
    const { instructions } = fn;
    this.slots = new Set(instructions.filter(isSlot));
    this.all = new Set([
      ...fn.args.filter((argument) => leavesBlock(argument, fn.entry)),
      ...instructions.filter((inst) => this.isSlot(inst) || leavesBlock(inst, inst.block)),
    ]);
  }

  isSlot(value: Value): value is Alloca {
    return is(value, 'alloca') && this.slots.has(value);
  }

  /** The slot that a load reads. */
  loadedBy(value: Value): Alloca | undefined {
    return is(value, 'load') && this.isSlot(value.pointer) ? value.pointer : undefined;
  }

  /** The slot that a store writes. Anything else defines itself. */
  definedBy(definition: Variable): Variable {
    if (!is(definition, 'store')) return definition;
    return this.isSlot(definition.pointer) ? definition.pointer : definition;
  }

  /** The slots and values that an instruction reads, temporaries included. */
  usedBy(inst: Instruction): Variable[] {
    const slot = this.loadedBy(inst);
    if (slot) return [slot];
    return inst.operands.filter(isArgumentOrInstruction).filter((value) => !this.isSlot(value));
  }
}

export function isArgumentOrInstruction(value: Value): value is Variable {
  return value.kind === 'argument' || value.kind === 'instruction';
}

export const variablesOf = cachedAnalysis('function', (fn) => new Variables(fn));
