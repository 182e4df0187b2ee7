/** The forms that intrinsics once had, and what a call of each becomes. */
import { AttributeList, AttributeSet, numberAttribute } from '../../ir/attributes';
import { basePointer } from '../../ir/base-pointer';
import type { Builder } from '../../ir/builder';
import { constantInt, FALSE, integerValue, nullValue } from '../../ir/constants';
import { setAttachments, setDetails } from '../../ir/edit';
import type { IRFunction } from '../../ir/function';
import { is, type CallLike } from '../../ir/instruction';
import { abiAlignment } from '../../ir/type-layout';
import {
  functionType,
  I32,
  PTR,
  scalarType,
  TOKEN,
  VOID,
  type FunctionType,
  type Type,
} from '../../ir/types';
import type { Value } from '../../ir/values';
import { declareIntrinsic } from '../intrinsic-declarations';

export interface OldForm {
  /** Matches the old name. */
  readonly name: RegExp;
  /** The numbers of parameters that tell the old form from today's, if the name does not. */
  readonly arity?: readonly number[];
  /** Today's name, in which `$1` is the first group of the old one. Absent if there is none. */
  readonly becomes?: string;
  /** The old position of each argument that is kept. By default all are. */
  readonly keeps?: readonly number[];
  /** The values of the arguments that were added after them. */
  readonly adds?: (oldCount: number) => Value[];
  /** Today's result type, if it has changed. */
  readonly result?: Type;
  /** Builds the new call, where the columns above do not say all. `undefined` drops the call. */
  readonly rebuild?: (old: CallLike, builder: Builder, call: NewCall) => CallLike | undefined;
}

/** Makes the call that the table's columns describe. */
type NewCall = () => CallLike;

const OLD_FORMS: readonly OldForm[] = [
  { name: /^llvm\.(ctlz|cttz)\b/, arity: [1], becomes: 'llvm.$1', adds: () => [FALSE] },
  {
    name: /^llvm\.objectsize\b/,
    arity: [2, 3],
    becomes: 'llvm.objectsize',
    adds: (oldCount) => (oldCount === 2 ? [FALSE, FALSE] : [FALSE]),
  },
  {
    name: /^llvm\.coro\.end$/,
    arity: [2],
    becomes: 'llvm.coro.end',
    adds: () => [nullValue(TOKEN)],
    result: VOID,
  },
  {
    name: /^llvm\.(ptr|var)\.annotation\b/,
    arity: [4],
    becomes: 'llvm.$1.annotation',
    adds: () => [nullValue(PTR)],
  },
  {
    name: /^llvm\.lifetime\.(start|end)\b/,
    arity: [2],
    becomes: 'llvm.lifetime.$1',
    keeps: [0],
    rebuild: markAlloca,
  },
  {
    name: /^llvm\.(memcpy|memmove|memset)\./,
    arity: [5],
    becomes: 'llvm.$1',
    keeps: [0, 1, 2, 4],
    rebuild: alignMemoryOperation,
  },
  {
    name: /^llvm\.masked\.(load|gather)\b/,
    arity: [4],
    becomes: 'llvm.masked.$1',
    keeps: [0, 2, 3],
    rebuild: (old, _, call) => alignMaskedAccess(old, call(), 0),
  },
  {
    name: /^llvm\.masked\.(store|scatter)\b/,
    arity: [4],
    becomes: 'llvm.masked.$1',
    keeps: [0, 1, 3],
    rebuild: (old, _, call) => alignMaskedAccess(old, call(), 1),
  },
  {
    name: /^llvm\.(experimental\.)?vector\.splice\b(?!\.(left|right))/,
    arity: [3],
    rebuild: splice,
  },
  {
    name: /^llvm\.experimental\.vector\.(extract|insert|reverse|(?:de)?interleave2)\b/,
    becomes: 'llvm.vector.$1',
  },
  {
    name: /^llvm\.experimental\.vector\.partial\.reduce\.add\b/,
    becomes: 'llvm.vector.partial.reduce.add',
  },
  {
    name: /^llvm\.experimental\.vector\.reduce\.(add|mul|and|x?or|[suf]m(?:in|ax))\./,
    becomes: 'llvm.vector.reduce.$1',
  },
  {
    name: /^llvm\.experimental\.vector\.reduce\.v2\.(fadd|fmul)\./,
    becomes: 'llvm.vector.reduce.$1',
  },
  { name: /^llvm\.experimental\.stepvector\./, becomes: 'llvm.stepvector' },
  { name: /^llvm\.flt\.rounds$/, becomes: 'llvm.get.rounding' },
  { name: /^llvm\.invariant\.group\.barrier\b/, becomes: 'llvm.launder.invariant.group' },
  { name: /^llvm\.(arm|aarch64)\.thread\.pointer$/, becomes: 'llvm.thread.pointer' },
  { name: /^llvm\.(arm|aarch64)\.rbit\b/, becomes: 'llvm.bitreverse' },
  { name: /^llvm\.stackprotectorcheck$/, rebuild: () => undefined },
];

