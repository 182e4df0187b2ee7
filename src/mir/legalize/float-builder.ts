/** Builds float arithmetic of one type, with one set of fast-math flags. */
import { Register } from '../instruction';
import type { LowLevelType } from '../types';
import type { Context } from './actions/action';
import type { Builder, Destination, Source } from './builder';

/** A number becomes the nearest constant. */
export type Float = Register | number;

export class FloatBuilder {
  constructor(
    readonly b: Builder,
    readonly type: LowLevelType,
    readonly flags: readonly string[] = [],
    private readonly destination: Destination = type,
  ) {}

  /** In the type of an instruction's result, and with its flags. */
  static like({ inst, b }: Context): FloatBuilder {
    return new FloatBuilder(b, inst.result.type, inst.flags);
  }

  get withoutFlags(): FloatBuilder {
    return new FloatBuilder(this.b, this.type);
  }

  /** For steps whose rounding errors are accounted for, which fusing them would change. */
  get unfused(): FloatBuilder {
    return new FloatBuilder(
      this.b,
      this.type,
      this.flags.filter((flag) => flag !== 'contract'),
    );
  }

  as(type: LowLevelType): FloatBuilder {
    return new FloatBuilder(this.b, type, this.flags);
  }

  /** For one instruction, which defines this register or has a result of this type. */
  into(destination: Destination): FloatBuilder {
    return new FloatBuilder(this.b, this.type, this.flags, destination);
  }

  op(opcode: string, ...sources: (Source | number)[]): Register {
    const operands = sources.map((each) => (typeof each === 'number' ? this.value(each) : each));
    return this.b.build(opcode, [this.destination], operands, this.flags)[0];
  }

  value(float: Float): Register {
    return float instanceof Register ? float : this.b.float(this.type, float);
  }

  add(x: Float, y: Float): Register {
    return this.op('G_FADD', x, y);
  }

  subtract(x: Float, y: Float): Register {
    return this.op('G_FSUB', x, y);
  }

  multiply(x: Float, y: Float): Register {
    return this.op('G_FMUL', x, y);
  }

  /** x × y + z, rounded once. */
  fma(x: Float, y: Float, z: Float): Register {
    return this.op('G_FMA', x, y, z);
  }

  negate(x: Float): Register {
    return this.op('G_FNEG', x);
  }

  compare(predicate: string, x: Float, y: Float): Register {
    const condition = this.into(this.type.withElementBits(1));
    return condition.op('G_FCMP', { kind: 'predicate', predicate, isFloat: true }, x, y);
  }

  select(condition: Register, x: Float, y: Float): Register {
    return this.op('G_SELECT', condition, x, y);
  }
}
