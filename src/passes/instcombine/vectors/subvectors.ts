/** `llvm.vector.insert` and `llvm.vector.extract`. On vectors of fixed length they are shuffles. */
import { integerValue } from '../../../core/ir/constants';
import { setOperand } from '../../../core/ir/edit';
import { intrinsicOf, is } from '../../../core/ir/instruction';
import { memberCount } from '../../../core/ir/types';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';
import { permute } from './build';
import { laneCount, maskOf, POISON_LANE } from './masks';

const INSERT_BY_SHUFFLE = combine(['vector.insert'], (call, cx) => {
  const [whole, part, index] = call.args;
  const [length, count, start] = [laneCount(whole), laneCount(part), Number(integerValue(index))];
  if (count === 0 || !(start + count <= length)) return false;
  return cx.replace(
    call,
    why`The vectors of ${call} have fixed lengths, so it is a shuffle`,
    (b) => {
      if (count === length) return part;
      const padded = permute(
        b,
        part,
        maskOf(length, (lane) => (lane < count ? lane : POISON_LANE)),
      );
      return b.shuffle(
        whole,
        padded,
        maskOf(length, (lane) =>
          lane >= start && lane < start + count ? length + lane - start : lane,
        ),
      );
    },
  );
});

const EXTRACT_BY_SHUFFLE = combine(['vector.extract'], (call, cx) => {
  const [whole, index] = call.args;
  if (whole.type === call.type)
    return cx.replace(call, why`${call} is all of ${whole}`, () => whole);
  const [count, start] = [laneCount(call), Number(integerValue(index))];
  if (count === 0 || !(start + count <= laneCount(whole))) return false;
  return cx.replace(call, why`The vectors of ${call} have fixed lengths, so it is a shuffle`, (b) =>
    permute(
      b,
      whole,
      maskOf(count, (lane) => start + lane),
    ),
  );
});

const PAST_INSERTION = combine(['vector.extract'], (call, cx) => {
  const [insertion, index] = call.args;
  if (!is(insertion, 'call') || intrinsicOf(insertion) !== 'llvm.vector.insert') return false;
  const [whole, part, written] = insertion.args;
  if (part.type !== call.type) return false;
  if (index === written)
    return cx.replace(call, why`${call} is what ${insertion} put there`, () => part);
  if (
    Math.abs(Number(integerValue(index)) - Number(integerValue(written))) < memberCount(part.type)
  )
    return false;
  return cx.change(call, why`${insertion} writes other lanes than those that ${call} reads`, () =>
    setOperand(call, 0, whole),
  );
});

export const SUBVECTORS: Combines = [INSERT_BY_SHUFFLE, PAST_INSERTION, EXTRACT_BY_SHUFFLE];
