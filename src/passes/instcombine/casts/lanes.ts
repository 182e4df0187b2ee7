/**
 * Casts of what comes out of a vector. A truncated lane is a lane of the same bits cut finer, and a
 * cast of few lanes is cheaper than one of many.
 */
import { constantInt, integerValue, isUndefOrPoison, poison } from '../../../core/ir/constants';
import { createExtractElement, createShuffle } from '../../../core/ir/create';
import { is, type CastInstruction } from '../../../core/ir/instruction';
import { haveSameShape, I64, scalarType, scalarWidth, vectorType } from '../../../core/ir/types';
import { match } from '../../../core/pattern/match';
import { why } from '../../reason';
import { combine, needing, type Combines } from '../combine';
import type { Combiner } from '../combiner';
import { isBlank } from '../vectors/masks';
import { CAST_OPCODES } from './pairs';

/** Casts go above shuffles where that changes no size, and a `trunc` goes above a splat too. */
export const CAST_BEFORE_SHUFFLE = needing(
  ['shufflevector'],
  combine(CAST_OPCODES, (cast, cx) => {
    const { opcode, value: shuffle, type } = cast;
    if (!is(shuffle, 'shufflevector') || !shuffle.hasOneUse || !isUndefOrPoison(shuffle.operand(1)))
      return false;
    const [source, { positions }] = [shuffle.operand(0), shuffle.details];
    if (source.type !== shuffle.type || !haveSameShape(type, source.type)) return false;
    if (positions.some((position) => position >= positions.length)) return false;
    const isSplat = opcode === 'trunc' && positions.every((position) => position === positions[0]);
    const keepsSize =
      type.kind === 'vector' && !type.scalable && scalarWidth(type) === scalarWidth(source.type);
    if (!isSplat && !keepsSize) return false;
    return cx.replace(
      cast,
      why`Moved ${cast} above ${shuffle}, as it treats all lanes alike`,
      (builder) =>
        builder.add(createShuffle(builder.cast(opcode, source, type), poison(type), positions)),
    );
  }),
);

export const TRUNCATE_LANES: Combines = [
  needing(['insertelement'], combine(['trunc', 'fptrunc'], truncateOnlyLane)),
  needing(['extractelement', 'bitcast', 'lshr'], combine(['trunc'], extractPart)),
];

function truncateOnlyLane(cast: CastInstruction, cx: Combiner): boolean {
  const { opcode, value, type } = cast;
  if (!is(value, 'insertelement') || !value.hasOneUse) return false;
  const [vector, lane, index] = value.operands;
  if (!isBlank(vector)) return false;
  return cx.replace(
    cast,
    why`${lane} is the only lane of ${value}, so ${cast} need truncate no other`,
    (builder) => {
      const narrow = builder.cast(opcode, lane, scalarType(type));
      return builder.insertElement(builder.cast(opcode, vector, type), narrow, index);
    },
  );
}

/** The integer may be one lane of a vector, or all of it. */
function extractPart(cast: CastInstruction, cx: Combiner): boolean {
  const { value, type } = cast;
  if (type.kind !== 'integer' || !value.hasOneUse) return false;
  const shifted = match(value, 'x >>u C');
  const whole = shifted?.x ?? value;
  if (!is(whole, 'extractelement') && !is(whole, 'bitcast')) return false;
  const vector = whole.operand(0);
  const lane = is(whole, 'bitcast') ? 0n : integerValue(whole.operand(1));
  const [parts, skipped] = [
    scalarWidth(whole.type) / type.width,
    Number(shifted?.C ?? 0) / type.width,
  ];
  if (vector.type.kind !== 'vector' || lane === undefined || lane >= vector.type.length)
    return false;
  if (!Number.isInteger(parts) || !Number.isInteger(skipped) || skipped >= parts) return false;
  const { length, scalable } = vector.type;
  const finer = vectorType(type, is(whole, 'bitcast') ? parts : parts * length, scalable);
  const index = Number(lane) * parts + (cx.query.layout.bigEndian ? parts - 1 - skipped : skipped);
  return cx.replace(
    cast,
    why`${cast} is lane ${index} of ${vector}, read as lanes of ${type.width} bits`,
    (builder) =>
      builder.add(
        createExtractElement(builder.cast('bitcast', vector, finer), constantInt(I64, index)),
      ),
  );
}
