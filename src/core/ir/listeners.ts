/**
 * Every edit primitive reports here. That one fact gives irlab its reasons, its diffs, its cached
 * analyses and its protection against passes that never finish.
 */
import { spendFuel } from '../support/fuel';
import type { BasicBlock } from './block';
import type { IRFunction } from './function';
import type { GlobalValue } from './globals';
import type { Instruction } from './instruction';
import type { Module } from './module';
import { isLinked, type Use } from './use';
import { isGlobal, type LocalValue, type User, type Value } from './values';
import { writable } from './writable';

/** An instruction is `described` when only the debug records above it change. */
export type EditKind = 'inserted' | 'erased' | 'moved' | 'changed' | 'replaced' | 'described';
export type EditSubject = LocalValue | GlobalValue;

/** It is called in the middle of edits, when the IR may be invalid: it takes notes, and no more. */
export interface EditListener {
  /**
   * Called after an edit, but before an erased value leaves its block. `replacement` is given when
   * all uses of `subject` were replaced; each of its users has been reported as changed by then.
   */
  edited?(kind: EditKind, subject: EditSubject, replacement?: Value): void;
  /**
   * `operand` has lost a use, as `user` took another value in its place, or is being erased. Plain
   * constants have no uses to lose.
   */
  operandDropped?(user: Instruction, operand: Value): void;
  /** In the function that `original` is being copied to, `copy` stands for it. */
  copied?(original: Value, copy: Value): void;
  /** The terminator has gained an edge to `to`, or is about to lose one. */
  edgeChanged?(terminator: Instruction, to: BasicBlock, count: 1 | -1): void;
}

/** Tells `listener` of every edit in `scope`, until the function that it returns is called. */
export function listenToEdits(scope: Module | IRFunction, listener: EditListener): () => void {
  writable(scope).listeners = [...scope.listeners, listener];
  return () => {
    writable(scope).listeners = scope.listeners.filter((other) => other !== listener);
  };
}

/** Tells `listener` of every edit that `work` makes. */
export function whileListening<T>(
  scope: Module | IRFunction,
  listener: EditListener,
  work: () => T,
): T {
  const stop = listenToEdits(scope, listener);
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

export function reportCopies(module: Module, copies: ReadonlyMap<Value, Value>): void {
  for (const listener of module.listeners) {
    for (const [original, copy] of listener.copied ? copies : []) listener.copied?.(original, copy);
  }
}

/** Edits of something that is in no function or module yet go unreported. */
export function reportEdit(kind: EditKind, subject: EditSubject, replacement?: Value): void {
  spendFuel();
  const fn = enclosingFunction(subject);
  if (fn) {
    writable(fn).version += 1;
    const isTerminator = subject.kind === 'instruction' && subject.isTerminator;
    const staysInPlace = kind === 'changed' || kind === 'described';
    if ((subject.kind === 'block' || isTerminator) && !staysInPlace) noteEdgeChange(fn);
    for (const listener of fn.listeners) listener.edited?.(kind, subject, replacement);
  }
  const module = isGlobal(subject) ? subject.parent : fn?.parent;
  if (!module) return;
  writable(module).version += 1;
  if (changesDeclaration(kind, subject)) writable(module).declarationsVersion += 1;
  for (const listener of module.listeners) listener.edited?.(kind, subject, replacement);
}

/** Nothing can have read a new global. A function's only block decides whether it has a body. */
function changesDeclaration(kind: EditKind, subject: EditSubject): boolean {
  if (subject.kind !== 'block') return isGlobal(subject) && kind !== 'inserted';
  return !subject.previous && !subject.next && (kind === 'inserted' || kind === 'erased');
}

export function reportDroppedOperand(user: User, operand: Value): void {
  if (user.kind !== 'instruction' || !operand.tracksUses) return;
  const fn = user.parent?.parent;
  if (!fn) return;
  for (const listener of fn.listeners) listener.operandDropped?.(user, operand);
  for (const listener of fn.parent?.listeners ?? []) listener.operandDropped?.(user, operand);
}

/** For a use that has just been made, or is about to end. Most are no edge, and are ignored. */
export function reportEdge(use: Use, count: 1 | -1): void {
  const { user, value } = use;
  if (value.kind !== 'block' || user.kind !== 'instruction') return;
  if (!user.isTerminator || !isLinked(use)) return;
  const fn = user.parent?.parent;
  if (!fn) return;
  noteEdgeChange(fn);
  for (const listener of fn.listeners) listener.edgeChanged?.(user, value, count);
  for (const listener of fn.parent?.listeners ?? []) listener.edgeChanged?.(user, value, count);
}

/** For an instruction that has just come into a block of a function, or is about to leave one. */
export function reportEdges(inst: Instruction, count: 1 | -1): void {
  if (inst.isTerminator) for (const use of inst.operandUses) reportEdge(use, count);
}

export function noteEdgeChange(fn: IRFunction | undefined): void {
  if (fn) writable(fn).cfgVersion += 1;
}
