/** Casts that undo each other. */
import { is, isCast } from '../../ir/instruction';
import type { Bindings } from '../../pattern/match';
import type { Operation } from '../../ir/operation';
import { indexType } from '../../ir/type-layout';
import { I8 } from '../../ir/types';
import { laneWidth } from '../values/query';
import type { Context } from './context';
import { identities, identity, rule, type Rule } from './rule';

/** Whether the type in the middle of a round trip is at least as wide as `x`. */
function losesNoBits({ x }: Bindings, cx: Context, { operands: [middle] }: Operation): boolean {
  return laneWidth(middle.type, cx) >= laneWidth(x.type, cx);
}

export const CAST_RULES: readonly Rule[] = [
  ...identities(`
    bitcast(x) = x
    bitcast(bitcast(x)) = x
    trunc(zext(x)) = x
    trunc(sext(x)) = x
    fptrunc(fpext(x)) = x
    addrspacecast(addrspacecast(x)) = x`),
  identity('inttoptr(ptrtoint(x)) = x', 'the integer holds the whole pointer', losesNoBits),
  identity('ptrtoint(inttoptr(x)) = x', 'the pointer holds the whole integer', losesNoBits),
  identity('ptrtoaddr(inttoptr(x)) = x', 'the pointer holds the whole integer', losesNoBits),
  rule('ptrtoint ptrtoaddr', 'p + (x - p) = x', ({ type, operands: [address] }, { layout }) => {
    if (!is(address, 'getelementptr') || address.details.elementType !== I8) return undefined;
    const [index] = address.indices;
    if (!is(index, 'sub') || index.type !== type || type !== indexType(layout, address.type)) {
      return undefined;
    }
    const { left, right } = index;
    const isAddress = isCast(right) && right.opcode.startsWith('ptrto');
    return isAddress && right.value === address.pointer ? left : undefined;
  }),
];
