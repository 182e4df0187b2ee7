/**
 * The functions of C's and C++'s libraries that an optimizer knows by name.
 *
 * A call means such a function only if the name and the prototype fit, the target's library has it,
 * and nothing turns it off: `nobuiltin` on the call or the callee, `"no-builtins"` or
 * `"no-builtin-NAME"` on the caller, or `opt -disable-builtin=NAME`.
 *
 *   if (calledLibraryFunction(call) === 'strlen') ...
 *
 * To declare or call one, see `core/transform/library-calls.ts`.
 */
import type { IRFunction } from '../../ir/function';
import type { CallLike } from '../../ir/instruction';
import type { Module } from '../../ir/module';
import type { Operation } from '../../ir/operation';
import { ATTRIBUTE_ROWS, AVAILABILITY_ROWS, LIBRARY_ROWS, PLATFORMS } from './functions.generated';
import { platformOf, type Platform } from './platforms';
import { fitsPrototype, type Prototype } from './prototypes';

export { intTypeOf, longTypeOf, sizeTypeOf } from './prototypes';

export type LibraryName = keyof typeof LIBRARY_ROWS;

export const LIBRARY_NAMES = Object.keys(LIBRARY_ROWS) as readonly LibraryName[];

const NAMES: ReadonlySet<string> = new Set(LIBRARY_NAMES);
const prototypes = new Map<LibraryName, Prototype>();

export function isLibraryName(name: string): name is LibraryName {
  return NAMES.has(name);
}

export function prototypeOf(name: LibraryName): Prototype {
  let prototype = prototypes.get(name);
  if (!prototype) prototypes.set(name, (prototype = LIBRARY_ROWS[name][0].split(' ')));
  return prototype;
}

/** As they are written in the language: the function's, its result's, and each parameter's. */
export function attributeTextsOf(name: LibraryName): readonly string[] {
  return ATTRIBUTE_ROWS[LIBRARY_ROWS[name][1]];
}

let latest: { triple: string; platform: Platform } = { triple: '', platform: 'unknown' };

function platformOfModule({ triple }: Module): Platform {
  if (latest.triple !== triple) latest = { triple, platform: platformOf(triple) };
  return latest.platform;
}

/** Whether code in this function may rely on the name meaning the library's function. */
export function isAvailable(name: LibraryName, { attributes, module }: IRFunction): boolean {
  if (attributes.fn.string('no-builtins') !== undefined) return false;
  if (attributes.fn.string(`no-builtin-${name}`) !== undefined) return false;
  const marks = AVAILABILITY_ROWS[LIBRARY_ROWS[name][2]];
  return module.builtins.get(name) ?? marks[PLATFORMS.indexOf(platformOfModule(module))] === 'x';
}

/**
 * The library function that has this one's name and prototype, whether or not it is available.
 * A function with local linkage is the program's own.
 */
export function libraryNameOf(fn: IRFunction): LibraryName | undefined {
  // `\01` only tells the assembler to leave the name as it is.
  const name = fn.name.startsWith('\x01') ? fn.name.slice(1) : fn.name;
  if (!isLibraryName(name) || fn.hasLocalLinkage) return undefined;
  return fitsPrototype(prototypeOf(name), fn.functionType, fn.module) ? name : undefined;
}

/** `builtin` on a call overrules `nobuiltin` on its callee, as for C++'s `new` expression. */
export function isNoBuiltin(call: Operation): boolean {
  const own = call.details.attributes?.fn;
  if (own?.has('builtin')) return false;
  const callee = call.operands.at(-1);
  if (callee?.kind === 'function' && callee.attributes.fn.has('nobuiltin')) return true;
  return own?.has('nobuiltin') ?? false;
}

/** The library function that a call is sure to mean. */
export function calledLibraryFunction(call: CallLike): LibraryName | undefined {
  const callee = call.calledFunction;
  return callee && libraryFunctionIn(call.fn, callee, call);
}

/** The same, for a call in `caller` that may have no instruction. */
export function libraryFunctionIn(
  caller: IRFunction,
  callee: IRFunction,
  call: Operation,
): LibraryName | undefined {
  const name = libraryNameOf(callee);
  if (name === undefined || callee.functionType !== call.details.functionType) return undefined;
  return !isNoBuiltin(call) && isAvailable(name, caller) ? name : undefined;
}

/** The name to link against, which on Apple's systems is not always the standard one. */
export function symbolOf(name: LibraryName, module: Module): string {
  const platform = platformOfModule(module);
  if (name === 'exp10' || name === 'exp10f') {
    return /^(macos|ios)/.test(platform) ? `__${name}` : name;
  }
  const hasTwoVersions = /^i\d86-\w+-(macosx?10\.([7-9]|1\d)|darwin1[1-9])/.test(module.triple);
  return hasTwoVersions && (name === 'fwrite' || name === 'fputs') ? `${name}$UNIX2003` : name;
}

/** Whether a pass may add a call of it to this function: the name must be free, or be the right one. */
export function canEmit(name: LibraryName, caller: IRFunction): boolean {
  if (!isAvailable(name, caller)) return false;
  const { module } = caller;
  const existing = module.symbols.get(symbolOf(name, module));
  if (!existing) return true;
  if (existing.kind !== 'function' || existing.hasLocalLinkage) return false;
  return fitsPrototype(prototypeOf(name), existing.functionType, module);
}
