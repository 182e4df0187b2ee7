/**
 * Pointer authentication. A pointer is signed with a key and a discriminator, and checked against
 * them before use. Checking what was just signed in the same way gives the plain pointer.
 */
import { baseAndOffset } from '../../../core/analysis/pointers';
import { bundlesOf } from '../../../core/ir/bundles';
import {
  constantWrapper,
  isNullValue,
  nullValue,
  type ConstantWrapper,
} from '../../../core/ir/constants';
import { is } from '../../../core/ir/instruction';
import { operationOf } from '../../../core/ir/operation';
import { isConstant, type Value } from '../../../core/ir/values';
import { declareIntrinsic } from '../../../core/syntax/intrinsic-declarations';
import type { DataLayout } from '../../../core/target/data-layout';
import { callWith } from '../../../core/transform/calls';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';

type Schema = readonly [key: Value, discriminator: Value];

/** A signed pointer, as the pointer that it was made from and how that one is signed, if at all. */
interface Origin {
  readonly pointer: Value;
  readonly schema: readonly Value[];
}

function isSignedWith(
  constant: ConstantWrapper,
  [key, given]: Schema,
  layout: DataLayout,
): boolean {
  const [, ownKey, number, address] = constant.operands;
  if (ownKey !== key) return false;
  if (!address || isNullValue(address)) return given === (number ?? nullValue(given.type));
  const isBlend = is(given, 'call') && given.intrinsic === 'llvm.ptrauth.blend';
  if (!isNullValue(number) && !(isBlend && given.operand(1) === number)) return false;
  const cast = operationOf(isBlend && !isNullValue(number) ? given.operand(0) : given);
  if (cast?.opcode !== 'ptrtoint') return false;
  const [a, b] = [address, cast.operands[0]].map((pointer) => baseAndOffset(layout, pointer));
  return a.base === b.base && a.offset === b.offset;
}

function asSignedConstant(value: Value): ConstantWrapper | undefined {
  const inner =
    value.kind === 'expression' && value.opcode === 'ptrtoint' ? value.operands[0] : value;
  return inner.kind === 'wrapper' && inner.keyword === 'ptrauth' ? inner : undefined;
}

function originOf(signed: Value, schema: Schema, layout: DataLayout): Origin | undefined {
  const constant = asSignedConstant(signed);
  if (constant) {
    return isSignedWith(constant, schema, layout)
      ? { pointer: constant.operands[0], schema: [] }
      : undefined;
  }
  if (!is(signed, 'call') || signed.details.bundles.length > 0) return undefined;
  if (signed.intrinsic !== 'llvm.ptrauth.sign' && signed.intrinsic !== 'llvm.ptrauth.resign')
    return undefined;
  const [pointer, ...rest] = signed.args;
  const matches = rest.slice(-2).every((part, at) => part === schema[at]);
  return matches ? { pointer, schema: rest.slice(0, -2) } : undefined;
}

const CHECK = combine(['ptrauth.auth', 'ptrauth.resign'], (call, cx) => {
  const [signed, key, discriminator, ...next] = call.args;
  const origin = originOf(signed, [key, discriminator], cx.layout);
  if (!origin || call.details.bundles.length > 0) return false;
  return cx.erase(call, why`${call} checks the very signature that ${signed} has`, (b) => {
    const { pointer, schema } = origin;
    const constant = asSignedConstant(signed);
    if (constant && next.length > 0 && next.every((part) => part.kind === 'int')) {
      const parts = constant.operands.map((old, at) =>
        at === 0 ? old : (next.at(at - 1) ?? nullValue(old.type)),
      );
      return b.cast('ptrtoint', constantWrapper('ptrauth', parts), call.type);
    }
    const plain = b.cast('ptrtoint', pointer, call.type);
    if (schema.length + next.length === 0) return plain;
    const step = next.length === 0 ? 'auth' : schema.length === 0 ? 'sign' : 'resign';
    return b.call(declareIntrinsic(cx.fn.module, `llvm.ptrauth.${step}`), [
      plain,
      ...schema,
      ...next,
    ]);
  });
});

const SIGNED_CALLEE = combine(['call', 'invoke'], (call, cx) => {
  if (!call.details.bundles.some(({ tag }) => tag === 'ptrauth')) return false;
  const { callee } = call;
  const bundles = bundlesOf(call);
  const at = bundles.findIndex(({ tag }) => tag === 'ptrauth');
  const [key, discriminator] = bundles[at].values;
  const origin = originOf(
    is(callee, 'inttoptr') ? callee.value : callee,
    [key, discriminator],
    cx.layout,
  );
  // Not every key can be used for calls.
  if (!origin || (origin.schema.at(0) ?? key) !== key) return false;
  const { pointer, schema } = origin;
  if (isConstant(callee) && pointer.kind !== 'function') return false;
  return cx.erase(call, why`${call} checks the very signature that ${callee} has`, (b) => {
    const rest = bundles.toSpliced(at, 1);
    if (schema.length > 0) rest.push({ tag: 'ptrauth', values: schema });
    return b.add(
      callWith(call, { callee: b.cast('inttoptr', pointer, callee.type), bundles: rest }),
    );
  });
});

export const SIGNED_POINTERS: Combines = [CHECK, SIGNED_CALLEE];
