/**
 * A sum is made in a wider type to get its carry. The narrow sum tells that too, by being less than
 * an operand.
 *
 *   (zext(x) + zext(y)) >>u 32 = zext((x + y) <u x)
 */
import { Builder } from '../../../core/ir/builder';
import { replaceAllUses } from '../../../core/ir/edit';
import { is } from '../../../core/ir/instruction';
import { scalarWidth } from '../../../core/ir/types';
import { match } from '../../../core/pattern/match';
import { why } from '../../reason';
import { combine, needing } from '../combine';

export const CARRY_BY_COMPARISON = needing(
  ['add'],
  combine(['lshr'], (shift, cx) => {
    const { left: sum, type } = shift;
    const parts = match(shift, '(a@zext(x) + b@zext(y)) >>u C');
    if (!parts?.a.hasOneUse || !parts.b.hasOneUse || !is(sum, 'add')) return false;
    const { x, y, C } = parts;
    const width = scalarWidth(x.type);
    if (y.type !== x.type || C !== BigInt(width) || width === 1) return false;
    const needsLowBits = sum.users.every(
      (user) => user === shift || (is(user, 'trunc') && scalarWidth(user.type) <= width),
    );
    if (!needsLowBits) return false;
    return cx.replace(
      shift,
      why`${shift} is the carry of ${x} + ${y}, which a comparison finds in ${width} bits`,
      () => {
        const builder = new Builder(sum);
        const narrow = builder.binary('add', x, y, 'add.narrowed');
        const carry = builder.compare('ult', narrow, x, 'add.narrowed.overflow');
        if (!sum.hasOneUse) {
          cx.worklist.pushUsers(sum);
          replaceAllUses(sum, builder.cast('zext', narrow, type));
        }
        return new Builder(shift).cast('zext', carry, type);
      },
    );
  }),
);
