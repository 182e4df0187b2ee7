/**
 * Merged load and store motion: where both arms of an `if` store to one address, a single store
 * after the join does it instead. The arms may then be empty enough to become a `select`.
 *
 *   then:  store i32 %a, ptr %p
 *   else:  store i32 %b, ptr %p      =>     join:  %b.sink = phi i32 [ %a, %then ], [ %b, %else ]
 *   join:                                          store i32 %b.sink, ptr %p
 */
import { AliasAnalysis } from '../../core/analysis/alias';
import { locationOf } from '../../core/analysis/alias/location';
import { isConditional } from '../../core/analysis/block-shape';
import type { BasicBlock } from '../../core/ir/block';
import { Builder } from '../../core/ir/builder';
import { isValidCast } from '../../core/ir/casts';
import { erase, move, setDebugLocation, setName, setOperand } from '../../core/ir/edit';
import { isSimpleAccess, mayThrow } from '../../core/ir/effects';
import { is, type Instruction, type Store } from '../../core/ir/instruction';
import { Access } from '../../core/ir/memory-effects';
import type { CastOpcode } from '../../core/ir/opcodes';
import { pointerSizedType } from '../../core/ir/type-layout';
import { addressSpaceOf, type Type } from '../../core/ir/types';
import type { Value } from '../../core/ir/values';
import { present } from '../../core/support/invariant';
import type { DataLayout } from '../../core/target/data-layout';
import { replaceAndErase } from '../../core/transform/dead-code';
import { AssignmentIndex } from '../../core/transform/debug-info/assignments';
import { mergedLocation } from '../../core/transform/debug-info/locations';
import { isIdentical, mergeLocations, standFor } from '../../core/transform/merge-instructions';
import { addPhi } from '../../core/transform/phis';
import { instructionsFrom, splitPredecessors } from '../../core/transform/split-blocks';
import { definePass, type PassContext } from '../pass';
import { why, type Reason } from '../reason';
import { accessWords } from '../shared/access-words';

interface Options {
  readonly splitsJoin: boolean;
}

export const mldstMotion = definePass<Options>({
  name: 'mldst-motion',
  className: 'MergedLoadStoreMotionPass',
  summary: 'Sink stores to one address from both arms of a branch',
  whenIdle: 'no two arms of a branch end by storing to the same address',
  options: {
    splitsJoin: {
      default: false,
      parameter: 'split-footer-bb',
      summary: 'Give the two arms a join of their own, if other blocks lead to theirs',
    },
  },
  run(fn, cx) {
    const tools = { cx, aliases: new AliasAnalysis(fn), assignments: new AssignmentIndex(fn) };
    for (const { terminator } of fn.blocks) {
      if (!isConditional(terminator)) continue;
      const [left, right] = terminator.successors;
      const join = left.singleSuccessor;
      const isDiamond =
        left.singlePredecessor && right.singlePredecessor && join === right.singleSuccessor;
      if (join && isDiamond && !join.isPad) sinkStores(left, right, tools);
    }
  },
});

interface Tools {
  readonly cx: PassContext<Options>;
  readonly aliases: AliasAnalysis;
  readonly assignments: AssignmentIndex;
}

/** The stores tried in one arm, times the length of the other, stay below this. It is LLVM's limit. */
const MAX_COMPARISONS = 250;

function sinkStores(left: BasicBlock, right: BasicBlock, tools: Tools): void {
  const { length } = right.instructions;
  let tried = 0;
  for (let inst = left.last; inst;) {
    const store = inst;
    inst = inst.previous;
    if (!is(store, 'store') || !isSimpleAccess(store)) continue;
    if (++tried * length >= MAX_COMPARISONS) return;
    const twin = findTwin(store, right, tools);
    if (!twin) continue;
    if (!sinkPair(store, twin, tools)) return;
    // What kept a later store back may be gone now.
    inst = left.last;
  }
}

