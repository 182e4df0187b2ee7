/**
 * Answers `llvm.objectsize(pointer, min, nullIsUnknown, dynamic)`: how many bytes are left in the
 * object from the pointer on. A dynamic one may be answered by code.
 */
import { extentOf, type ExtentQuestion } from '../analysis/object-extent';
import { isNeverPoison } from '../analysis/poison';
import { allocatorOf } from '../facts/library/allocators';
import { basePointer } from '../ir/base-pointer';
import { Builder } from '../ir/builder';
import { allOnesValue, integerOfType, nullValue, TRUE } from '../ir/constants';
import { createPhi } from '../ir/create';
import { addIncoming } from '../ir/edit';
import { isCallLike, type CallLike, type Instruction, type Phi } from '../ir/instruction';
import { allocationSize, indexType, isScalable } from '../ir/type-layout';
import { scalarWidth, type Type } from '../ir/types';
import { isConstant, type Value } from '../ir/values';
import { fitsUnsigned } from '../numeric/integer';
import { greater } from '../numeric/range';
import { present } from '../support/invariant';
import { buildOffset } from './address-offset';
import { assume } from './calls';

/** The size of an object and a pointer's offset in it, to be computed where that pointer is. */
type Measure = () => readonly [size: Value, offset: Value];

const MAX_DEPTH_MEASURED = 32;

function once(measure: Measure): Measure {
  let result: ReturnType<Measure> | undefined;
  return () => (result ??= measure());
}

class Measurer {
  private readonly known = new Map<Value, Measure | undefined>();

  constructor(
    private readonly question: ExtentQuestion,
    private readonly type: Type,
  ) {}

  measure(start: Value, depth = 0): Measure | undefined {
    const extent = extentOf(start, this.question);
    if (extent) {
      const { before, after } = extent;
      return () => [integerOfType(this.type, before + after), integerOfType(this.type, before)];
    }
    const pointer = basePointer(start);
    if (this.known.has(pointer)) return this.known.get(pointer);
    const { layout } = this.question.fn.module;
    if (pointer.kind !== 'instruction' || indexType(layout, pointer.type) !== this.type)
      return undefined;
    const measure = depth < MAX_DEPTH_MEASURED ? this.ofInstruction(pointer, depth + 1) : undefined;
    this.known.set(pointer, measure);
    return measure;
  }

  private ofInstruction(inst: Instruction, depth: number): Measure | undefined {
    const builder = new Builder(inst);
    if (inst.opcode === 'phi') return this.ofPhi(inst, depth);
    if (inst.opcode === 'getelementptr') {
      const base = this.measure(inst.pointer, depth);
      return (
        base &&
        once(() => {
          const [size, offset] = base();
          return [size, builder.binary('add', offset, buildOffset(builder, inst, 0))];
        })
      );
    }
    if (inst.opcode === 'select') {
      const [a, b] = [inst.trueValue, inst.falseValue].map((arm) => this.measure(arm, depth));
      if (!a || !b) return undefined;
      return once(() => {
        const [x, y] = [a(), b()];
        return [
          builder.select(inst.condition, x[0], y[0]),
          builder.select(inst.condition, x[1], y[1]),
        ];
      });
    }
    const factors = this.factorsOf(inst);
    if (factors.length === 0) return undefined;
    return once(() => {
      const wide = factors.map((factor) => builder.resize('zext', factor, this.type));
      return [wide.reduce((a, b) => builder.binary('mul', a, b)), nullValue(this.type)];
    });
  }

  private factorsOf(inst: Instruction): Value[] {
    if (isCallLike(inst)) return allocatorOf(inst)?.size.map((at) => inst.operand(at)) ?? [];
    if (inst.opcode !== 'alloca' || isScalable(inst.details.elementType)) return [];
    const size = allocationSize(inst.fn.module.layout, inst.details.elementType);
    return [integerOfType(this.type, size), inst.operand(0)];
  }

  private ofPhi(phi: Phi, depth: number): Measure | undefined {
    let phis: [Phi, Phi] | undefined;
    let sources: (Measure | undefined)[] = [];
    const measure: Measure = () => {
      if (phis) return phis;
      const builder = new Builder(phi);
      phis = [builder.add(createPhi(this.type)), builder.add(createPhi(this.type))];
      for (const [at, block] of phi.incomingBlocks.entries()) {
        const values = present(sources[at], 'the measure of an entry')();
        for (const [part, made] of phis.entries()) addIncoming(made, values[part], block);
      }
      return phis;
    };
    // An entry may be computed from the phi itself.
    this.known.set(phi, measure);
    sources = phi.operands.map((source) => this.measure(source, depth));
    return sources.includes(undefined) ? undefined : measure;
  }
}

/** How to make the answer. With `isFinal` there is always one, if only "unknown". */
export function lowerObjectSize(
  call: CallLike,
  isFinal: boolean,
): ((builder: Builder) => Value) | undefined {
  const { fn, type } = call;
  const pointer = call.operand(0);
  const [wantsLeast, nullIsUnknown, isDynamic] = call.args.slice(1).map((flag) => flag === TRUE);
  const bound = wantsLeast ? 'min' : 'max';
  const question = { fn, choice: isFinal && !isDynamic ? bound : 'exact', nullIsUnknown } as const;
  const extent = extentOf(pointer, question);
  const left = extent && (extent.before < 0n ? 0n : greater(extent.after, 0n));
  if (left !== undefined && fitsUnsigned(left, scalarWidth(type)))
    return () => integerOfType(type, left);

  const offsetType = indexType(fn.module.layout, pointer.type);
  const measure = isDynamic ? new Measurer(question, offsetType).measure(pointer) : undefined;
  if (!measure) return isFinal ? () => integerOfType(type, wantsLeast ? 0 : -1) : undefined;
  return (builder) => {
    const [size, offset] = measure();
    const rest = builder.binary('sub', size, offset);
    const isOutside = builder.compare('ult', size, offset);
    const result = builder.select(isOutside, nullValue(type), builder.resize('zext', rest, type));
    // Code that checks for "unknown" can then be folded. To assume poison would be undefined.
    if (!isConstant(result) && isNeverPoison(size) && isNeverPoison(offset)) {
      assume(builder, builder.compare('ne', result, allOnesValue(type)));
    }
    return result;
  };
}
