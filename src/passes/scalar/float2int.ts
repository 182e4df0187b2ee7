/**
 * Does floating-point arithmetic in integers, where it starts from integers, ends in integers or
 * comparisons, and every value on the way is small enough for the float to hold exactly.
 *
 *   %f = uitofp i8 %x to float              %w = zext i8 %x to i32
 *   %s = fadd float %f, 1.0          =>     %s = add i32 %w, 1
 *   %r = fptoui float %s to i16             %r = trunc i32 %s to i16
 */
import { reversePostorder } from '../../core/analysis/graph-order';
import { Builder } from '../../core/ir/builder';
import { constantInt, isNullValue } from '../../core/ir/constants';
import { replaceAllUses } from '../../core/ir/edit';
import { Flag } from '../../core/ir/flags';
import type { IRFunction } from '../../core/ir/function';
import { is, isCast, type Instruction } from '../../core/ir/instruction';
import type { Opcode } from '../../core/ir/opcodes';
import { integerType, scalarWidth, type IntegerType } from '../../core/ir/types';
import { isInstruction, type Value } from '../../core/ir/values';
import { floatOfInteger } from '../../core/numeric/float';
import { compareFloats, truncateToInteger } from '../../core/numeric/float-arithmetic';
import { bitLength, fitsSigned, type IntegerPredicate } from '../../core/numeric/integer';
import { greater, lesser, limitsOf, type Interval } from '../../core/numeric/range';
import { groupedBy } from '../../core/support/lists';
import { eraseKeepingDebugInfo } from '../../core/transform/dead-code';
import { definePass } from '../pass';
import { why, type Reason } from '../reason';

interface Options {
  readonly maxWidth: number;
}

export const float2int = definePass<Options>({
  name: 'float2int',
  className: 'Float2IntPass',
  summary: 'Do exact floating-point arithmetic in integers',
  whenIdle: 'no floating-point arithmetic both starts from integers and ends in them',
  options: {
    maxWidth: {
      default: 64,
      flag: 'float2int-max-integer-bw',
      summary: 'The widest integer that arithmetic may start from',
    },
  },
  run(fn, cx) {
    for (const web of findWebs(fn)) {
      const bounds = boundsOf(web, cx.options.maxWidth);
      const type = 'words' in bounds ? bounds : integerTypeFor(web, bounds);
      const ends = web.filter(isEnd);
      if ('words' in type) {
        if (web.some(isStart))
          cx.missed(why`What leads to ${ends} stays in floating point: ${type}`);
        continue;
      }
      const reason = why`All that leads to ${ends} is a whole number that its type holds exactly, so it is computed in ${`i${type.width}`}`;
      cx.rewrite(reason, () => convert(web, type));
    }
  },
});

const ARITHMETIC: Partial<Record<Opcode, 'add' | 'sub' | 'mul'>> = {
  fadd: 'add',
  fsub: 'sub',
  fmul: 'mul',
  fneg: 'sub',
};

/** No integer is a NaN, so an ordered predicate and its unordered twin mean the same. */
const PREDICATES: Partial<Record<string, IntegerPredicate>> = {
  eq: 'eq',
  ne: 'ne',
  gt: 'sgt',
  ge: 'sge',
  lt: 'slt',
  le: 'sle',
};

function integerPredicateOf(inst: Instruction): IntegerPredicate | undefined {
  return is(inst, 'fcmp') ? PREDICATES[inst.details.predicate.slice(1)] : undefined;
}

function isStart({ opcode }: Instruction): boolean {
  return opcode === 'uitofp' || opcode === 'sitofp';
}

function isEnd(inst: Instruction): boolean {
  const converts = inst.opcode === 'fptoui' || inst.opcode === 'fptosi';
  return (converts || !!integerPredicateOf(inst)) && inst.type.kind === 'integer';
}

function floatOperands(inst: Instruction): Value[] {
  return isEnd(inst) || ARITHMETIC[inst.opcode] ? inst.operands : [];
}

/** Instructions that use each other's results, each after its operands. All change type, or none. */
type Web = readonly Instruction[];

function findWebs(fn: IRFunction): Web[] {
  const all = reversePostorder(fn).flatMap((block) => block.instructions);
  const members = new Set(all.filter(isEnd));
  for (const inst of members)
    for (const operand of floatOperands(inst).filter(isInstruction)) members.add(operand);
  const leaders = new Map<Instruction, Instruction>();
  for (const leader of members) {
    const web = new Set(leaders.has(leader) ? [] : [leader]);
    for (const inst of web) {
      leaders.set(inst, leader);
      const users = isEnd(inst)
        ? []
        : inst.users.filter(isInstruction).filter((user) => !isStart(user));
      for (const other of [...floatOperands(inst).filter(isInstruction), ...users])
        if (members.has(other)) web.add(other);
    }
  }
  return [
    ...groupedBy(
      all.filter((inst) => members.has(inst)),
      (inst) => leaders.get(inst),
    ).values(),
  ];
}

