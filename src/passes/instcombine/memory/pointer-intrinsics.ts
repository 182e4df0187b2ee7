/** Intrinsics that give a pointer, or tell about one. */
import { asAddress, declaredAlignment } from '../../../core/analysis/pointers';
import { knownBits } from '../../../core/analysis/values/known-bits';
import { isKnownNonZero } from '../../../core/analysis/values/non-zero';
import { callsIntrinsic } from '../../../core/facts/intrinsics';
import { numberAttribute } from '../../../core/ir/attributes';
import { basePointer } from '../../../core/ir/base-pointer';
import { integerOfType, integerValue } from '../../../core/ir/constants';
import { setOperand } from '../../../core/ir/edit';
import { resultAttribute } from '../../../core/ir/effects';
import { Flag, INBOUNDS } from '../../../core/ir/flags';
import { is, type CallLike } from '../../../core/ir/instruction';
import { I8, scalarWidth } from '../../../core/ir/types';
import { allOnes, wrap } from '../../../core/numeric/integer';
import type { KnownBits } from '../../../core/numeric/known-bits';
import { spendFuel } from '../../../core/support/fuel';
import { present } from '../../../core/support/invariant';
import { declareIntrinsic } from '../../../core/syntax/intrinsic-declarations';
import { addResultAttributes } from '../../../core/transform/memory-calls';
import { lowerObjectSize } from '../../../core/transform/object-size';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';
import type { Combiner } from '../combiner';
import { demandOperandBits } from '../shared/demanded-bits';
import { addBytes } from './address-form';
import { knownAlignment } from '../../../core/transform/alignment';

/** In `ptrmask(p + C, mask)`, the part of `C` below the alignment of `p` may be masked away. */
function maskOffset(call: CallLike, cx: Combiner): boolean {
  const [pointer, mask] = call.args;
  const address = asAddress(pointer);
  const offset = address?.elementType === I8 ? address.indices.at(0) : undefined;
  if (!address || offset?.kind !== 'int' || mask.kind !== 'int') return false;
  const { trailingZeros } = knownBits(address.pointer, cx.query);
  const masked = offset.value & (~allOnes(trailingZeros) | mask.value);
  if (masked === offset.value) return false;
  return cx.change(call, why`${call} clears the low bits that ${pointer} adds`, (b) => {
    // A step back now goes further, and may leave the object.
    const flags = offset.signed >= 0n && address.flags & Flag.inbounds ? INBOUNDS : 0;
    setOperand(call, 0, addBytes(b, address.pointer, masked, flags, pointer.name));
  });
}

function describeMasked(call: CallLike, known: KnownBits, cx: Combiner): boolean {
  if (
    call.type.kind === 'pointer' &&
    !resultAttribute(call, 'nonnull') &&
    isKnownNonZero(call, cx.query)
  ) {
    return cx.change(call, why`${call} is never null`, () =>
      addResultAttributes(call, { name: 'nonnull' }),
    );
  }
  return known.trailingZeros > 0 && stateAlignment(call, knownAlignment(call, cx.query), cx);
}

function stateAlignment(call: CallLike, align: number, cx: Combiner): boolean {
  if (align <= declaredAlignment(cx.layout, call)) return false;
  return cx.change(call, why`${call} is aligned to ${align}`, () =>
    addResultAttributes(call, numberAttribute('align', align)),
  );
}

const POINTER_MASK = combine(['ptrmask'], (call, cx) => {
  const [pointer, mask] = call.args;
  const width = scalarWidth(mask.type);
  const known = knownBits(call, cx.query);
  const matters = wrap(knownBits(pointer, cx.query).possibleOnes, width);
  if ((matters & ~knownBits(mask, cx.query).one) === 0n) {
    return cx.replace(call, why`${mask} clears only bits that are 0 in ${pointer}`, () => pointer);
  }
  if (demandOperandBits(call, 1, matters, cx)) return true;
  const constant = integerValue(mask);
  if (constant !== undefined && (constant & ~matters) !== 0n) {
    return cx.change(call, why`The mask of ${call} need not keep bits that are 0`, () =>
      setOperand(call, 1, integerOfType(mask.type, constant & matters)),
    );
  }
  if (maskOffset(call, cx)) return true;
  if (is(pointer, 'call') && pointer.intrinsic === 'llvm.ptrmask' && pointer.hasOneUse) {
    return cx.change(call, why`${call} can apply the mask of ${pointer} too`, (b) => {
      setOperand(call, 1, b.binary('and', mask, pointer.operand(1)));
      setOperand(call, 0, pointer.operand(0));
    });
  }
  return describeMasked(call, known, cx);
});

/** Only the last of several barriers in a row decides what is known of the pointer. */
const INVARIANT_GROUP = combine(
  ['launder.invariant.group', 'strip.invariant.group'],
  (call, cx) => {
    const start = basePointer(call.operand(0));
    let root = start;
    while (is(root, 'call') && callsIntrinsic(root, 'returnsItsPointer')) {
      spendFuel();
      root = basePointer(root.operand(0));
    }
    if (root === start) return false;
    return cx.replace(call, why`${call} makes ${start} needless`, (b) => {
      const barrier = declareIntrinsic(cx.fn.module, present(call.intrinsic, 'a name'), [
        root.type,
      ]);
      return b.cast('addrspacecast', b.call(barrier, [root]), call.type);
    });
  },
);

const OBJECT_SIZE = combine(['objectsize'], (call, cx) => {
  const make = lowerObjectSize(call, false);
  return (
    make && cx.replace(call, why`The object of ${call.operand(0)} is known, and so its size`, make)
  );
});

export const POINTER_INTRINSICS: Combines = [
  POINTER_MASK,
  INVARIANT_GROUP,
  OBJECT_SIZE,
  combine(['threadlocal.address'], (call, cx) =>
    stateAlignment(call, knownAlignment(call.operand(0), cx.query), cx),
  ),
];
