/**
 * Gives each load and store the highest alignment that can be proved, after aligning the function's
 * own objects as their accesses would like.
 *
 *   %slot = alloca i64, align 1                  %slot = alloca i64, align 8
 *   store i64 0, ptr %slot, align 1       =>     store i64 0, ptr %slot, align 8
 */
import { baseAndOffset } from '../../core/analysis/pointers';
import { queryAt } from '../../core/analysis/values/query';
import { numberAttribute } from '../../core/ir/attributes';
import { nullValue } from '../../core/ir/constants';
import { replaceAllUses, setDetails } from '../../core/ir/edit';
import {
  is,
  isCallLike,
  type BinaryInstruction,
  type Instruction,
} from '../../core/ir/instruction';
import { accessedType } from '../../core/ir/memory-operations';
import { preferredAlignment } from '../../core/ir/type-layout';
import type { Type } from '../../core/ir/types';
import type { Value } from '../../core/ir/values';
import { isPowerOfTwo, wrap } from '../../core/numeric/integer';
import {
  alignmentAfter,
  knownAlignment,
  realign,
  underalignedObject,
} from '../../core/transform/alignment';
import { addArgumentAttributes, alignmentOfArgument } from '../../core/transform/memory-calls';
import { definePass, type PassContext } from '../pass';
import { why } from '../reason';
import { accessWords } from '../shared/access-words';

type Context = PassContext<unknown>;

export const inferAlignment = definePass({
  name: 'infer-alignment',
  summary: 'Raise the alignment of loads and stores',
  whenIdle: 'no pointer is known to be more aligned than its accesses say',
  run(fn, cx) {
    for (const inst of fn.instructions) {
      const access = accessOf(inst);
      if (access) alignObject(access, cx);
    }
    for (const block of fn.blocks) {
      const bases: Bases = new Map();
      for (const inst of block.instructions) {
        const access = accessOf(inst);
        if (access) inferFromPointer(access, bases, cx);
        else if (is(inst, 'and')) foldAddressMask(inst, cx);
      }
    }
  },
});

interface AlignedAccess {
  readonly inst: Instruction;
  /** The operand that is the pointer. */
  readonly index: number;
  readonly type: Type;
  readonly align: number;
}

function accessOf(inst: Instruction): AlignedAccess | undefined {
  if (is(inst, 'load') || is(inst, 'store')) {
    return {
      inst,
      index: is(inst, 'load') ? 0 : 1,
      type: accessedType(inst),
      align: inst.details.align,
    };
  }
  if (!is(inst, 'call')) return undefined;
  const index = ['llvm.masked.load', 'llvm.masked.store'].indexOf(inst.intrinsic ?? '');
  if (index < 0) return undefined;
  const { type } = index === 0 ? inst : inst.operand(0);
  return { inst, index, type, align: alignmentOfArgument(inst, index) ?? 1 };
}

function setAlignment({ inst, index }: AlignedAccess, align: number): void {
  if (isCallLike(inst)) addArgumentAttributes(inst, index, numberAttribute('align', align));
  else setDetails(inst, { align });
}

function alignObject(access: AlignedAccess, cx: Context): void {
  const { inst, index, type } = access;
  const { layout } = inst.fn.module;
  const wanted = preferredAlignment(layout, type);
  const object = wanted > access.align && underalignedObject(inst.operand(index), wanted, layout);
  if (!object) return;
  cx.rewrite(
    why`${object} may be put anywhere, so it gets the alignment of ${wanted} that suits ${accessWords(inst)}`,
    () => {
      realign(object, wanted);
      setAlignment(access, wanted);
    },
  );
}

/** For each base pointer, the access so far in the block that promises it the most alignment. */
type Bases = Map<Value, { readonly align: number; readonly witness: Instruction }>;

function inferFromPointer(access: AlignedAccess, bases: Bases, cx: Context): void {
  const { inst, index } = access;
  const pointer = inst.operand(index);
  const { base, offset } = baseAndOffset(inst.fn.module.layout, pointer);
  const earlier = bases.get(base);
  const promised = alignmentAfter(access.align, offset);
  // With every lane off, a masked access is fine at any address, so it promises nothing.
  if (promised > (earlier?.align ?? 1) && !isCallLike(inst))
    bases.set(base, { align: promised, witness: inst });

  const known = knownAlignment(pointer, queryAt(inst));
  const align = Math.max(known, alignmentAfter(earlier?.align ?? 1, offset));
  if (align <= access.align) return;
  const because =
    earlier && align > known
      ? why`${accessWords(earlier.witness)} has promised that ${base} is a multiple of ${earlier.align}`
      : why`${pointer} is known to be a multiple of ${align}`;
  cx.rewrite(why`Aligned ${accessWords(inst)} to ${align}: ${because}`, () =>
    setAlignment(access, align),
  );
}

/** A mask on an address that keeps only its low zeros, or clears only those. */
function foldAddressMask(inst: BinaryInstruction, cx: Context): void {
  const { left, right, type } = inst;
  if (!is(left, 'ptrtoint') || right.kind !== 'int' || !inst.hasUses) return;
  const align = knownAlignment(left.value, queryAt(inst));
  const step = wrap(-right.value, right.type.width);
  const isIdle = isPowerOfTwo(step) && step <= align;
  const result = right.value < align ? nullValue(type) : isIdle && left;
  if (!result) return;
  cx.rewrite(why`${left.value} is a multiple of ${align}, so ${inst} is ${result}`, () =>
    replaceAllUses(inst, result),
  );
}
