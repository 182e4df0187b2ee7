/** Metadata that lists half-open ranges: `!{i8 0, i8 2, i8 5, i8 9}` is 0, 1 and 5 to 8. */
import type { ConstantInt } from '../ir/constants';
import type { MDNode } from '../ir/metadata';
import type { Type } from '../ir/types';
import { wrap } from '../numeric/integer';
import { typeText } from '../syntax/print/types';
import type { Complaint } from './report';

type Range = readonly [low: ConstantInt, high: ConstantInt];

export function rangeListComplaint(node: MDNode, type: Type, full?: 'may be full'): Complaint {
  const count = node.operands.length;
  if (count === 0 || count % 2 !== 0) return 'it must hold pairs of a lower and an upper bound';
  const ranges: Range[] = [];
  for (let at = 0; at < count; at += 2) {
    const [low, high] = [node.valueAt(at), node.valueAt(at + 1)];
    if (low?.kind !== 'int' || high?.kind !== 'int' || low.type !== type || high.type !== type) {
      return `each bound must be a constant ${typeText(type)}`;
    }
    if (low === high && !(full && low.signed === -1n)) {
      return `the two bounds of a range must differ, but both are ${low.signed}`;
    }
    const last = ranges.at(-1);
    if (last && last[0].signed >= low.signed) return 'the ranges must be in rising order';
    if (last && meet(last, [low, high])) return 'ranges that overlap or touch must be joined';
    ranges.push([low, high]);
  }
  const wrapsOntoFirst = ranges.length > 2 && meet(ranges[0], ranges[ranges.length - 1]);
  return wrapsOntoFirst ? 'the last range wraps round and meets the first: join them' : undefined;
}

/** Whether one range starts inside the other, or right at its end. */
function meet(a: Range, b: Range): boolean {
  const reaches = ([low, high]: Range, [start]: Range): boolean => {
    const distance = (to: ConstantInt): bigint => wrap(to.value - low.value, low.type.width);
    return low === high || distance(start) <= distance(high);
  };
  return reaches(a, b) || reaches(b, a);
}