export function findOldForm({ name, functionType: type }: IRFunction): OldForm | undefined {
  const count = type.parameters.length;
  return OLD_FORMS.find((form) => form.name.test(name) && (form.arity?.includes(count) ?? true));
}

/** Today's arguments, or their types, for the old ones. */
export function rearranged<T>(form: OldForm, old: readonly T[], of: (added: Value) => T): T[] {
  const kept = form.keeps?.map((position) => old[position]) ?? old;
  return [...kept, ...(form.adds?.(old.length) ?? []).map(of)];
}

export function upgradedType(form: OldForm, old: FunctionType): FunctionType {
  return functionType(
    form.result ?? old.result,
    rearranged(form, old.parameters, ({ type }) => type),
  );
}

/**
 * A lifetime marker now names a whole alloca. A marker of anything else is dropped. The table keeps
 * the size because opt declares that overload, `@llvm.lifetime.start.i64`, and leaves it unused.
 */
function markAlloca(old: CallLike, builder: Builder): CallLike | undefined {
  const pointer = basePointer(old.operand(1));
  if (!is(pointer, 'alloca')) return undefined;
  const name = `llvm.lifetime.${old.callee.name.includes('.start') ? 'start' : 'end'}` as const;
  return builder.call(declareIntrinsic(old.fn.module, name, [pointer.type]), [pointer]);
}

function aligned(set: AttributeSet, alignment: bigint | number | undefined): AttributeSet {
  return alignment ? set.with(numberAttribute('align', alignment)) : set.without('align');
}

/** The alignment was the fourth argument, and is now an attribute of each pointer. */
function alignMemoryOperation(old: CallLike, _: Builder, newCall: NewCall): CallLike {
  const call = newCall();
  const { attributes } = old.details;
  const pointers = call.intrinsic === 'llvm.memset' ? 1 : 2;
  const parameters = [0, 1, 2, 4].map((position) => {
    const set = attributes.parameter(position);
    return position < pointers ? aligned(set, integerValue(old.operand(3))) : set;
  });
  setDetails(call, { attributes: new AttributeList(attributes.fn, attributes.result, parameters) });
  return call;
}

/** The alignment followed the pointer, and is now its attribute. 0 meant the element's own. */
function alignMaskedAccess(old: CallLike, call: CallLike, pointer: number): CallLike {
  const element = scalarType(pointer === 0 ? old.type : old.operand(0).type);
  const alignment =
    integerValue(old.operand(pointer + 1)) || abiAlignment(old.fn.module.layout, element);
  const attributes = AttributeList.EMPTY.withParameter(
    pointer,
    aligned(AttributeSet.EMPTY, alignment),
  );
  setDetails(call, { attributes, tail: old.details.tail });
  setAttachments(call, old.attachments);
  return call;
}

/** The sign of the offset once gave the direction. */
function splice(old: CallLike, builder: Builder): CallLike {
  const [first, second, offset] = old.args;
  const amount = offset.kind === 'int' ? offset.signed : 0n;
  const name = `llvm.vector.splice.${amount < 0n ? 'right' : 'left'}` as const;
  const distance =
    offset.kind === 'int' ? constantInt(I32, amount < 0n ? -amount : amount) : offset;
  return builder.call(declareIntrinsic(old.fn.module, name, [old.type]), [first, second, distance]);
}
