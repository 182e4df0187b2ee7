/** Deltas that take parameters away from functions, or give them new ones. */
import { AttributeList, AttributeSet, type Attribute } from '../../core/ir/attributes';
import { isComposite } from '../../core/ir/constants';
import {
  replaceAllUses,
  setFunctionAttributes,
  setGlobalAttachments,
  setName,
  setSignature,
} from '../../core/ir/edit';
import type { Argument, IRFunction } from '../../core/ir/function';
import type { CallLike } from '../../core/ir/instruction';
import { isReserved } from '../../core/ir/intrinsics';
import type { Module } from '../../core/ir/module';
import { functionType, scalarType } from '../../core/ir/types';
import type { Use } from '../../core/ir/use';
import { isGlobal, isInstruction, type Value } from '../../core/ir/values';
import { groupedBy } from '../../core/support/lists';
import { isSwiftError } from '../../core/transform/fixed-operands';
import { defineDelta } from '../language';
import { callsOf, isInTailCall, matchingCalls } from './calls';
import { INTERRUPT_HANDLER, isIndispensable, isReplaceable } from './constraints';
import type { IRDelta } from './delta';
import { canDelete, deleteInstruction } from './instructions';
import { isOrdinary, replaceUse, standIn } from './stand-ins';
import { rebuildCall } from '../../core/transform/inline/bundles';

/** Whether its parameters and result can change, as far as its callers and its body care. */
export function hasFreeSignature(fn: IRFunction): boolean {
  return !isReserved(fn) && !isInTailCall(fn) && !isIndispensable(fn);
}

const isInvoked = (fn: IRFunction): boolean => callsOf(fn).some(({ isTerminator }) => isTerminator);

export const argumentsDelta = parameterDelta(
  'arguments',
  'Delete parameters, with their arguments and the instructions that use them',
  (fn) => !isInvoked(fn),
);

export const invokedArguments = parameterDelta(
  'invoked-arguments',
  'Delete parameters of functions that are invoked',
  isInvoked,
);

function parameterDelta(
  name: string,
  summary: string,
  concerns: (fn: IRFunction) => boolean,
): IRDelta {
  return defineDelta({
    name,
    summary,
    find: (module: Module) =>
      [...module.functions]
        .filter((fn) => concerns(fn) && hasFreeSignature(fn))
        .flatMap((fn) => fn.args.filter(canGo)),
    change: deleteParameters,
  });
}

function deleteParameters(chosen: readonly Argument[]): void {
  const byFunction = groupedBy(chosen, (argument) => argument.fn);
  for (const [fn, gone] of byFunction) dropArguments(fn, keeping(gone));
  const users = new Set(chosen.flatMap((argument) => argument.users).filter(isInstruction));
  for (const argument of chosen) replaceAllUses(argument, standIn(argument.type));
  for (const user of users) {
    if (canDelete(user)) deleteInstruction(user);
    else if (user.isTerminator && isOrdinary(user.type)) replaceAllUses(user, standIn(user.type));
  }
  for (const [fn, gone] of byFunction) dropParameters(fn, keeping(gone));
}

function canGo(argument: Argument): boolean {
  const { fn, index, type, attributes } = argument;
  const isHandler = fn.properties.callingConvention === INTERRUPT_HANDLER;
  if (isHandler && index === 0 && fn.args.length > 1) return false;
  // The call that sets such arguments up has counted them.
  if (attributes.has('preallocated')) return callsOf(fn).length === 0;
  if (isSwiftError(argument)) return argument.users.filter(isInstruction).every(canDelete);
  return isOrdinary(type) && !isIndispensable(argument);
}

type PositionFilter = (item: unknown, index: number) => boolean;

function keeping(gone: readonly Argument[]): PositionFilter {
  const dropped = new Set(gone.map(({ index }) => index));
  return (_, index) => !dropped.has(index);
}

/** `allocsize` names parameters by their positions, so it goes too. */
function shortened(
  { fn, result, parameters }: AttributeList,
  isKept: PositionFilter,
): AttributeList {
  return new AttributeList(fn.without('allocsize'), result, parameters.filter(isKept));
}

function dropArguments(fn: IRFunction, isKept: PositionFilter): void {
  const { result, parameters, variadic } = fn.functionType;
  const type = functionType(result, parameters.filter(isKept), variadic);
  // Variadic arguments have no parameter of their own, and go with the first that does.
  const isPassed: PositionFilter = (item, index) =>
    index < parameters.length && isKept(item, index);
  for (const call of matchingCalls(fn)) {
    const attributes = shortened(call.details.attributes, isPassed);
    const details = { attributes, functionType: type, tail: '' } as const;
    rebuildCall(call, { args: call.args.filter(isPassed), details });
  }
}

function dropParameters(fn: IRFunction, isKept: PositionFilter): void {
  setSignature(fn, fn.functionType.result, fn.args.filter(isKept));
  setFunctionAttributes(fn, shortened(fn.attributes, isKept));
  const attachments = fn.attachments.filter(({ kind }) => kind !== 'callback');
  setGlobalAttachments(fn, attachments);
}

