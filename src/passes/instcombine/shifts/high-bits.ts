/**
 * `x >>u (width - n)` takes the high `n` bits of `x`. Code that then extends their sign by hand has
 * only written `x >>s (width - n)` the long way.
 */
import { is, isBinary, type BinaryInstruction } from '../../../core/ir/instruction';
import { scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { match } from '../../../core/pattern/match';
import { why } from '../../reason';
import { combine, needing } from '../combine';
import type { Combiner } from '../combiner';
import { unextended } from './repeated';

/** `n`, if the shift is by its width less `n`. */
function bitsLeftBy({ right, type }: BinaryInstruction): Value | undefined {
  const parts = match(unextended(right), 'S - n');
  return parts?.S === BigInt(scalarWidth(type)) ? unextended(parts.n) : undefined;
}

function untruncated(value: Value): Value {
  return is(value, 'trunc') ? value.value : value;
}

/** `field` is the operand of `inst` that holds the extracted bits, perhaps truncated. */
function extractSigned(
  inst: BinaryInstruction,
  field: Value,
  extract: BinaryInstruction,
  cx: Combiner,
): boolean {
  const isSigned = is(extract, 'ashr');
  const addsTruncation = field !== extract && !isSigned;
  if (addsTruncation && !inst.operands.some((operand) => operand.hasOneUse)) return false;
  const reason = why`${inst} extends the sign of the high bits that ${extract} takes, as an arithmetic shift does`;
  return cx.replace(inst, reason, (builder) => {
    if (isSigned) return field;
    return builder.cast(
      'trunc',
      builder.binary('ashr', extract.left, extract.right, '', extract.flags),
      inst.type,
    );
  });
}

/** `(field << (width - n)) >>s (width - n)` */
export const EXTEND_BY_SHIFTS = needing(
  ['shl'],
  combine(['ashr'], (inst, cx) => {
    const { left } = inst;
    const count = bitsLeftBy(inst);
    if (!count || !is(left, 'shl') || bitsLeftBy(left) !== count) return false;
    const extract = untruncated(left.left);
    if (!is(extract, 'lshr') && !is(extract, 'ashr')) return false;
    return bitsLeftBy(extract) === count && extractSigned(inst, left.left, extract, cx);
  }),
);

/** `field + (x <s 0 ? -1 << n : 0)`, or the same with `or`, or `field - (x <s 0 ? 1 << n : 0)` */
export const EXTEND_BY_SELECT = needing(
  ['lshr', 'trunc'],
  combine(['add', 'or', 'sub'], (inst, cx) => {
    const [extension, pattern] = is(inst, 'sub')
      ? (['zext', '1 << n'] as const)
      : (['sext', '-1 << n'] as const);
    const narrow = (value: Value): Value => (is(value, extension) ? value.value : value);
    for (const at of is(inst, 'sub') ? [0] : [0, 1]) {
      const [field, select] = [inst.operand(at), narrow(inst.operand(1 - at))];
      const extract = untruncated(field);
      if (!isBinary(extract) || extract.opcode !== 'lshr' || !is(select, 'select')) continue;
      const given = { x: extract.left };
      const signs =
        match(select, '(x <s 0) ? y : 0', given) ?? match(select, '(x >s -1) ? 0 : y', given);
      const count = signs && match(narrow(signs.y), pattern)?.n;
      if (count && unextended(count) === bitsLeftBy(extract))
        return extractSigned(inst, field, extract, cx);
    }
    return false;
  }),
);
