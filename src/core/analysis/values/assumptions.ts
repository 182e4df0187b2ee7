/** What the program itself states about a value: in attributes, metadata and `llvm.assume`. */
import type { Attribute } from '../../ir/attributes';
import { comesBefore, type BasicBlock } from '../../ir/block';
import { alwaysContinues, mayHaveSideEffects, resultAttribute } from '../../ir/effects';
import type { IRFunction } from '../../ir/function';
import { listenToEdits, type EditKind, type EditSubject } from '../../ir/listeners';
import {
  intrinsicOf,
  is,
  isCallLike,
  NONE,
  type CallLike,
  type Instruction,
} from '../../ir/instruction';
import { complementedValue, logicalOperands } from '../../pattern/match';
import type { MDNode } from '../../ir/metadata';
import { scalarWidth } from '../../ir/types';
import { isConstant, isInstruction, type Value } from '../../ir/values';
import { IntegerRange } from '../../numeric/range';
import { dominatorTree } from '../dominators';
import { AnalysisCache, cachedAnalysis } from '../manager';
import type { Fact } from './branch-index';
import { MAX_DEPTH, type Query } from './query';

/** An attribute of an argument, or of the result of a call. */
export function attributeOf(value: Value, name: string): Attribute | undefined {
  if (value.kind === 'argument') return value.attributes.get(name);
  return isCallLike(value) ? resultAttribute(value, name) : undefined;
}

/** The separate ranges that a `!range` node lists. */
export function rangesInMetadata(node: MDNode, width: number): IntegerRange[] {
  return Array.from({ length: node.operands.length / 2 }, (_, at) =>
    IntegerRange.halfOpen(width, node.integerAt(2 * at) ?? 0n, node.integerAt(2 * at + 1) ?? 0n),
  );
}

/** What `range(...)` and `!range` say of an integer. Outside it the value is poison. */
export function declaredRange(value: Value): IntegerRange | undefined {
  const stated = attributeOf(value, 'range');
  const mayHaveNode = isCallLike(value) || is(value, 'load');
  const node = mayHaveNode ? value.metadata('range') : undefined;
  if (!stated && !node) return undefined;
  const width = scalarWidth(value.type);
  const rangeIn = (attribute: Attribute | undefined): IntegerRange | undefined =>
    attribute?.numbers && IntegerRange.halfOpen(width, attribute.numbers[0], attribute.numbers[1]);
  const own = rangeIn(stated);
  const callee = own && isCallLike(value) ? value.calledFunction : undefined;
  const attributed =
    (own && rangeIn(callee?.attributes.result.get('range'))?.intersect(own)) ?? own;
  if (!node) return attributed;
  const listed = rangesInMetadata(node, width).reduce((a, b) => a.union(b));
  return attributed?.intersect(listed) ?? listed;
}

export type { Fact };

/** What is known on the way from one block to the next, if a condition chose that edge. */
export function factOnEdge(from: BasicBlock, to: BasicBlock): Fact | undefined {
  const exit = from.last;
  if (!is(exit, 'br') || !exit.condition) return undefined;
  const ifTrue = exit.operand(2);
  return ifTrue === exit.operand(1)
    ? undefined
    : { condition: exit.condition, holds: ifTrue === to };
}

/** The condition of the branch that is the only way into the instruction's block. */
export function guardOf({ parent }: Instruction): Fact | undefined {
  const from = parent?.singlePredecessor;
  return from && factOnEdge(from, parent);
}

/** A fact and those that plainly follow: from `a && b` both sides, from `!a` that `a` is false. */
function unpackFact(condition: Value, holds: boolean, depth = 0): Fact[] {
  const fact = { condition, holds };
  if (depth === MAX_DEPTH) return [fact];
  const inverted = complementedValue(condition);
  if (inverted) return [fact, ...unpackFact(inverted, !holds, depth + 1)];
  const sides = logicalOperands(condition, holds ? 'and' : 'or') ?? [];
  return [fact, ...sides.flatMap((side) => unpackFact(side, holds, depth + 1))];
}

/** Past this many uses of a value, the search for conditions on it gives up. */
const MAX_USES_SEARCHED = 64;

/** The first users of a value that are in `fn`. */
export function nearbyUsers(value: Value, fn: IRFunction, limit: number): Instruction[] {
  const users: Instruction[] = [];
  let use = value.firstUse;
  for (let seen = 0; use && seen < limit; seen++, use = use.next) {
    if (use.user.kind === 'instruction' && use.user.parent?.fn === fn) users.push(use.user);
  }
  return users;
}

/** Most functions have none, even where their module has some. */
export function hasAssumptions(fn: IRFunction): boolean {
  const assume = fn.module.symbols.get('llvm.assume');
  return assume?.firstUse !== undefined && assumptionWatch(fn).mayHaveAny;
}

export function assumptionsIn(fn: IRFunction): Instruction[] {
  return hasAssumptions(fn) ? fn.instructions.filter(isAssumption) : [];
}

/** It looks at the function once, and then hears of each call that is added. */
const assumptionWatch = cachedAnalysis('listens', (fn) => {
  const watch = {
    mayHaveAny: fn.instructions.some(isAssumption),
    edited(_: EditKind, subject: EditSubject): void {
      if (subject.kind === 'block') watch.mayHaveAny ||= subject.instructions.some(isAssumption);
      else if (subject.kind === 'instruction') watch.mayHaveAny ||= isAssumption(subject);
    },
  };
  listenToEdits(fn, watch);
  return watch;
});

