/** A cast goes away if all that feeds it can be computed in the type that it gives. */
import { knownBits } from '../../../core/analysis/values/known-bits';
import { withoutBranches } from '../../../core/analysis/values/query';
import { signBitCount } from '../../../core/analysis/values/sign-bits';
import { is, type CastInstruction } from '../../../core/ir/instruction';
import { integerType, scalarWidth } from '../../../core/ir/types';
import { allOnes } from '../../../core/numeric/integer';
import { buildFormula } from '../../../core/rules/formula';
import { why, type Reason } from '../../reason';
import { combine } from '../combine';
import type { Combiner } from '../combiner';
import { evaluationIn } from '../shared/other-width';
import { mayChangeWidth } from '../shared/widths';

function suitsTarget({ type, value }: CastInstruction, cx: Combiner): boolean {
  return mayChangeWidth(cx.query.layout, scalarWidth(value.type), scalarWidth(type));
}

function computedIn(cast: CastInstruction, width: number): Reason {
  return why`Computed ${cast.value} in ${width} bits from the start, which is all that ${cast} needs`;
}

export const NARROW_TREE = combine(['trunc'], (cast, cx) => {
  const { type, value } = cast;
  const width = scalarWidth(type);
  const isVector = type.kind === 'vector';
  const narrow =
    (isVector || suitsTarget(cast, cx)) && evaluationIn(value, 'trunc', type, cx.query);
  if (narrow) return cx.replace(cast, computedIn(cast, width), narrow.build);
  // Twice the final width may be room enough, and is still a gain.
  const [from, twice] = [scalarWidth(value.type), 2 * width];
  if (isVector || twice >= from || !mayChangeWidth(cx.query.layout, from, twice)) return false;
  const halfway = evaluationIn(value, 'trunc', integerType(twice), cx.query);
  return (
    halfway &&
    cx.replace(cast, computedIn(cast, twice), (builder) =>
      builder.cast('trunc', halfway.build(builder), type),
    )
  );
});

/** The high bits are put right at the end, unless they are known to be so. */
export const WIDEN_TREE = combine(['zext', 'sext'], (cast, cx) => {
  const { opcode, type, value } = cast;
  // That would leave a `trunc` and two shifts for the two casts.
  if (opcode === 'sext' && is(value, 'trunc') && scalarWidth(value.value.type) > scalarWidth(type))
    return false;
  const wide =
    type.kind !== 'vector' && suitsTarget(cast, cx) && evaluationIn(value, opcode, type, cx.query);
  if (!wide) return false;
  const kept = scalarWidth(value.type) - wide.spoiledBits;
  const added = scalarWidth(type) - kept;
  const reason = why`Computed ${value} in ${scalarWidth(type)} bits from the start, in place of ${cast}`;
  return cx.replace(cast, reason, (builder) => {
    const x = wide.build(builder);
    if (opcode === 'zext') {
      if (knownBits(x, cx.query).leadingZeros >= added) return x;
      return buildFormula(builder, 'x & C', { x, C: allOnes(kept) });
    }
    if (signBitCount(x, withoutBranches(cx.query)) > added) return x;
    return buildFormula(builder, '(x << C) >>s C', { x, C: BigInt(added) });
  });
});
