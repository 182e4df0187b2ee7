/** Changing the type of a function, or of a value in it, in place. */
import { invariant } from '../../support/invariant';
import { Argument, type IRFunction } from '../function';
import { poison } from '../constants';
import type { Instruction } from '../instruction';
import { reportEdit } from '../listeners';
import { functionType, type Type } from '../types';
import { writable } from '../writable';
import { releaseName } from './names';

/** Its operands, its users and a parameter's function are the caller's to mend. */
export function setType(value: Argument | Instruction, type: Type): void {
  for (const mention of value.metadataUses?.slice() ?? []) mention.retarget(poison(value.type));
  writable<Argument | Instruction>(value).type = type;
  reportEdit('changed', value);
}

/**
 * Each parameter is one that the function has, or the type of a new one. Those that are left out
 * must be unused. Calls, returns and attributes are the caller's to mend.
 */
export function setSignature(
  fn: IRFunction,
  result: Type,
  parameters: readonly (Argument | Type)[],
  variadic = fn.functionType.variadic,
): void {
  const args = parameters.map((parameter, index) => {
    if (parameter.kind !== 'argument') return new Argument(parameter, fn, index);
    writable(parameter).index = index;
    return parameter;
  });
  for (const old of fn.args) {
    if (args[old.index] === old) continue;
    invariant(!old.hasUses, 'a removed parameter has no uses');
    releaseName(old);
  }
  const types = args.map(({ type }) => type);
  const type = functionType(result, types, variadic);
  Object.assign(fn, { args, functionType: type, valueType: type });
  reportEdit('changed', fn);
}
