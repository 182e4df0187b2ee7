/**
 * Every edit primitive reports here. That one fact gives irlab its reasons, its diffs, its cached
 * analyses and its protection against passes that never finish.
 */
import { spendFuel } from '../support/fuel';
import type { IRFunction } from './function';
import type { GlobalValue } from './globals';
import type { LocalValue, Value } from './values';
import { writable } from './writable';

export type EditKind = 'inserted' | 'erased' | 'moved' | 'changed' | 'replaced';
export type EditSubject = LocalValue | GlobalValue;

export interface EditObserver {
  /** `replacement` is given when all uses of `subject` were replaced. */
  edited(kind: EditKind, subject: EditSubject, replacement?: Value): void;
}

/** The function that a value is in, or is. */
export function enclosingFunction(value: EditSubject): IRFunction | undefined {
  if (value.kind === 'instruction') return value.parent?.parent;
  if (value.kind === 'block') return value.parent;
  if (value.kind === 'argument') return value.fn;
  return value.kind === 'function' ? value : undefined;
}

/** Edits of something that is in no function or module yet go unreported. */
export function reportEdit(kind: EditKind, subject: EditSubject, replacement?: Value): void {
  spendFuel();
  const fn = enclosingFunction(subject);
  if (fn) {
    writable(fn).version += 1;
    const isTerminator = subject.kind === 'instruction' && subject.isTerminator;
    if (subject.kind === 'block' || (isTerminator && kind !== 'changed')) noteEdgeChange(fn);
    fn.parent?.observer?.edited(kind, subject, replacement);
  } else if (subject.kind === 'variable' || subject.kind === 'alias' || subject.kind === 'ifunc') {
    subject.parent?.observer?.edited(kind, subject, replacement);
  }
}

export function noteEdgeChange(fn: IRFunction | undefined): void {
  if (fn) writable(fn).cfgVersion += 1;
}