/** A store to the same address in the other arm, such that both can go to the end of their arms. */
function findTwin(store: Store, arm: BasicBlock, { aliases, cx }: Tools): Store | undefined {
  const { layout } = store.fn.module;
  const twin = arm.instructions
    .filter((inst) => is(inst, 'store'))
    .findLast((other) => aliases.overlap(locationOf(store), locationOf(other)) === 'must');
  if (!twin) return undefined;
  const isAlike = isSimpleAccess(twin) && twin.details.align === store.details.align;
  if (!isAlike || !castBetween(store.value.type, twin.value.type, layout)) {
    return declined(store, twin, why`they differ in type, alignment or atomicity`, cx);
  }
  for (const each of [twin, store]) {
    const obstacle = instructionsFrom(each)
      .slice(1)
      .find((inst) => mayThrow(inst) || aliases.access(inst, locationOf(each)) !== Access.none);
    if (!obstacle) continue;
    const danger = mayThrow(obstacle) ? 'throw' : 'touch that address';
    return declined(store, twin, why`${accessWords(obstacle)} comes later, and may ${danger}`, cx);
  }
  return twin;
}

function declined(store: Store, twin: Store, because: Reason, cx: Tools['cx']): undefined {
  cx.missed(
    why`The stores to ${store.pointer} in ${store.block} and ${twin.block} stay apart: ${because}`,
  );
}

/** The one cast, if any, that changes the type and no bit. */
function castBetween(from: Type, to: Type, layout: DataLayout): CastOpcode | undefined {
  if (from === to || isValidCast('bitcast', from, to)) return 'bitcast';
  const [pointer, integer] = from.kind === 'pointer' ? [from, to] : [to, from];
  if (pointer.kind !== 'pointer' || layout.nonIntegralSpaces.includes(addressSpaceOf(pointer)))
    return undefined;
  if (integer !== pointerSizedType(layout, pointer)) return undefined;
  return from === pointer ? 'ptrtoint' : 'inttoptr';
}

/** The `getelementptr` that the store has to itself, in its own block. */
function ownAddress({ pointer, block }: Store): Instruction | undefined {
  return is(pointer, 'getelementptr') && pointer.hasOneUse && pointer.block === block
    ? pointer
    : undefined;
}

function sinkPair(store: Store, twin: Store, { cx, assignments }: Tools): boolean {
  const arms = [store.block, twin.block];
  const [join] = store.block.successors;
  const isShared = join.predecessors.length > 2;
  const [address, twinAddress] =
    store.pointer === twin.pointer ? [] : [store, twin].map(ownAddress);
  const isOneAddress =
    address &&
    twinAddress &&
    address.flags === twinAddress.flags &&
    isIdentical(address, twinAddress);
  if (store.pointer !== twin.pointer && !isOneAddress) {
    declined(store, twin, why`each arm computes the address in its own way`, cx);
    return false;
  }
  if (isShared && !cx.options.splitsJoin) {
    declined(store, twin, why`other blocks lead to ${join} too`, cx);
    return false;
  }
  cx.rewrite(
    why`Both ${arms} store to ${store.pointer}, so one store does that where they join`,
    () => {
      const target = isShared ? splitPredecessors(join, arms, '.sink.split') : join;
      const value = mergedValue(store, twin, target);
      standFor(store, twin);
      assignments.merge(store, [store, twin]);
      move(store, { above: target.firstNonPhi });
      setOperand(store, 0, value);
      erase(twin);
      if (!address || !twinAddress) return;
      move(address, store);
      setName(address, '');
      mergeLocations(address, twinAddress);
      replaceAndErase(twinAddress, address);
    },
  );
  return true;
}

function mergedValue(store: Store, twin: Store, target: BasicBlock): Value {
  const { type, name } = twin.value;
  const cast = present(castBetween(store.value.type, type, store.fn.module.layout), 'a cast');
  const value = new Builder(store).cast(cast, store.value, type);
  if (value === twin.value) return value;
  const entries = [
    { value, block: store.block },
    { value: twin.value, block: twin.block },
  ];
  const phi = addPhi(target, type, entries, `${name}.sink`);
  setDebugLocation(phi, mergedLocation(target.fn.module, store.debugLocation, twin.debugLocation));
  return phi;
}
