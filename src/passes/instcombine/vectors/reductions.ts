/** `llvm.vector.reduce.*`, which join all the lanes of a vector by one operation. */
import { splatSource } from '../../../core/analysis/values/lanes';
import type { Builder } from '../../../core/ir/builder';
import { integerOfType } from '../../../core/ir/constants';
import { setOperand } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import { is } from '../../../core/ir/instruction';
import type { IntrinsicName } from '../../../core/ir/intrinsics';
import { operatorOf } from '../../../core/ir/operation';
import { I1, integerType, scalarType } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { buildFormula } from '../../../core/rules/formula';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';
import { callIntrinsic } from './build';
import { laneCount, unreversed } from './masks';

const OF_INTEGERS = [
  'vector.reduce.add',
  'vector.reduce.mul',
  'vector.reduce.and',
  'vector.reduce.or',
  'vector.reduce.xor',
  'vector.reduce.umin',
  'vector.reduce.umax',
  'vector.reduce.smin',
  'vector.reduce.smax',
] as const;
const OF_FLOATS = [
  'vector.reduce.fadd',
  'vector.reduce.fmul',
  'vector.reduce.fmin',
  'vector.reduce.fmax',
] as const;

/** A vector that has the same lanes in another order. */
function unpermuted(vector: Value): Value | undefined {
  if (!is(vector, 'shufflevector')) return unreversed(vector);
  const [source, mask] = [vector.operand(0), vector.details.positions];
  const length = laneCount(source);
  const taken = new Set(mask.filter((position) => position >= 0 && position < length));
  return mask.length === length && taken.size === length ? source : undefined;
}

const IN_ANY_ORDER = combine([...OF_INTEGERS, ...OF_FLOATS], (call, cx) => {
  // Those with a starting value round after each lane, in order.
  const at = call.argumentCount - 1;
  const source = at === 0 || call.has(Flag.reassoc) ? unpermuted(call.operand(at)) : undefined;
  return (
    source &&
    cx.change(call, why`The order of the lanes does not matter to ${call}`, () =>
      setOperand(call, at, source),
    )
  );
});

/** What a reduction comes to for lanes that are 0 or 1, and for lanes that are 0 or -1. */
const FOR_BOOLEANS: Readonly<Record<string, readonly [zext: string, sext: string] | undefined>> = {
  and: ['and', 'and'],
  or: ['or', 'or'],
  umin: ['and', 'and'],
  umax: ['or', 'or'],
  smin: ['and', 'or'],
  smax: ['or', 'and'],
  mul: ['and', 'and'],
  xor: ['add', 'add'],
};

/** The lanes of a vector of booleans are the bits of an integer. */
function reduceBits(builder: Builder, operation: string, booleans: Value): Value {
  const x = builder.cast('bitcast', booleans, integerType(laneCount(booleans)));
  return buildFormula(
    builder,
    operation === 'add' ? 'ctpop(x)' : operation === 'and' ? 'x == -1' : 'x != 0',
    { x },
  );
}

const OF_BOOLEANS = combine(OF_INTEGERS, (call, cx) => {
  const [vector, { type }] = [call.operand(0), call];
  const extension = is(vector, 'zext') || is(vector, 'sext') ? vector : undefined;
  const booleans = extension?.value ?? vector;
  if (scalarType(booleans.type) !== I1) return false;
  const operation = operatorOf(call).replace('vector.reduce.', '');
  // A bare `true` is -1 when it is read as signed.
  const opcode = extension?.opcode === 'zext' ? 'zext' : 'sext';
  const plainer = FOR_BOOLEANS[operation]?.[opcode === 'zext' ? 0 : 1];
  // The lanes of a scalable vector fit in no integer, and their number may be odd or even.
  const needsCount =
    !plainer || plainer === operation || (operation === 'mul' && extension?.opcode === 'sext');
  if (needsCount && laneCount(booleans) === 0) return false;
  return cx.replace(
    call,
    why`The lanes that ${call} joins are the booleans of ${booleans}`,
    (b) => {
      if (!plainer) {
        const count = b.resize('zext', reduceBits(b, operation, booleans), type);
        return extension?.opcode === 'sext' ? b.negate(count) : count;
      }
      const joined =
        plainer === operation
          ? reduceBits(b, operation, booleans)
          : callIntrinsic(b, `llvm.vector.reduce.${plainer}` as IntrinsicName, I1, [booleans]);
      // An even number of -1s multiply to 1.
      const isEvenProduct = operation === 'mul' && laneCount(booleans) % 2 === 0;
      return b.cast(isEvenProduct ? 'zext' : opcode, joined, type);
    },
  );
});

const SUM_OF_SPLAT = combine(['vector.reduce.add'], (call, cx) => {
  const [scalar, count] = [splatSource(call.operand(0)), laneCount(call.operand(0))];
  if (!scalar || count === 0) return false;
  return cx.replace(call, why`${call} adds ${scalar} ${count} times`, (b) =>
    b.binary('mul', scalar, integerOfType(call.type, count)),
  );
});

export const REDUCTIONS: Combines = [IN_ANY_ORDER, OF_BOOLEANS, SUM_OF_SPLAT];