/**
 *   define void @f() {                  define void @f(i32 %x) {
 *     %x = load i32, ptr @g       =>      %x1 = load i32, ptr @g
 *     call void @use(i32 %x)              call void @use(i32 %x)
 */
export const operandsToArguments = defineDelta({
  name: 'operands-to-args',
  summary: 'Replace operands by new parameters',
  find: (module: Module) =>
    module.definitions.filter(canGainParameters).flatMap((fn) => {
      const uses = fn.instructions.flatMap((inst) => inst.operandUses);
      return uses.filter(couldBeParameter).map((use) => ({ fn, use }));
    }),
  change(chosen) {
    // Calls are made anew only at the end, since some of the chosen operands are theirs.
    const outdated = [...groupedBy(chosen, ({ fn }) => fn)].map(([fn, targets]) => {
      const calls = matchingCalls(fn);
      const oldCount = fn.args.length;
      const uses = targets.map(({ use }) => use);
      addParameters(fn, uses);
      calls.forEach(numberAnew);
      return { fn, calls, oldCount };
    });
    for (const { fn, calls, oldCount } of outdated) {
      for (const call of calls) passStandIns(call, fn, oldCount);
    }
  },
});

/** The name that llvm-reduce's new call gets, which it makes while the old one is still there. */
function numberAnew(call: CallLike): void {
  if (call.name !== '') setName(call, `${call.name}${++call.fn.symbols.lastSuffix}`);
}

function canGainParameters(fn: IRFunction): boolean {
  if (fn.properties.callingConvention === INTERRUPT_HANDLER && fn.args.length === 0) return false;
  // An `inalloca` parameter has to be the last.
  return !fn.args.at(-1)?.attributes.has('inalloca') && hasFreeSignature(fn);
}

function couldBeParameter(use: Use): boolean {
  const { value } = use;
  const isAddress = isGlobal(value) || (isComposite(value) && value.tracksUses);
  return (isInstruction(value) || isAddress) && isReplaceable(use);
}

function addParameters(fn: IRFunction, uses: readonly Use[]): void {
  const byValue = groupedBy(uses, (use) => use.value);
  const values = [...byValue.keys()];
  const names = values.map(({ name }) => name);
  const oldCount = fn.args.length;
  setSignature(fn, fn.functionType.result, [...fn.args, ...values.map(({ type }) => type)]);
  const own = fn.args.slice(0, oldCount).map(({ attributes }) => attributes);
  const { fn: ofFunction, result } = fn.attributes;
  const parameters = [...own, ...values.map(promisesOf)];
  setFunctionAttributes(fn, new AttributeList(ofFunction, result, parameters));

  // The parameter takes the name, and the instruction gets it back with a number added.
  const displaced = fn.instructions.filter((inst) => byValue.has(inst));
  const displacedNames = displaced.map(({ name }) => name);
  for (const inst of displaced) setName(inst, '');
  fn.symbols.lastSuffix = 0;
  values.forEach((value, index) => {
    const parameter = fn.args[oldCount + index];
    setName(parameter, names[index]);
    for (const use of byValue.get(value) ?? []) replaceUse(use, parameter);
  });
  displaced.forEach((inst, index) => setName(inst, displacedNames[index]));
}

/** What the metadata of a load says about its result, said by attributes. */
function promisesOf(value: Value): AttributeSet {
  if (value.kind !== 'instruction') return AttributeSet.EMPTY;
  const attributes = value.attachments.flatMap(({ kind, node }): Attribute | [] => {
    const [first = 0n, last = 0n] = [node.integerAt(0), node.integerAt(node.operands.length - 1)];
    if (kind === 'nonnull' || kind === 'noundef') return { name: kind };
    if (kind === 'range' && first !== last) {
      return { name: kind, type: scalarType(value.type), numbers: [first, last] };
    }
    const isAmount = ['align', 'dereferenceable', 'dereferenceable_or_null'].includes(kind);
    return isAmount && first > 0n ? { name: kind, numbers: [first] } : [];
  });
  return AttributeSet.of(attributes);
}

/** The new arguments go before any variadic ones. */
function passStandIns(call: CallLike, fn: IRFunction, oldCount: number): void {
  const added = fn.args.slice(oldCount).map(({ type }) => standIn(type));
  const inserting = <T>(all: readonly T[], items: readonly T[]): T[] => {
    return [...all.slice(0, oldCount), ...items, ...all.slice(oldCount)];
  };
  const old = call.details.attributes;
  const parameters = inserting(
    call.args.map((_, index) => old.parameter(index)),
    added.map(() => AttributeSet.EMPTY),
  );
  rebuildCall(call, {
    args: inserting(call.args, added),
    details: {
      attributes: new AttributeList(old.fn, old.result, parameters),
      functionType: fn.functionType,
      callingConvention: fn.properties.callingConvention,
      tail: '',
    },
  });
}
