/** Deltas that delete, simplify and move instructions. */
import { dominatorTree } from '../../core/analysis/dominators';
import { simplifyInstruction } from '../../core/analysis/simplify';
import { poison } from '../../core/ir/constants';
import { erase, move } from '../../core/ir/edit';
import { intrinsicOf, isCallLike, type Instruction, isMustTail } from '../../core/ir/instruction';
import { TOKEN, VOID } from '../../core/ir/types';
import { isInstruction, type Value } from '../../core/ir/values';
import { replaceAndErase } from '../../core/transform/dead-code';
import { followsTailCall } from './calls';
import { isControlToken, isIndispensable } from './constraints';
import { instructionDelta } from './delta';
import { isOrdinary, standIn } from './stand-ins';

export const instructions = instructionDelta(
  'instructions',
  'Delete instructions, with zero in place of their results',
  (inst) => (canDelete(inst) && inst.type !== TOKEN ? [() => deleteInstruction(inst)] : []),
);

export const unusedTokens = instructionDelta(
  'unused-tokens',
  'Delete instructions that make a token which nothing uses',
  (inst) => (canDelete(inst) && inst.type === TOKEN ? [() => erase(inst)] : []),
);

export function deleteInstruction(inst: Instruction): void {
  if (inst.type === VOID) return erase(inst);
  // Lifetime markers take an alloca or poison, but not null.
  replaceAndErase(inst, inst.opcode === 'alloca' ? poison(inst.type) : standIn(inst.type));
}

export function canDelete(inst: Instruction): boolean {
  if (inst.isTerminator || inst.info.pad || isIndispensable(inst)) return false;
  if (inst.type !== VOID && !isOrdinary(inst.type)) return !inst.hasUses && !isControlToken(inst);
  return !(inst.opcode === 'bitcast' && followsTailCall(inst)) && !escapesLocals(inst);
}

/** Other functions name its operands by their positions. */
function escapesLocals(inst: Instruction): boolean {
  return intrinsicOf(inst) === 'llvm.localescape';
}

export const simplifyInstructions = instructionDelta(
  'simplify-instructions',
  'Replace instructions by the values that they are known to equal',
  function* (inst) {
    if (!simplified(inst)) return;
    yield () => {
      // The value that was found may itself have been replaced since.
      const value = simplified(inst);
      if (value) replaceAndErase(inst, value);
    };
  },
);

function simplified(inst: Instruction): Value | undefined {
  if (!isOrdinary(inst.type) || isMustTail(inst) || !canDelete(inst)) return undefined;
  const value = simplifyInstruction(inst);
  return value === inst ? undefined : value;
}

export const sinkDefinitions = instructionDelta(
  'sink-defs-to-uses',
  'Move instructions down to their first use',
  function* (inst) {
    const user = isMovable(inst) ? firstUser(inst) : undefined;
    if (!user || isAlreadyClose(inst, user)) return;
    // An earlier move may have changed which user comes first.
    yield () => {
      if (firstUser(inst) === user) move(inst, user);
    };
  },
);

function isMovable(inst: Instruction): boolean {
  if (inst.opcode === 'phi' || inst.opcode === 'alloca' || inst.info.pad) return false;
  const isBound = isCallLike(inst) && (isMustTail(inst) || inst.details.bundles.length > 0);
  return !inst.isTerminator && !isBound && isOrdinary(inst.type);
}

/** The user that always runs before all the others, if there is one with room above it. */
function firstUser(inst: Instruction): Instruction | undefined {
  const dominators = dominatorTree(inst.fn);
  const users = inst.users.filter(isInstruction);
  if (users.some(({ block }) => !dominators.isReachable(block))) return undefined;
  const first = users.reduce<Instruction | undefined>((earliest, user) => {
    return earliest && dominators.isAvailableAt(earliest, user) ? earliest : user;
  }, undefined);
  if (!first || first.opcode === 'phi' || first.info.pad || followsTailCall(first)) {
    return undefined;
  }
  const isFirst = inst.uses.every(
    (use) => use.user === first || dominators.dominatesUse(first, use),
  );
  return isFirst ? first : undefined;
}

/** Past this many instructions, what lies in between is taken to be unrelated. */
const MAX_RUN_UP_LENGTH = 32;

/** Whether all that lies between them also leads up to the user. Two such would swap for ever. */
function isAlreadyClose(inst: Instruction, user: Instruction): boolean {
  const runUp = new Set<unknown>([user]);
  for (let above = user.previous; above && runUp.size < MAX_RUN_UP_LENGTH; above = above.previous) {
    if (above === inst) return true;
    if (!above.users.some((other) => runUp.has(other))) return false;
    runUp.add(above);
  }
  return false;
}
