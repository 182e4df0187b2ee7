/** Naming arguments, blocks and instructions. */
import { enclosingFunction, reportEdit } from '../listeners';
import { isLocal, type LocalValue, type Value } from '../values';
import { writable } from '../writable';

/** LLVM cuts the names of local values to this many bytes. */
export const MAX_LOCAL_NAME_LENGTH = 1024;

/** If the name is taken, the value gets it with a number added. */
export function setName(value: LocalValue, name: string): void {
  if (name === value.name || value.type.kind === 'void') return;
  releaseName(value);
  writable(value).name = name.slice(0, MAX_LOCAL_NAME_LENGTH);
  enterName(value);
  reportEdit('changed', value);
}

/** Gives `value` the name of `from`, which is left without one. */
export function takeName(value: Value, from: LocalValue): void {
  const { name } = from;
  setName(from, '');
  if (isLocal(value)) setName(value, name);
}

export function enterName(value: LocalValue): void {
  const symbols = value.name !== '' && enclosingFunction(value)?.symbols;
  if (symbols) writable(value).name = symbols.claim(value.name, value, MAX_LOCAL_NAME_LENGTH);
}

export function releaseName(value: LocalValue): void {
  if (value.name !== '') enclosingFunction(value)?.symbols.release(value.name);
}
