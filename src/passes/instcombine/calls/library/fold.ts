/** What a fold of a library call is, and the means to build its result. */
import { isKnownNonZero } from '../../../../core/analysis/values/non-zero';
import { queryAnywhere } from '../../../../core/analysis/values/query';
import { canEmit, type LibraryName } from '../../../../core/facts/library';
import { intTypeOf, sizeTypeOf } from '../../../../core/facts/library/prototypes';
import { AttributeList, type AttributeSet } from '../../../../core/ir/attributes';
import { Builder } from '../../../../core/ir/builder';
import { bundlesOf } from '../../../../core/ir/bundles';
import {
  constantBytes,
  integerOfType,
  nullValue,
  type Constant,
  type ConstantInt,
} from '../../../../core/ir/constants';
import { createLoad, createStore, plainAccess } from '../../../../core/ir/create';
import {
  addGlobal,
  dropOperands,
  setDetails,
  setGlobalOperand,
  setGlobalProperties,
} from '../../../../core/ir/edit';
import { INBOUNDS } from '../../../../core/ir/flags';
import { GlobalOperand, GlobalVariable } from '../../../../core/ir/globals';
import { is, type CallLike, type Instruction } from '../../../../core/ir/instruction';
import { isEqualityPredicate, type Predicate } from '../../../../core/ir/predicates';
import { abiAlignment, indexType } from '../../../../core/ir/type-layout';
import { arrayType, I8, VOID, type Type } from '../../../../core/ir/types';
import type { User, Value } from '../../../../core/ir/values';
import { callWith } from '../../../../core/transform/calls';
import { callLibraryFunction } from '../../../../core/transform/library-calls';
import { callMemoryCopy } from '../../../../core/transform/memory-calls';
import { suitsType } from '../../../../core/verify/value-attributes';
import { why, type Reason } from '../../../reason';
import type { Combiner } from '../../combiner';
import { addBytes } from '../../memory/address-form';

/** `make` gives the call's result, which it need not do for a call that has no uses. */
export interface Outcome {
  readonly because: Reason | string;
  readonly make: (builder: LibraryBuilder) => Value | void;
}

export type Fold = (call: CallLike, cx: Combiner) => Outcome | undefined;
export type Folds = Partial<Record<LibraryName, Fold>>;

export function outcome(because: Reason | string, make: Outcome['make']): Outcome {
  return { because, make };
}

/** Gives nothing where the target lacks the function that would do the work. */
export function delegate(
  call: CallLike,
  name: LibraryName,
  args: (builder: LibraryBuilder) => readonly Value[],
): Outcome | undefined {
  if (!canEmit(name, call.fn)) return undefined;
  return outcome(`${name} does the same here`, (b) => b.tailLike(b.library(name, args(b))));
}

/** Whether each user compares the result with `other`, by default for equality with zero. */
export function isOnlyCompared(
  call: CallLike,
  other: Value = nullValue(call.type),
  accepts: (predicate: Predicate) => boolean = isEqualityPredicate,
): boolean {
  const compares = (user: User): boolean =>
    is(user, 'icmp') && accepts(user.details.predicate) && user.right === other;
  return call.hasUses && call.users.every(compares);
}

/** Builds in the place of one call. */
export class LibraryBuilder extends Builder {
  constructor(private readonly old: CallLike) {
    super(old);
  }

  /** A new call runs where the old one did, and so needs its bundles. */
  override add<I extends Instruction>(inst: I, name = ''): I {
    if (!is(inst, 'call') || this.old.details.bundles.length === 0) return super.add(inst, name);
    const bundled = callWith(inst, { bundles: bundlesOf(this.old) });
    dropOperands(inst);
    return super.add(bundled as I, name);
  }

  result(value: bigint | number): Constant {
    return integerOfType(this.old.type, value);
  }

  size(value: bigint | number): Constant {
    return integerOfType(sizeTypeOf(this.fn.module), value);
  }

  int(value: bigint | number): Constant {
    return integerOfType(intTypeOf(this.fn.module), value);
  }

  /** The address so many bytes on. */
  advance(pointer: Value, bytes: Value | bigint | number, name = ''): Value {
    if (typeof bytes === 'object') return this.address(I8, pointer, [bytes], name, INBOUNDS);
    return addBytes(this, pointer, BigInt(bytes), INBOUNDS, name);
  }

  load(pointer: Value, name = '', type: Type = I8): Value {
    const align = abiAlignment(this.fn.module.layout, type);
    return this.add(createLoad(type, pointer, plainAccess(align)), name);
  }

  store(value: Value, pointer: Value): void {
    const align = abiAlignment(this.fn.module.layout, value.type);
    this.add(createStore(value, pointer, plainAccess(align)));
  }

  terminate(end: Value): void {
    this.store(nullValue(I8), end);
  }

  copy(target: Value, source: Value, length: Value | bigint | number): CallLike {
    const bytes =
      typeof length === 'object'
        ? length
        : integerOfType(indexType(this.fn.module.layout, target.type), length);
    return callMemoryCopy(this, 'llvm.memcpy', [target, source, bytes]);
  }

  library(name: LibraryName, args: readonly Value[]): CallLike {
    return callLibraryFunction(this, name, args);
  }

  /** A new constant with these bytes and a terminator. */
  string(bytes: string): Value {
    const { module } = this.fn;
    const type = arrayType(I8, BigInt(bytes.length + 1));
    const variable = addGlobal(module, new GlobalVariable('str', type, module.layout.globalSpace));
    setGlobalProperties(variable, {
      linkage: 'private',
      dsoLocal: true,
      unnamedAddress: 'unnamed_addr',
      isConstant: true,
      align: 1,
    });
    setGlobalOperand(variable, GlobalOperand.initializer, constantBytes(type, `${bytes}\0`));
    return variable;
  }

  /** Makes it a tail call if the old call was one. */
  tailLike(call: CallLike): CallLike {
    setDetails(call, { tail: this.old.details.tail });
    return call;
  }

  /** For a call on the same leading arguments: it also gets those attributes that still fit. */
  promisingLike(call: CallLike): CallLike {
    const [own, old] = [call.details.attributes, this.old.details.attributes];
    const joined = (type: Type, first: AttributeSet, second: AttributeSet): AttributeSet =>
      first.with(...second.all.filter((each) => suitsType(each, type) && each.name !== 'returned'));
    const parameters = call.args.map(({ type }, index) => {
      const isSameRole = type === this.old.args.at(index)?.type || type.kind === 'integer';
      const isFlag = call.intrinsic !== undefined && index === 3;
      return isSameRole && !isFlag
        ? joined(type, own.parameter(index), old.parameter(index))
        : own.parameter(index);
    });
    const result = call.type === VOID ? own.result : joined(call.type, own.result, old.result);
    setDetails(call, { attributes: new AttributeList(old.fn, result, parameters) });
    return this.tailLike(call);
  }
}

/** C takes only the low byte of an `int` that is a character. */
export function characterOf({ value }: ConstantInt): string {
  return String.fromCharCode(Number(value & 0xffn));
}

/** For a search of constants. `index` is -1 where there is no match. */
export function foundAt(call: CallLike, index: number, name: string): Outcome {
  if (index < 0) return outcome('there is no match', () => nullValue(call.type));
  return outcome(why`the match is at byte ${index}`, (b) =>
    b.advance(call.operand(0), index, name),
  );
}

/** As in `opt`, the tests above the call do not count here. */
export function isNeverZero(value: Value, call: CallLike): boolean {
  return isKnownNonZero(value, queryAnywhere(call.fn.module.layout));
}
