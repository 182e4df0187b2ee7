/**
 * Neighbouring pieces of memory that are loaded, and shifted into their places in one number, can be
 * loaded at once.
 *
 *   zext(p[0]) | (zext(p[1]) << 8)     =>     zext(load i16, ptr %p)
 */
import { AliasAnalysis } from '../../core/analysis/alias';
import { locationOf } from '../../core/analysis/alias/location';
import { dominatorTree } from '../../core/analysis/dominators';
import { baseAndOffset } from '../../core/analysis/pointers';
import { comesBefore } from '../../core/ir/block';
import { Builder } from '../../core/ir/builder';
import { integerOfType } from '../../core/ir/constants';
import { createLoad } from '../../core/ir/create';
import { takeName } from '../../core/ir/edit';
import { alwaysContinues, isSimpleAccess, mayWriteMemory } from '../../core/ir/effects';
import { is, type Instruction, type Load } from '../../core/ir/instruction';
import { indexType } from '../../core/ir/type-layout';
import { I8, integerType, scalarWidth } from '../../core/ir/types';
import type { Value } from '../../core/ir/values';
import { match } from '../../core/pattern/match';
import { why } from '../reason';
import { isQuickAccess, joinScopes, replaceIdiom, type Idiom } from './idiom';

const MAX_INSTRUCTIONS_SCANNED = 64;

/** One or more loads of the bytes from `offset` on, whose bits end up from place `shift` on. */
interface Run {
  /** The one at the lowest address comes first. */
  readonly loads: readonly Load[];
  readonly earliest: Load;
  readonly base: Value;
  readonly offset: bigint;
  readonly width: number;
  readonly shift: bigint;
}

function pieceIn(value: Value): Run | undefined {
  const { x: extended, C: shift } = match(value, 'x << C') ?? { x: value, C: 0n };
  if (!value.hasOneUse || !extended.hasOneUse || !is(extended, 'zext')) return undefined;
  const load = extended.value;
  if (!is(load, 'load') || !isSimpleAccess(load)) return undefined;
  const width = scalarWidth(load.type);
  if (width % 8 !== 0) return undefined;
  const { base, offset } = baseAndOffset(load.fn.module.layout, load.pointer);
  return { loads: [load], earliest: load, base, offset, width, shift };
}

/** Whether the loads of `later` would read the same if they ran with the first of `earlier`. */
function canMoveUp(later: Run, earlier: Run): boolean {
  const aliases = new AliasAnalysis(later.earliest.fn);
  let count = 0;
  for (
    let inst: Instruction | undefined = earlier.earliest;
    inst && inst !== later.earliest;
    inst = inst.next
  ) {
    // The later bytes may not even exist unless the program gets that far.
    if (++count > MAX_INSTRUCTIONS_SCANNED || !alwaysContinues(inst)) return false;
    const writer = inst;
    if (
      mayWriteMemory(inst) &&
      later.loads.some((load) => aliases.mayWrite(writer, locationOf(load)))
    )
      return false;
  }
  return true;
}

function joined(a: Run, b: Run): Run | undefined {
  if (a.base !== b.base || a.earliest.block !== b.earliest.block) return undefined;
  const [low, high] = a.offset < b.offset ? [a, b] : [b, a];
  const [least, most] = a.earliest.fn.module.layout.bigEndian ? [high, low] : [low, high];
  if (high.offset - low.offset !== BigInt(low.width / 8)) return undefined;
  if (most.shift - least.shift !== BigInt(least.width)) return undefined;
  const [earlier, later] = comesBefore(a.earliest, b.earliest) ? [a, b] : [b, a];
  if (!canMoveUp(later, earlier)) return undefined;
  const loads = [...low.loads, ...high.loads];
  return {
    ...low,
    loads,
    earliest: earlier.earliest,
    width: a.width + b.width,
    shift: least.shift,
  };
}

/** The pieces of a chain of `or`s, the innermost first. */
function piecesOf(root: Instruction): Run[] | undefined {
  const pieces: Run[] = [];
  let link: Value = root;
  while (is(link, 'or') && link.hasOneUse) {
    const right = pieceIn(link.right);
    const piece = right ?? pieceIn(link.left);
    if (!piece || pieces.push(piece) > scalarWidth(root.type) / 8) return undefined;
    link = right ? link.left : link.right;
  }
  const last = pieceIn(link);
  return last && [last, ...pieces.reverse()];
}

export const joinLoads: Idiom = (inst, cx) => {
  const isCandidate = is(inst, 'or') && inst.type.kind === 'integer' && inst.hasOneUse;
  const [first, ...others] = (isCandidate && piecesOf(inst)) || [];
  const run = others.reduce<Run | undefined>((all, piece) => all && joined(all, piece), first);
  if (!run || run.width > scalarWidth(inst.type) || !isQuickAccess(inst.fn, run.width))
    return false;
  const { loads, earliest, base, offset, width, shift } = run;
  const [lowest] = loads;
  return replaceIdiom(inst, cx, why`${loads} lie side by side, as they do in ${inst}`, () => {
    const builder = new Builder(earliest);
    const pointer = dominatorTree(inst.fn).isAvailableAt(lowest.pointer, earliest)
      ? lowest.pointer
      : builder.address(I8, base, [
          integerOfType(indexType(inst.fn.module.layout, base.type), offset),
        ]);
    const whole = builder.add(createLoad(integerType(width), pointer, lowest.details));
    takeName(whole, lowest);
    joinScopes(whole, loads);
    const wide = builder.cast('zext', whole, inst.type);
    return shift === 0n ? wide : builder.binary('shl', wide, integerOfType(inst.type, shift));
  });
};
