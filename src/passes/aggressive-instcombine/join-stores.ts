/**
 * The pieces of one number that are stored side by side can be stored at once.
 *
 *   p[0] = trunc(x); p[1] = trunc(x >>u 8)     =>     store i16 trunc(x), ptr %p
 */
import { AliasAnalysis } from '../../core/analysis/alias';
import { wholeObject } from '../../core/analysis/alias/location';
import { baseAndOffset } from '../../core/analysis/pointers';
import { BasicBlock } from '../../core/ir/block';
import { Builder } from '../../core/ir/builder';
import { integerOfType } from '../../core/ir/constants';
import { createStore } from '../../core/ir/create';
import { erase } from '../../core/ir/edit';
import { alwaysContinues, isSimpleAccess, mayTouchMemory } from '../../core/ir/effects';
import { is, type Instruction, type Store } from '../../core/ir/instruction';
import { integerType } from '../../core/ir/types';
import type { Value } from '../../core/ir/values';
import { match } from '../../core/pattern/match';
import { mergeLocations } from '../../core/transform/merge-instructions';
import type { PassContext } from '../pass';
import { why } from '../reason';
import { isQuickAccess, joinScopes } from './idiom';

/** A store of the bits of `source` from place `shift` on, at `offset` bytes from `base`. */
interface Piece {
  readonly store: Store;
  readonly source: Value;
  readonly shift: bigint;
  readonly width: bigint;
  readonly base: Value;
  readonly offset: bigint;
}

function pieceOf(store: Instruction): Piece | undefined {
  if (!is(store, 'store') || !isSimpleAccess(store) || !is(store.value, 'trunc')) return undefined;
  const { type, value } = store.value;
  if (type.kind !== 'integer' || type.width % 8 !== 0) return undefined;
  const { x: source, C: shift } = match(value, 'x >>u C') ?? { x: value, C: 0n };
  const { base, offset } = baseAndOffset(store.fn.module.layout, store.pointer);
  return { store, source, shift, width: BigInt(type.width), base, offset };
}

export function joinStores(block: BasicBlock, cx: PassContext<unknown>): void {
  if (block.fn.module.layout.bigEndian) return;
  let group: Piece[] = [];
  for (const inst of [...block.instructions]) {
    const [first] = group;
    const piece = pieceOf(inst);
    const goesOn = piece
      ? piece.base === first?.base && piece.source === first.source
      : !first || !interferes(inst, first.base);
    if (!goesOn) {
      joinGroup(group, cx);
      group = [];
    }
    if (piece) group.push(piece);
  }
  joinGroup(group, cx);
}

function interferes(inst: Instruction, base: Value): boolean {
  if (!alwaysContinues(inst)) return true;
  return mayTouchMemory(inst) && new AliasAnalysis(inst.fn).access(inst, wholeObject(base)) !== 0;
}

/** Nothing between these stores looks at their memory, so they may run in any order unless they overlap. */
function joinGroup(group: readonly Piece[], cx: PassContext<unknown>): void {
  const runs: Piece[][] = [];
  for (const piece of group.toSorted((a, b) => Number(a.offset - b.offset))) {
    const last = runs.at(-1)?.at(-1);
    const gap = last && 8n * (piece.offset - last.offset) - last.width;
    if (gap !== undefined && gap < 0n) return;
    if (last && gap === 0n && piece.shift === last.shift + last.width) runs.at(-1)?.push(piece);
    else runs.push([piece]);
  }
  for (const run of runs) if (run.length > 1) joinRun(run, cx);
}

function joinRun(run: readonly Piece[], cx: PassContext<unknown>): void {
  const [{ store: first, source, shift }] = run;
  const width = run.reduce((sum, piece) => sum + Number(piece.width), 0);
  if (!isQuickAccess(first.fn, width)) return;
  const stores = run.map(({ store }) => store);
  cx.rewrite(
    why`Joined ${run.length} stores of neighbouring parts of ${source}, from ${first} on`,
    () => {
      const builder = new Builder(first);
      const bits =
        shift === 0n ? source : builder.binary('lshr', source, integerOfType(source.type, shift));
      const value = builder.resize('zext', bits, integerType(width));
      const whole = builder.add(createStore(value, first.pointer, first.details));
      joinScopes(whole, stores);
      for (const store of stores) {
        mergeLocations(whole, store);
        erase(store);
      }
    },
  );
}
