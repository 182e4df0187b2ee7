/** Which declared functions an optimizer may know more of than their attributes say. */
import { isLibraryName, isNoBuiltin } from '../../core/facts/library';
import type { IRFunction } from '../../core/ir/function';
import type { CallLike } from '../../core/ir/instruction';

/** Of the library's ways to the operating system, it knows only attributes. */
const SYSTEM_NAMES = String.raw`
  (f|p|fd)?(open|close)(64|dir)? [fp]?read(_unlocked|link)? p?write f(seek|tell)o?(64)? f[gs]etpos(64)?
  f?get(c|char|s)(_unlocked)? (_IO_|un)getc (__isoc99_)?v?[fs]?scanf f(eof|error|ileno) clearerr
  [fl]?stat(vfs)?(64)? (get|unset)env system rewind remove rename unlink (mk|rm)dir setv?buf
  gettimeofday times mktime qsort __cxa_throw _ZSt9terminatev`;
const SYSTEM = new RegExp(`^(${SYSTEM_NAMES.trim().split(/\s+/).join('|')})$`);
/** These are not in the table of library functions, but are folded or added by some pass. */
const OTHERS = /^(__llvm|__cxa_guard|_Z(n[wa]|d[la]))|^(hton|ntoh)[ls]$/;

/** Whether attributes say that the call is of a function of the program's own, whatever its name. */
export function isOwnFunction({ name }: IRFunction, call: CallLike): boolean {
  const { fn } = call.fn.attributes;
  const isOff = (fn.string('no-builtins') ?? fn.string(`no-builtin-${name}`)) !== undefined;
  return isOff || isNoBuiltin(call);
}

export function isUnderstood(callee: IRFunction, call: CallLike): boolean {
  const name = callee.name.replace('\x01', '');
  const isKnown = isLibraryName(name) ? !SYSTEM.test(name) : OTHERS.test(name);
  return isKnown && !isOwnFunction(callee, call);
}
