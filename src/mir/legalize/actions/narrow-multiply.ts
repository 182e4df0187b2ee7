/** Long multiplication, as at school, with registers for digits. */
import type { Register } from '../../instruction';
import { scalar, type LowLevelType } from '../../types';
import type { Builder } from '../builder';
import type { Context } from './action';

export function narrowProduct({ inst, b }: Context, type: LowLevelType): void {
  const [x, y] = inst.sources.map((source) => b.split(type, source));
  const products = (opcode: string, column: number): Register[] =>
    y.flatMap((digit, at) => (x[column - at] ? b.binary(opcode, x[column - at], digit) : []));

  const length = inst.opcode === 'G_UMULH' ? 2 * x.length : x.length;
  const digits = products('G_MUL', 0);
  let carries: Register[] = [];
  for (let column = 1; column < length; column++) {
    const terms = [...products('G_MUL', column), ...products('G_UMULH', column - 1), ...carries];
    if (column === length - 1) {
      digits.push(terms.reduce((total, term) => b.binary('G_ADD', total, term)));
    } else {
      const { total, carried } = addCountingCarries(b, terms);
      digits.push(total);
      carries = carried;
    }
  }
  b.merge(inst.result, digits.slice(-x.length));
}

/** `carried` holds the number of carries, unless there was nothing to add. */
function addCountingCarries(
  b: Builder,
  [first, ...others]: readonly Register[],
): { total: Register; carried: Register[] } {
  let total = first;
  let carried: Register[] = [];
  for (const term of others) {
    const [next, overflow] = b.build('G_UADDO', [first.type, scalar(1)], [total, term]);
    const carry = b.op('G_ZEXT', first.type, overflow);
    carried = [carried.length === 0 ? carry : b.binary('G_ADD', carried[0], carry)];
    total = next;
  }
  return { total, carried };
}