function isAssumption(inst: Instruction): boolean {
  return intrinsicOf(inst) === 'llvm.assume';
}

/** The calls of `llvm.assume` that may speak of the value and can be relied on for this query. */
function assumptionsAbout(
  value: Value,
  { at, branches, ignoresAssumptions }: Query,
): readonly CallLike[] {
  if (ignoresAssumptions || branches?.assumptions?.isSilentOn(value)) return NONE;
  const place = at?.parent ? at : value;
  if (isConstant(value) || place.kind !== 'instruction' || !place.parent) return NONE;
  if (branches?.assumptions)
    return branches.assumptions.callsAbout(value).filter((call) => isInForce(call, place));
  if (!hasAssumptions(place.fn)) return NONE;
  const calls = new Set<CallLike>();
  // As far as `assume(((value & 1) == 0) && other)`.
  let layer: Value[] = [value];
  for (let distance = 0; distance < 4; distance++) {
    const users: Instruction[] = [];
    for (const used of layer) users.push(...nearbyUsers(used, place.fn, MAX_USES_SEARCHED));
    for (const user of users) {
      if (is(user, 'call') && user.intrinsic === 'llvm.assume') calls.add(user);
    }
    layer = users.filter((user) => user.opcode !== 'phi').slice(0, MAX_USES_SEARCHED);
  }
  return [...calls].filter((call) => isInForce(call, place));
}

function findAssumedFacts(value: Value, query: Query): readonly Fact[] {
  const calls = assumptionsAbout(value, query);
  return calls.length === 0 ? NONE : calls.flatMap((call) => unpackFact(call.operand(0), true));
}

type FactFinder = (value: Value, query: Query) => readonly Fact[];

/** One rule after another asks about the same value at the same place, which may have many facts. */
function rememberingLast(find: FactFinder): FactFinder {
  const cache = new AnalysisCache<{
    readonly value: Value;
    readonly query: Query;
    readonly revision: number;
    readonly facts: readonly Fact[];
  }>('function');
  return (value, query) => {
    const { at, branches } = query;
    const fn = at?.parent?.parent;
    if (!fn || !branches) return find(value, query);
    const last = cache.get(fn);
    const { revision } = branches;
    const isSamePlace = last && last.query.at === at && last.query.branches === branches;
    if (isSamePlace && last.value === value && last.revision === revision) return last.facts;
    const facts = find(value, query);
    if (facts.length > 0) cache.put(fn, { value, query, revision, facts });
    return facts;
  };
}

const lastAssumedFacts = rememberingLast(findAssumedFacts);
const lastBranchFacts = rememberingLast((value, { at, branches }) =>
  at && branches ? branches.factsAt(value, at) : NONE,
);

export function assumedFacts(value: Value, query: Query): readonly Fact[] {
  const isSilent = query.ignoresAssumptions || query.branches?.assumptions?.isSilentOn(value);
  return isSilent ? NONE : lastAssumedFacts(value, query);
}

/** The conditions of the dominating branches that may speak of the value, each as a whole. */
export function branchFacts(value: Value, query: Query): readonly Fact[] {
  return query.branches?.maySpeakOf(value) ? lastBranchFacts(value, query) : NONE;
}

/** From both assumptions and branches, taken apart. */
export function factsAbout(value: Value, query: Query): Fact[] {
  const facts = [...assumedFacts(value, query)];
  for (const { condition, holds } of branchFacts(value, query))
    facts.push(...unpackFact(condition, holds));
  return facts;
}

/** The further operands of each bundle such as `"align"(ptr %value, i64 8)` that is in force. */
export function assumedBundles(value: Value, tag: string, query: Query): readonly Value[][] {
  const calls = assumptionsAbout(value, query);
  if (calls.length === 0) return NONE;
  return calls.flatMap((call) => {
    const rest = call.operands.slice(call.argumentCount);
    return call.details.bundles.flatMap((bundle) => {
      const [subject, ...others] = rest.splice(0, bundle.size);
      return bundle.tag === tag && subject === value ? [others] : [];
    });
  });
}

const FURTHEST_LOOK_AHEAD = 15;

/** Whether the assumption has run by the time `place` does, or is sure to run just after. */
export function isInForce(assumption: CallLike, place: Instruction): boolean {
  if (assumption.block !== place.block) {
    const tree = dominatorTree(place.fn);
    return tree.isReachable(place.block) && tree.dominates(assumption.block, place.block);
  }
  if (assumption === place) return false;
  if (comesBefore(assumption, place)) return true;
  const between: Instruction[] = [];
  for (let inst: Instruction | undefined = place; inst && inst !== assumption; inst = inst.next) {
    if (between.push(inst) > FURTHEST_LOOK_AHEAD || !alwaysContinues(inst)) return false;
  }
  // An assumption must not prove its own condition true, or it would be deleted as saying nothing.
  const feeders = new Set<Value>([assumption]);
  for (const inst of between.toReversed()) {
    const onlyFeeds = inst.hasUses && inst.users.every((user) => feeders.has(user));
    if (onlyFeeds && !mayHaveSideEffects(inst)) feeders.add(inst);
  }
  return !feeders.has(place) && !assumption.operands.filter(isInstruction).includes(place);
}
