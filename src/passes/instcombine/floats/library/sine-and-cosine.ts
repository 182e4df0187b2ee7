/** Apple's library gives `sinpi(x)` and `cospi(x)` together for the price of one. */
import { canEmit } from '../../../../core/facts/library';
import { constantInt } from '../../../../core/ir/constants';
import { createExtractElement } from '../../../../core/ir/create';
import { addGlobal } from '../../../../core/ir/edit';
import { mayThrow } from '../../../../core/ir/effects';
import { IRFunction } from '../../../../core/ir/function';
import { is, type CallLike } from '../../../../core/ir/instruction';
import { floatType, functionType, I32, vectorType } from '../../../../core/ir/types';
import { isConstant, type User } from '../../../../core/ir/values';
import { architectureOf } from '../../../../core/target/triple';
import { callLibraryFunction } from '../../../../core/transform/library-calls';
import { mathNameOf, maySetErrno, type MathFold } from './math-call';

const NAMES = ['__sinpi', '__cospi'];

export const sineWithCosine: MathFold = (call, cx) => {
  const x = call.operand(0);
  const isPure = (user: User): user is CallLike =>
    is(user, 'call') && user.fn === cx.fn && user.hasUses && !maySetErrno(user) && !mayThrow(user);
  if (isConstant(x) || !isPure(call)) return undefined;
  const groups = NAMES.map((name) =>
    x.users.filter(isPure).filter((user) => mathNameOf(user) === name),
  );
  const isSingle = call.type === floatType('float');
  const name = isSingle ? '__sincospif_stret' : '__sincospi_stret';
  if (groups.some(({ length }) => length === 0) || !canEmit(name, cx.fn)) return undefined;
  const place =
    x.kind === 'instruction'
      ? is(x, 'phi')
        ? x.block.firstInsertionPoint
        : x.next
      : cx.fn.entry.firstInsertionPoint;
  if (!place) return undefined;
  return {
    because: `${name} gives both the sine and the cosine`,
    make({ builder }) {
      builder.position = place;
      // On x86-64, two floats come back in one register.
      const isPacked = isSingle && architectureOf(cx.fn.module.triple) === 'x86_64';
      if (isPacked && !cx.fn.module.symbols.get(name)) {
        addGlobal(
          cx.fn.module,
          new IRFunction(
            name,
            functionType(vectorType(x.type, 2), [x.type]),
            cx.layout.programSpace,
          ),
        );
      }
      const both = callLibraryFunction(builder, name, [x], 'sincospi');
      const parts = NAMES.map((_, at) =>
        both.type.kind === 'vector'
          ? builder.add(createExtractElement(both, constantInt(I32, at)))
          : builder.extractValue(both, [at]),
      );
      groups.forEach((group, at) => {
        for (const other of group) if (other !== call) cx.replaceUses(other, parts[at]);
        for (const other of group) cx.worklist.push(other);
      });
      return parts[NAMES.indexOf(mathNameOf(call) ?? '')];
    },
  };
};
