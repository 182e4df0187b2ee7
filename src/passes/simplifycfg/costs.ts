/** Asks for target costs, and tells the user where irlab has to guess them. */
import { costOf, isCostModelled, selectCost } from '../../core/analysis/cost';
import type { BasicBlock } from '../../core/ir/block';
import { mayHaveSideEffects } from '../../core/ir/effects';
import type { IRFunction } from '../../core/ir/function';
import { intrinsicOf, type Instruction, type Phi } from '../../core/ir/instruction';
import type { Module } from '../../core/ir/module';
import type { Value } from '../../core/ir/values';
import { why, type Reason } from '../reason';
import type { Context } from './options';

const warned = new WeakSet<Module>();

export function costFor(inst: Instruction, cx: Context): number {
  if (!isCostModelled(inst)) reportGuess(inst.fn.module, why`the cost of ${inst}`, cx);
  return costOf(inst);
}

export function selectCostFor(phi: Phi, cx: Context): number {
  const { module } = phi.fn;
  if (!isCostModelled(phi)) reportGuess(module, why`the cost of a select for ${phi}`, cx);
  return selectCost(module, phi.type);
}

/** Once for a module is enough: a guess is the same wherever it is made. */
export function reportGuess(module: Module, what: Reason, cx: Context): void {
  if (warned.has(module)) return;
  warned.add(module);
  cx.note(why`irlab only estimates ${what} on ${module.triple}, so opt may decide otherwise`);
}

export function reportConditionalFaulting(fn: IRFunction, cx: Context): void {
  const features = fn.attributes.fn.string('target-features')?.split(',') ?? [];
  if (!cx.options.conditionalFaulting || !features.includes('+cf')) return;
  cx.note(
    why`irlab does not model hoist-loads-stores-with-cond-faulting: opt may turn conditional loads and stores of ${fn} into masked ones`,
  );
}

/** Whether an integer of this many bits fits in one of the machine's registers. */
export function fitsRegister({ layout }: Module, bits: number | bigint): boolean {
  return layout.nativeWidths.some((width) => bits <= width);
}

/**
 * The instructions of a block that serve only an `llvm.assume`. They become no machine code, and
 * so do not count towards its size.
 */
export function assumptionsIn(body: readonly Instruction[]): Set<Value> {
  const found = new Set<Value>();
  for (const inst of body.toReversed()) {
    const servesOnlyThem = !mayHaveSideEffects(inst) && inst.users.every((u) => found.has(u));
    if (servesOnlyThem || intrinsicOf(inst) === 'llvm.assume') found.add(inst);
  }
  return found;
}

/** The body of the block, unless it is so long that no rewrite would copy or hoist it. */
export function shortBodyOf(block: BasicBlock): Instruction[] | undefined {
  const body: Instruction[] = [];
  for (let inst = block.first; inst?.next; inst = inst.next) {
    if (body.push(inst) > LONGEST_BODY) return undefined;
  }
  return body;
}

const LONGEST_BODY = 256;

/** A marker for sample profiling, which must not change what is optimized. */
export function isProbe(inst: Instruction): boolean {
  return intrinsicOf(inst) === 'llvm.pseudoprobe';
}
