/** Removes the loads and stores of a variable that never changes, or that nothing reads. */
import { readConstant, readUniform } from '../../../core/analysis/fold/loads';
import { derivesAddress, hasLiveUses, liveUses } from '../../../core/analysis/global-uses';
import { baseAndOffset } from '../../../core/analysis/pointers';
import { allocatorOf } from '../../../core/facts/library/allocators';
import type { Constant, ConstantExpression } from '../../../core/ir/constants';
import { erase, eraseGlobal, replaceAllUses, setGlobalProperties } from '../../../core/ir/edit';
import { mayHaveSideEffects } from '../../../core/ir/effects';
import type { GlobalVariable } from '../../../core/ir/globals';
import { intrinsicOf, is, type Instruction, type Load } from '../../../core/ir/instruction';
import { isMemoryCopy, isMemoryIntrinsic } from '../../../core/ir/memory-operations';
import { containedTypes, type Type } from '../../../core/ir/types';
import type { Use } from '../../../core/ir/use';
import { isConstant, isInstruction, type User, type Value } from '../../../core/ir/values';
import { eraseDeadChains } from '../../../core/transform/dead-code';
import type { PassContext } from '../../pass';
import { why, type Reason } from '../../reason';

/** The uses of the variable's address, looking through the users that `isFollowed` accepts. */
function usesThrough(variable: GlobalVariable, isFollowed: (user: User) => boolean): Use[] {
  const found: Use[] = [];
  const addresses = new Set<Value>([variable]);
  for (const address of addresses) {
    for (const use of liveUses(address)) {
      if (isFollowed(use.user)) addresses.add(use.user);
      else found.push(use);
    }
  }
  return found;
}

function writesAmong(uses: readonly Use[]): Instruction[] {
  return uses.flatMap(({ user, index }) => {
    const isWrite = is(user, 'store') || (isMemoryIntrinsic(user) && index === 0);
    return isWrite && isInstruction(user) ? user : [];
  });
}

function eraseWithOperands(instructions: readonly Instruction[]): void {
  const operands = instructions.flatMap((inst) => inst.operands);
  instructions.forEach((inst) => erase(inst));
  eraseDeadChains(operands);
}

function removeIfUnused(variable: GlobalVariable, cx: PassContext<unknown>): void {
  if (hasLiveUses(variable)) return;
  cx.rewrite(why`Removed ${variable}: nothing uses it any more`, () => eraseGlobal(variable));
}

/** For a variable that only ever holds its initializer. */
export function treatAsConstant(
  variable: GlobalVariable,
  mayBeReadOnly: boolean,
  cx: PassContext<unknown>,
): void {
  const writes = writesAmong(usesThrough(variable, derivesAddress));
  if (writes.length > 0) {
    const reason = why`Removed the stores to ${variable}: they write what it holds already`;
    cx.rewrite(reason, () => eraseWithOperands(writes));
  }
  if (mayBeReadOnly) {
    cx.rewrite(why`Made ${variable} constant: nothing changes it`, () =>
      setGlobalProperties(variable, { isConstant: true }),
    );
  }
  for (const { user: load } of usesThrough(variable, derivesAddress)) {
    const value = is(load, 'load') && load.parent && initialValue(load, variable);
    if (!value) continue;
    cx.rewrite(why`${load} is ${value}, because ${variable} never changes`, () => {
      replaceAllUses(load, value);
      eraseWithOperands([load]);
    });
  }
  removeIfUnused(variable, cx);
}

function initialValue({ type, pointer }: Load, variable: GlobalVariable): Constant | undefined {
  const { initializer, module } = variable;
  if (!initializer) return undefined;
  const { base, offset } = baseAndOffset(module.layout, pointer);
  const isThreadLocal = is(base, 'call') && intrinsicOf(base) === 'llvm.threadlocal.address';
  const object = isThreadLocal || isSpaceCast(base) ? base.operands[0] : base;
  return (
    readUniform(module.layout, initializer, type) ??
    (object === variable ? readConstant(module.layout, initializer, offset, type) : undefined)
  );
}

function isSpaceCast(value: Value): value is Instruction | ConstantExpression {
  return (
    (value.kind === 'instruction' || value.kind === 'expression') &&
    value.opcode === 'addrspacecast'
  );
}

/** For a variable that nothing reads. */
export function dropWrites(
  variable: GlobalVariable,
  cause: Reason,
  cx: PassContext<unknown>,
): void {
  if (!mayHoldHeapPointers(variable)) {
    const writes = writesAmong(usesThrough(variable, derivesAddress));
    if (writes.length > 0) {
      cx.rewrite(why`Removed the writes to ${variable}: ${cause}`, () => eraseWithOperands(writes));
    }
    return removeIfUnused(variable, cx);
  }
  const isConstantStep = (user: User): boolean =>
    user.kind === 'expression' && user.opcode === 'getelementptr';
  for (const write of writesAmong(usesThrough(variable, isConstantStep))) {
    const chain = computationOnlyFor(write);
    if (chain) {
      const reason = why`Removed ${write}, which writes ${variable}: ${cause}`;
      cx.rewrite(reason, () => [write, ...chain].forEach((inst) => erase(inst)));
    } else {
      cx.missed(why`${write} stays, though nothing reads ${variable}: a leak checker counts the
        memory that a global points to as still in use`);
    }
  }
  return removeIfUnused(variable, cx);
}

function mayHoldHeapPointers({ properties, valueType }: GlobalVariable): boolean {
  const types = new Set<Type>([valueType]);
  for (const type of types) for (const inner of containedTypes(type)) types.add(inner);
  return properties.linkage !== 'private' && [...types].some(({ kind }) => kind === 'pointer');
}

/** The instructions that make what is written, if that is a constant or memory that can go too. */
function computationOnlyFor(write: Instruction): Instruction[] | undefined {
  const chain: Instruction[] = [];
  let value = write.operand(is(write, 'store') ? 0 : 1);
  if (isMemoryCopy(write) && isConstant(value)) {
    return value.kind === 'variable' && value.properties.isConstant ? chain : undefined;
  }
  for (; !isConstant(value); value = value.operand(0)) {
    if (!isInstruction(value) || !value.hasOneUse || is(value, 'load')) return undefined;
    chain.push(value);
    if (is(value, 'call') && allocatorOf(value)?.action === 'alloc') break;
    const isStep = is(value, 'getelementptr') && value.indices.every(({ kind }) => kind === 'int');
    if (mayHaveSideEffects(value) || value.isTerminator) return undefined;
    if (!isStep && value.operandCount !== 1) return undefined;
  }
  return chain;
}
