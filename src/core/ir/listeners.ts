/**
 * Every edit primitive reports here. That one fact gives irlab its reasons, its diffs, its cached
 * analyses and its protection against passes that never finish.
 */
import { spendFuel } from '../support/fuel';
import type { IRFunction } from './function';
import type { GlobalValue } from './globals';
import type { Instruction } from './instruction';
import type { Module } from './module';
import { isGlobal, type LocalValue, type User, type Value } from './values';
import { writable } from './writable';

export type EditKind = 'inserted' | 'erased' | 'moved' | 'changed' | 'replaced';
export type EditSubject = LocalValue | GlobalValue;

/** It is called in the middle of edits, when the IR may be invalid: it takes notes, and no more. */
export interface EditListener {
  /**
   * Called after an edit, but before an erased value leaves its block. `replacement` is given when
   * all uses of `subject` were replaced; each of its users has been reported as changed by then.
   */
  edited(kind: EditKind, subject: EditSubject, replacement?: Value): void;
  /**
   * `operand` has lost a use, as `user` took another value in its place, or is being erased. Plain
   * constants have no uses to lose.
   */
  operandDropped?(user: Instruction, operand: Value): void;
}

/** Tells `listener` of every edit in the module, until the function that it returns is called. */
export function listenToEdits(module: Module, listener: EditListener): () => void {
  writable(module).listeners = [...module.listeners, listener];
  return () => {
    writable(module).listeners = module.listeners.filter((other) => other !== listener);
  };
}

/** Tells `listener` of every edit that `work` makes. */
export function whileListening<T>(module: Module, listener: EditListener, work: () => T): T {
  const stop = listenToEdits(module, listener);
  try {
    return work();
  } finally {
    stop();
  }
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
  }
  const module = isGlobal(subject) ? subject.parent : fn?.parent;
  if (!module) return;
  for (const listener of module.listeners) listener.edited(kind, subject, replacement);
}

export function reportDroppedOperand(user: User, operand: Value): void {
  if (user.kind !== 'instruction' || !operand.tracksUses) return;
  const module = user.parent?.parent?.parent;
  if (!module) return;
  for (const listener of module.listeners) listener.operandDropped?.(user, operand);
}

export function noteEdgeChange(fn: IRFunction | undefined): void {
  if (fn) writable(fn).cfgVersion += 1;
}
