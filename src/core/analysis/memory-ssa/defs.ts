/** The MemoryDefs of each block, in order. A list is made when first needed, and follows edits. */
import { callsIntrinsic } from '../../facts/intrinsics';
import { comesBefore, type BasicBlock } from '../../ir/block';
import { mayTouchMemory, mayWriteMemory } from '../../ir/effects';
import type { IRFunction } from '../../ir/function';
import { isCallLike, type Instruction } from '../../ir/instruction';
import { listenToEdits, type EditKind, type EditSubject } from '../../ir/listeners';
import { Access, accessAnywhere } from '../../ir/memory-effects';
import { countLeading } from '../../support/bisect';
import { AliasAnalysis } from '../alias';

/** After this many edits with no question between them, it stops listening and starts afresh. */
const MAX_UNASKED_EDITS = 1000;

export class BlockDefs {
  /** Goes up when a block may have got its first def. */
  gains = 0;
  /** Goes up when a block has lost its last. */
  losses = 0;
  private readonly aliases: AliasAnalysis;
  private readonly lists = new Map<BasicBlock, Instruction[]>();
  private readonly listOf = new Map<Instruction, Instruction[]>();
  /** New, moved or changed since the last question. */
  private readonly pending = new Set<Instruction>();
  private unaskedEdits = 0;
  private declarationsVersion = -1;
  private stopListening: (() => void) | undefined;

  constructor(private readonly fn: IRFunction) {
    this.aliases = new AliasAnalysis(fn);
  }

  /** A volatile or ordered load counts as a def, so that other accesses keep their side of it. */
  kindOf(inst: Instruction): 'def' | 'use' | undefined {
    if (!mayTouchMemory(inst) || callsIntrinsic(inst, 'pretendsToWrite')) return undefined;
    if (!isCallLike(inst)) return mayWriteMemory(inst) ? 'def' : 'use';
    const access = accessAnywhere(this.aliases.effectsOf(inst));
    if (access & Access.write) return 'def';
    return access === Access.none ? undefined : 'use';
  }

  /** Call it before a question, if there may have been an edit since the last. */
  catchUp(): void {
    // The attributes of callees decide which calls are defs.
    const { declarationsVersion } = this.fn.module;
    if (declarationsVersion !== this.declarationsVersion) this.forget();
    this.declarationsVersion = declarationsVersion;
    this.stopListening ??= listenToEdits(this.fn, {
      edited: (kind, subject) => this.noteEdit(kind, subject),
    });
    if (this.unaskedEdits === 0) return;
    this.unaskedEdits = 0;
    for (const inst of this.pending) {
      if (this.kindOf(inst) === 'def') this.add(inst);
      else this.remove(inst);
    }
    this.pending.clear();
  }

  in(block: BasicBlock): readonly Instruction[] {
    const known = this.lists.get(block);
    if (known) return known;
    const defs: Instruction[] = [];
    for (let inst = block.first; inst; inst = inst.next) {
      if (this.kindOf(inst) !== 'def') continue;
      defs.push(inst);
      this.listOf.set(inst, defs);
    }
    this.lists.set(block, defs);
    return defs;
  }

  /** The nearest def above an instruction in its block. */
  above(inst: Instruction): Instruction | undefined {
    const defs = this.in(inst.block);
    const count = countAbove(defs, inst);
    return count > 0 ? defs[count - 1] : undefined;
  }

  private noteEdit(kind: EditKind, subject: EditSubject): void {
    if (subject.kind === 'block' && kind === 'erased') this.lists.delete(subject);
    if (subject.kind !== 'instruction' || !(subject.info.memory || isCallLike(subject))) return;
    if (kind === 'erased' || kind === 'moved') this.remove(subject);
    if (kind === 'erased') this.pending.delete(subject);
    else this.pending.add(subject);
    if (++this.unaskedEdits > MAX_UNASKED_EDITS) this.forget();
  }

  private add(def: Instruction): void {
    const defs = def.parent && this.lists.get(def.parent);
    if (!defs || this.listOf.has(def)) return;
    if (defs.length === 0) this.gains++;
    defs.splice(countAbove(defs, def), 0, def);
    this.listOf.set(def, defs);
  }

  private remove(def: Instruction): void {
    const defs = this.listOf.get(def);
    if (!defs) return;
    defs.splice(defs.indexOf(def), 1);
    this.listOf.delete(def);
    if (defs.length === 0) this.losses++;
  }

  private forget(): void {
    this.stopListening?.();
    this.stopListening = undefined;
    for (const known of [this.lists, this.listOf, this.pending]) known.clear();
    this.gains++;
  }
}

function countAbove(defs: readonly Instruction[], inst: Instruction): number {
  return countLeading(defs, (def) => comesBefore(def, inst));
}
