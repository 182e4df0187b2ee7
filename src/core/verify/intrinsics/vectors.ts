/** Intrinsics on vectors and matrices. */
import type { CallLike } from '../../ir/instruction';
import { I1, memberCount, scalarType, scalarWidth, type Type } from '../../ir/types';
import { unless, type Complaint } from '../report';
import { numberOf, type Rule, type RuleRows } from './rule';

const isScalableVector = (type: Type): boolean => type.kind === 'vector' && type.scalable;

function reducing(kind: Type['kind']): Rule {
  return ({ type }) => unless(type.kind === kind, `needs a vector of ${kind}s`);
}

function partComplaint(whole: Type, part: Type, start: number): Complaint {
  if (scalarType(whole) !== scalarType(part)) return 'needs both vectors to have one element type';
  const length = memberCount(part);
  if (start % length !== 0) return `needs an index that is a multiple of ${length}`;
  // How a fixed part lies in a scalable whole is only known at run time.
  if (isScalableVector(whole) !== isScalableVector(part)) return undefined;
  return unless(start + length <= memberCount(whole), 'would go past the end of the vector');
}

function matrixComplaint(type: Type, rows: number, columns: number): Complaint {
  if (!['integer', 'float'].includes(scalarType(type).kind)) return 'needs integers or floats';
  if (memberCount(type) === rows * columns) return undefined;
  return `needs ${rows * columns} elements for a matrix of ${rows} by ${columns}`;
}

function strideComplaint(stride: number, rows: number): Complaint {
  // A stride that is not a constant is NaN here, and passes.
  return stride < rows ? 'needs a stride that is at least the number of rows' : undefined;
}

/** How many elements the vector is sure to have, given the function's `vscale_range`. */
function leastLength({ type, fn }: CallLike): number {
  const scale = isScalableVector(type) ? Number(fn.attributes.fn.number('vscale_range') ?? 1) : 1;
  return memberCount(type) * scale;
}

const reductions = (names: string): string => names.replace(/\w+/g, 'vector.reduce.$&');

export const VECTOR_RULES: RuleRows = {
  [reductions('add mul and or xor smax smin umax umin')]: reducing('integer'),
  [reductions('fadd fmul fmax fmin')]: reducing('float'),
  'get.active.lane.mask': ({ type }) => unless(scalarType(type) === I1, 'gives a vector of i1'),
  'experimental.get.vector.length': (_, [, factor]) =>
    unless(factor.kind === 'int' && factor.signed > 0n, 'needs a positive vectorization factor'),
  stepvector: ({ type }) =>
    unless(
      scalarType(type).kind === 'integer' && scalarWidth(type) >= 8,
      'gives a vector of integers of at least 8 bits',
    ),
  'vector.insert': (_, [whole, part, at]) => partComplaint(whole.type, part.type, numberOf(at)),
  'vector.extract': ({ type }, [whole, at]) => partComplaint(whole.type, type, numberOf(at)),
  'vector.splice.left': (call, [, , offset]) =>
    unless(numberOf(offset) < leastLength(call), 'needs an offset below the vector length'),
  'vector.splice.right': (call, [, , offset]) =>
    unless(numberOf(offset) <= leastLength(call), 'needs an offset of at most the vector length'),
  'experimental.vp.splice': (call, [, , offset]) => {
    const [at, length] = [offset.kind === 'int' ? Number(offset.signed) : 0, leastLength(call)];
    return unless(-length <= at && at < length, `needs an index from -${length} to ${length - 1}`);
  },
  'vector.partial.reduce.add vector.partial.reduce.fadd': (_, [sums, values]) =>
    unless(
      memberCount(values.type) % memberCount(sums.type) === 0,
      'needs a number of values that is a multiple of the number of sums',
    ),
  'experimental.vector.match': (_, [text, needles]) => {
    const element = scalarType(text.type);
    const fits = element.kind === 'integer' && element === scalarType(needles.type);
    if (!fits) return 'needs two vectors of the same integers';
    return unless(!isScalableVector(needles.type), 'needs a fixed vector to search for');
  },
  'matrix.transpose': ({ type }, [, rows, columns]) =>
    matrixComplaint(type, numberOf(rows), numberOf(columns)),
  'matrix.multiply': ({ type }, [left, right, ...sizes]) => {
    const [rows, inner, columns] = sizes.map(numberOf);
    if ([left, right].some((matrix) => scalarType(matrix.type) !== scalarType(type))) {
      return 'needs all three matrices to have one element type';
    }
    return (
      matrixComplaint(left.type, rows, inner) ??
      matrixComplaint(right.type, inner, columns) ??
      matrixComplaint(type, rows, columns)
    );
  },
  'matrix.column.major.load': ({ type }, args) => {
    const [, stride, , rows, columns] = args.map(numberOf);
    return matrixComplaint(type, rows, columns) ?? strideComplaint(stride, rows);
  },
  'matrix.column.major.store': (_, args) => {
    const [, , stride, , rows, columns] = args.map(numberOf);
    return matrixComplaint(args[0].type, rows, columns) ?? strideComplaint(stride, rows);
  },
};
