/** Finding the constant that a register holds, and folding operations on constants. */
import { floatOfInteger, type FloatValue } from '../../core/numeric/float';
import { computeFloat } from '../../core/numeric/float-arithmetic';
import { EXACT_FLOAT_FUNCTIONS } from '../../core/numeric/float-intrinsics';
import {
  allOnes,
  bitLength,
  compareIntegers,
  computeInteger,
  countTrailingZeros,
  INTEGER_PREDICATES,
  toSigned,
  wrap,
  type IntegerOperation,
  type IntegerPredicate,
} from '../../core/numeric/integer';
import { spendFuel } from '../../core/support/fuel';
import { present } from '../../core/support/invariant';
import { floatIn } from '../floats';
import { registersIn, type Operand, type Register } from '../instruction';
import { throughCopies } from './copies';

function constantIn({ definition }: Register): bigint | undefined {
  return definition?.opcode === 'G_CONSTANT' ? definition.number : undefined;
}

const KEEPS_CONSTANTS = ['COPY', 'G_TRUNC', 'G_ZEXT', 'G_SEXT'];

/** The value of a constant that may have been copied, truncated or extended on its way here. */
export function constantBehindCasts(register: Register): bigint | undefined {
  const casts = [];
  let at = register;
  while (at.definition && KEEPS_CONSTANTS.includes(at.definition.opcode)) {
    const [from] = at.definition.sources;
    if (!from?.declaredType || from === at) return undefined;
    spendFuel();
    casts.push(at.definition);
    at = from;
  }
  let value = constantIn(at);
  if (value === undefined) return undefined;
  for (const { opcode, result, sources } of casts.toReversed()) {
    if (opcode === 'G_SEXT') value = toSigned(value, sources[0].type.bits);
    value = wrap(value, result.type.bits);
  }
  return value;
}

function constantLanes(register: Register, takesFloats: boolean): bigint[] | undefined {
  if (takesFloats && floatIn(register)) return [present(register.definition, 'a constant').number];
  const { definition } = throughCopies(register);
  const isBuilt = definition?.opcode === 'G_BUILD_VECTOR';
  const lanes = (isBuilt ? definition.sources : [register]).map(constantIn);
  return lanes.every((lane) => lane !== undefined) ? lanes : undefined;
}

type Fold = (values: bigint[], width: number, other: Operand | undefined) => bigint | undefined;

const arithmetic =
  (operation: IntegerOperation): Fold =>
  ([a, b], width) =>
    computeInteger(operation, a, b, width);

/** A shift by too much has no value in particular, and any will do. */
const shift =
  (operation: IntegerOperation): Fold =>
  ([a, b], width) => {
    const fill = operation === 'ashr' && toSigned(a, width) < 0n ? allOnes(width) : 0n;
    return computeInteger(operation, a, b, width) ?? fill;
  };

const firstIf =
  (predicate: IntegerPredicate): Fold =>
  ([a, b], width) =>
    compareIntegers(predicate, a, b, width) ? a : b;

const FOLDS: Readonly<Record<string, Fold | undefined>> = {
  G_ADD: arithmetic('add'),
  G_SUB: arithmetic('sub'),
  G_MUL: arithmetic('mul'),
  G_UDIV: arithmetic('udiv'),
  G_UREM: arithmetic('urem'),
  G_SDIV: arithmetic('sdiv'),
  G_SREM: arithmetic('srem'),
  G_PTR_ADD: arithmetic('add'),
  G_AND: arithmetic('and'),
  G_OR: arithmetic('or'),
  G_XOR: arithmetic('xor'),
  G_SHL: shift('shl'),
  G_LSHR: shift('lshr'),
  G_ASHR: shift('ashr'),
  G_SMIN: firstIf('slt'),
  G_SMAX: firstIf('sgt'),
  G_UMIN: firstIf('ult'),
  G_UMAX: firstIf('ugt'),
  G_CTLZ: ([a], width) => BigInt(width - bitLength(a)),
  G_CTTZ: ([a], width) => BigInt(countTrailingZeros(a, width)),
  G_SEXT_INREG: ([a], _, kept) =>
    kept?.kind === 'immediate' ? toSigned(a, Number(kept.value)) : undefined,
  G_ICMP([a, b], width, operand) {
    const written = operand?.kind === 'predicate' && operand.predicate;
    const predicate = INTEGER_PREDICATES.find((known) => known === written);
    return predicate && BigInt(compareIntegers(predicate, a, b, width));
  },
};

/** The value of each lane of the result, if all operands are constant. */
export function fold(opcode: string, operands: readonly Operand[]): bigint[] | undefined {
  const compute = FOLDS[opcode];
  if (!compute) return undefined;
  const registers = registersIn(operands);
  const { element, isVector } = registers[0].type;
  if (isVector && opcode === 'G_SEXT_INREG') return undefined;
  const inputs = registers.map((register) => constantLanes(register, opcode !== 'G_ICMP'));
  if (!inputs.every((lanes) => lanes !== undefined)) return undefined;
  const other = operands.find(({ kind }) => kind !== 'virtual');
  const results = inputs[0].map((_, lane) => {
    const values = inputs.map((lanes) => lanes[lane]);
    return compute(values, element.bits, other);
  });
  return results.every((result) => result !== undefined) ? results : undefined;
}

const FLOAT_ARITHMETIC = ['fadd', 'fsub', 'fmul', 'fdiv', 'frem'] as const;
const FLOAT_FUNCTION = /^G_F(COPYSIGN|MINNUM|MAXNUM|MINIMUM|MAXIMUM)$/;

/** The exact result of an operation that gives a float, if all operands are constant. */
export function foldFloat(opcode: string, operands: readonly Operand[]): FloatValue | undefined {
  const registers = registersIn(operands);
  if (opcode === 'G_SITOFP' || opcode === 'G_UITOFP') {
    const value = constantIn(registers[0]);
    if (value === undefined) return undefined;
    return floatOfInteger(opcode === 'G_SITOFP' ? toSigned(value, registers[0].type.bits) : value);
  }
  const [a, b] = registers.map(floatIn);
  if (!a || !b) return undefined;
  const operation = FLOAT_ARITHMETIC.find((name) => opcode === `G_${name.toUpperCase()}`);
  if (operation) return computeFloat(operation, a, b);
  return EXACT_FLOAT_FUNCTIONS.get(FLOAT_FUNCTION.exec(opcode)?.[1].toLowerCase() ?? '')?.(a, b);
}
