/** What is known of the value that a function returns. */
import { isExactDefinition } from '../../../core/analysis/global-uses';
import { Captured, findCaptures } from '../../../core/analysis/captures';
import { declaredAlignment } from '../../../core/analysis/pointers';
import { isNeverUndefOrPoison } from '../../../core/analysis/poison';
import { possibleClasses } from '../../../core/analysis/values/float-classes';
import { isKnownNonZero } from '../../../core/analysis/values/non-zero';
import { queryAnywhere, queryByDefinition } from '../../../core/analysis/values/query';
import { evidentRange } from '../../../core/analysis/values/value-range';
import { basePointer } from '../../../core/ir/base-pointer';
import { isNullValue, isUndefOrPoison } from '../../../core/ir/constants';
import { argumentAttribute, resultAttribute } from '../../../core/ir/effects';
import { Flag } from '../../../core/ir/flags';
import type { IRFunction } from '../../../core/ir/function';
import { is, isCallLike } from '../../../core/ir/instruction';
import { scalarWidth, VOID } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { IntegerRange } from '../../../core/numeric/range';
import { why } from '../../reason';
import { choicesOf, returnedValues, type Group } from './group';

export function inferReturnedArgument(group: Group): void {
  for (const fn of group.exactMembers) {
    if (fn.args.some(({ attributes }) => attributes.has('returned'))) continue;
    const [only, other] = new Set(returnedValues(fn).map(plainestName));
    if (other || only?.kind !== 'argument' || only.type !== fn.functionType.result) continue;
    group.markArgument(only, { name: 'returned' }, 'every ret gives it back');
  }
}

/** Looks through casts, and through calls that return their argument. */
function plainestName(start: Value): Value {
  if (start.type.kind !== 'pointer') return start;
  const seen = new Set([basePointer(start)]);
  let value = start;
  for (value of seen) {
    const call = value;
    if (!isCallLike(call)) break;
    const returned = call.args.find((_, index) => argumentAttribute(call, index, 'returned'));
    if (returned) seen.add(basePointer(returned));
  }
  return value;
}

export function inferNoUndef(group: Group): void {
  for (const fn of group.members) {
    if (fn.attributes.result.has('noundef')) continue;
    // The sanitizer needs a declaration and its definition to agree.
    if (!isExactDefinition(fn) || fn.attributes.fn.has('sanitize_memory')) return;
    if (fn.functionType.result === VOID) continue;
    const isDefined = (value: Value): boolean =>
      isNeverUndefOrPoison(value) && keepsPromises(value, fn);
    if (!returnedValues(fn).every(isDefined)) continue;
    if (mayReturnExcludedClass(fn)) {
      group.cx.note(
        why`LLVM 22 marks the result of ${fn} noundef, though nofpclass may make it poison`,
      );
    } else group.markResult(fn, 'noundef', 'no value that it returns can be undef or poison');
  }
}

function mayReturnExcludedClass(fn: IRFunction): boolean {
  const excluded = Number(fn.attributes.result.number('nofpclass') ?? 0n);
  const query = queryAnywhere(fn.module.layout);
  return (
    excluded !== 0 && returnedValues(fn).some((value) => possibleClasses(value, query) & excluded)
  );
}

/** A result that breaks an attribute becomes poison. */
function keepsPromises(value: Value, { attributes: { result }, module }: IRFunction): boolean {
  const query = queryAnywhere(module.layout);
  if (result.has('nonnull') && !isKnownNonZero(value, query)) return false;
  if (declaredAlignment(module.layout, value) < (result.number('align') ?? 1n)) return false;
  const [lower, upper] = result.get('range')?.numbers ?? [];
  if (lower === undefined) return true;
  const promised = IntegerRange.halfOpen(scalarWidth(value.type), lower, upper);
  return promised.contains(evidentRange(value, query));
}

/** The pointers that this one is chosen from or computed from. */
function sourcesOf(value: Value): Value[] | undefined {
  const isStep = is(value, 'getelementptr') || is(value, 'bitcast') || is(value, 'addrspacecast');
  return isStep ? [value.operand(0)] : choicesOf(value);
}

function lackingResult({ members }: Group, name: string): IRFunction[] {
  return members.filter(({ attributes, functionType }) => {
    return functionType.result.kind === 'pointer' && !attributes.result.has(name);
  });
}

export function inferNoAlias(group: Group): void {
  const open = lackingResult(group, 'noalias');
  if (!open.every((fn) => isExactDefinition(fn) && returnsNewMemory(fn, group))) return;
  for (const fn of open) {
    group.markResult(fn, 'noalias', 'it is new memory or null, and no other pointer to it is kept');
  }
}

function returnsNewMemory(fn: IRFunction, group: Group): boolean {
  const values = new Set(returnedValues(fn));
  for (const value of values) {
    const sources = sourcesOf(value);
    for (const source of sources ?? []) values.add(source);
    if (sources || isNullValue(value) || isUndefOrPoison(value)) continue;
    if (value.kind !== 'instruction') return false;
    const isAllocation = isCallLike(value) && resultAttribute(value, 'noalias') !== undefined;
    if (!isAllocation && !is(value, 'alloca') && !group.callsMember(value)) return false;
    const isKept = findCaptures(value)?.some(({ inst, components }) => {
      return (
        inst.opcode !== 'ret' &&
        !(isAllocation && is(inst, 'icmp') && components === Captured.isNull)
      );
    });
    if (isKept ?? true) return false;
  }
  return true;
}

export function inferNonNull(group: Group): void {
  const because = 'no pointer that it returns can be null';
  const hopeful: IRFunction[] = [];
  let holdsOfAll = true;
  for (const fn of lackingResult(group, 'nonnull')) {
    if (!isExactDefinition(fn)) return;
    const verdict = nullnessOfResult(fn, group);
    if (verdict === 'never null') group.markResult(fn, 'nonnull', because);
    else if (verdict === 'as the group') hopeful.push(fn);
    else holdsOfAll = false;
  }
  if (holdsOfAll) for (const fn of hopeful) group.markResult(fn, 'nonnull', because);
}

function nullnessOfResult(fn: IRFunction, group: Group): 'never null' | 'as the group' | 'unknown' {
  const values = new Set(returnedValues(fn));
  const query = queryByDefinition(fn.module.layout);
  let restsOnGroup = false;
  for (const value of values) {
    if (isKnownNonZero(value, query)) continue;
    const mayWrap = is(value, 'getelementptr') && !value.has(Flag.inbounds);
    const sources = mayWrap ? undefined : sourcesOf(value);
    if (sources) for (const source of sources) values.add(source);
    else if (group.callsMember(value)) restsOnGroup = true;
    else return 'unknown';
  }
  return restsOnGroup ? 'as the group' : 'never null';
}
