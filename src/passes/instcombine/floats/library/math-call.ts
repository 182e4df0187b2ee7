/** A call of a mathematical function, whether it is written as an intrinsic or calls the library. */
import { calledLibraryFunction, canEmit, isNoBuiltin } from '../../../../core/facts/library';
import {
  calledMathFunction,
  mathFunctionFor,
  type MathName,
} from '../../../../core/facts/library/math';
import type { Builder } from '../../../../core/ir/builder';
import { setDetails, setFlags } from '../../../../core/ir/edit';
import { mayTouchMemory } from '../../../../core/ir/effects';
import { FAST_MATH } from '../../../../core/ir/flags';
import { is, type CallLike } from '../../../../core/ir/instruction';
import { operatorOf } from '../../../../core/ir/operation';
import { scalarType } from '../../../../core/ir/types';
import type { Value } from '../../../../core/ir/values';
import { present } from '../../../../core/support/invariant';
import { callLibraryFunction } from '../../../../core/transform/library-calls';
import type { Reason } from '../../../reason';
import type { Combiner } from '../../combiner';
import { FloatBuilder } from '../float-builder';

interface MathOutcome {
  /** Ends the sentence "Replaced %r, a call of pow: …". */
  readonly because: Reason | string;
  readonly make: (builder: MathBuilder) => Value;
  /** A call whose work is then done too, and which goes although it may set `errno`. */
  readonly absorbs?: CallLike;
}

export type MathFold = (call: CallLike, cx: Combiner) => MathOutcome | undefined;

/** `sin` for a call of `sinf` or of `llvm.sin`. */
export function mathNameOf(value: Value): string | undefined {
  if (!is(value, 'call')) return undefined;
  if (value.intrinsic)
    return isNoBuiltin(value) ? undefined : operatorOf(value).replace('llvm.', '');
  return (
    calledMathFunction(value) ?? calledLibraryFunction(value)?.replace(/(?<=_num|pi)[fl]$/, '')
  );
}

/** The library reports an error in `errno`, which an intrinsic never does. */
export function maySetErrno(call: CallLike): boolean {
  return mayTouchMemory(call);
}

/** Whether the library has this function for the type of `call`, or of its lanes. */
export function libraryHas(family: MathName, { type, fn }: Pick<CallLike, 'type' | 'fn'>): boolean {
  const scalar = scalarType(type);
  const name = scalar.kind === 'float' ? mathFunctionFor(family, scalar) : undefined;
  return name !== undefined && canEmit(name, fn);
}

/** Builds in the place of one call, with its fast-math flags. */
export class MathBuilder extends FloatBuilder {
  constructor(
    builder: Builder,
    private readonly old: CallLike,
  ) {
    super(builder, old);
  }

  library(family: MathName, args: readonly Value[]): Value {
    const { type } = args[0];
    const name = type.kind === 'float' ? mathFunctionFor(family, type) : undefined;
    // `opt` says what a function of one argument promises only in `inferattrs`.
    const call = callLibraryFunction(
      this.builder,
      present(name, `a ${family} for the type`),
      args,
      undefined,
      args.length > 1,
    );
    setFlags(call, this.old.flags & FAST_MATH);
    return call;
  }

  intrinsic(name: string, [x, y]: readonly Value[]): Value {
    const formula = `llvm.${name}(${y ? 'x, y' : 'x'})`;
    return new FloatBuilder(this.builder, { type: x.type, flags: this.old.flags }).formula(
      formula,
      { x, y },
    );
  }

  /** Calls the library only if `errno` must still be set as `model` would set it. */
  call(family: MathName, args: readonly Value[], model = this.old): Value {
    return maySetErrno(model) ? this.library(family, args) : this.intrinsic(family, args);
  }

  /** Makes it a tail call if the old call was one. */
  tailLike(value: Value): Value {
    if (is(value, 'call')) setDetails(value, { tail: this.old.details.tail });
    return value;
  }
}

export function ofLibraryOnly(fold: MathFold): MathFold {
  return (call, cx) => (call.intrinsic ? undefined : fold(call, cx));
}

export function ofIntrinsicOnly(fold: MathFold): MathFold {
  return (call, cx) => (call.intrinsic ? fold(call, cx) : undefined);
}