function wholeNumber(value: Value): bigint | undefined {
  if (value.kind !== 'float') return undefined;
  const number = truncateToInteger(value.value);
  return number !== undefined && compareFloats('oeq', value.value, floatOfInteger(number))
    ? number
    : undefined;
}

function hull(numbers: readonly bigint[]): Interval {
  return [numbers.reduce(lesser), numbers.reduce(greater)];
}

function intervalOf(inst: Instruction, operands: readonly Interval[]): Interval {
  if (isStart(inst))
    return limitsOf(
      scalarWidth(inst.operand(0).type),
      inst.opcode === 'sitofp' ? 'signed' : 'unsigned',
    );
  if (isEnd(inst)) return hull(operands.flat());
  const [[a, b], [c, d]] = inst.opcode === 'fneg' ? [[0n, 0n], ...operands] : operands;
  if (inst.opcode === 'fmul') return hull([a * c, a * d, b * c, b * d]);
  return inst.opcode === 'fadd' ? [a + c, b + d] : [a - d, b - c];
}

/** The least and the greatest value anywhere in the web, or why there are none. */
function boundsOf(web: Web, maxWidth: number): Interval | Reason {
  const intervals = new Map<Value, Interval>();
  const members = new Set<Value>(web);
  for (const inst of web) {
    if (!isStart(inst) && floatOperands(inst).length === 0)
      return why`${inst} may not be a whole number`;
    const outsider = isEnd(inst) ? undefined : inst.users.find((user) => !members.has(user));
    if (outsider) return why`${outsider} needs ${inst} as a float`;
    const operands: Interval[] = [];
    for (const operand of floatOperands(inst)) {
      const number = wholeNumber(operand);
      const interval = number === undefined ? intervals.get(operand) : hull([number]);
      if (!interval) return why`${operand} may not be a whole number`;
      const isMinusZero = number === 0n && !isNullValue(operand);
      if (isMinusZero && !isCast(inst) && !inst.has(Flag.nsz))
        return why`no integer stands for ${operand}`;
      operands.push(interval);
    }
    const interval = intervalOf(inst, operands);
    if (!interval.every((end) => fitsSigned(end, maxWidth + 1)))
      return why`${inst} may be too large`;
    intervals.set(inst, interval);
  }
  return hull([...intervals.values()].flat());
}

function integerTypeFor(web: Web, bounds: Interval): IntegerType | Reason {
  const last = web[web.length - 1];
  const { type } = last.operand(0);
  // A bit for the sign, and as in LLVM, one to spare.
  const width = Math.max(...bounds.map((end) => bitLength(end < 0n ? ~end : end))) + 2;
  if (type.kind !== 'float' || width > type.format.fractionBits || width > 64) {
    return why`values from ${bounds[0]} to ${bounds[1]} might be rounded`;
  }
  const widths = [...last.fn.module.layout.nativeWidths, 32];
  return integerType(widths.find((native) => native >= width) ?? 64);
}

function convert(web: Web, type: IntegerType): void {
  const converted = new Map<Value, Value>();
  for (const inst of web) {
    const operands = floatOperands(inst).map(
      (value) => converted.get(value) ?? constantInt(type, wholeNumber(value) ?? 0n),
    );
    const result = buildInteger(inst, operands, type);
    converted.set(inst, result);
    if (isEnd(inst)) replaceAllUses(inst, result);
  }
  for (const inst of web.toReversed()) eraseKeepingDebugInfo(inst);
}

function buildInteger(inst: Instruction, [a, b]: readonly Value[], type: IntegerType): Value {
  const builder = new Builder(inst);
  const [operation, predicate] = [ARITHMETIC[inst.opcode], integerPredicateOf(inst)];
  if (inst.opcode === 'fneg') return builder.negate(a, inst.name);
  if (operation) return builder.binary(operation, a, b, inst.name);
  if (predicate) return builder.compare(predicate, a, b, inst.name);
  const extension = inst.opcode === 'sitofp' || inst.opcode === 'fptosi' ? 'sext' : 'zext';
  return isStart(inst)
    ? builder.resize(extension, inst.operand(0), type)
    : builder.resize(extension, a, inst.type);
}
