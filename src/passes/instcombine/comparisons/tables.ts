/**
 * A test of an element of a constant table is a test of the index. The answer is worked out for each
 * element, and written as one or two equalities, a range, or a look-up in the bits of a number.
 *
 *   "abbbc"[i] == 'b'     =>     i - 1 <u 3
 */
import { fixedContents, readConstant } from '../../../core/analysis/fold/loads';
import { asAddress, baseAndOffset } from '../../../core/analysis/pointers';
import { simplifyInstruction } from '../../../core/analysis/simplify';
import { addressSteps, bytesAdded, strideOf } from '../../../core/ir/address';
import { integerOfType, integerValue, isUndefOrPoison } from '../../../core/ir/constants';
import { Flag } from '../../../core/ir/flags';
import { foldBinary } from '../../../core/ir/fold';
import { is } from '../../../core/ir/instruction';
import { allocationSize, indexType, isScalable, storeSize } from '../../../core/ir/type-layout';
import { I1, scalarWidth } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { allOnes, countTrailingZeros } from '../../../core/numeric/integer';
import { buildFormula } from '../../../core/rules/formula';
import type { DataLayout } from '../../../core/target/data-layout';
import { why } from '../../reason';
import { combine, needing } from '../combine';

const MAX_ELEMENTS = 1024;

/** The address `table + index * stride + offset`. */
interface Element {
  readonly table: Value;
  readonly index: Value;
  readonly stride: bigint;
  readonly offset: bigint;
  readonly isInBounds: boolean;
}

function elementAt(pointer: Value, layout: DataLayout): Element | undefined {
  const outer = baseAndOffset(layout, pointer);
  const address = asAddress(outer.base);
  const steps = address && addressSteps(address.elementType, address.indices);
  const varying = steps?.filter(({ index }) => index.kind !== 'int');
  if (!address || !steps || varying?.length !== 1 || isScalable(address.elementType))
    return undefined;
  const inner = baseAndOffset(layout, address.pointer);
  const offset = steps.reduce(
    (sum, step) => sum + bytesAdded(layout, step, integerValue(step.index) ?? 0n),
    outer.offset + inner.offset,
  );
  const isInBounds = (address.flags & Flag.inbounds) !== 0;
  return {
    table: inner.base,
    index: varying[0].index,
    stride: strideOf(layout, varying[0]),
    offset,
    isInBounds,
  };
}

/** For each element: whether it passes, or nothing where either answer will do. */
type Answers = readonly (boolean | undefined)[];

function indicesOf(answers: Answers, wanted: boolean): bigint[] {
  return answers.flatMap((answer, at) => (answer === wanted ? BigInt(at) : []));
}

/** A formula in the index `i`, and its constants. */
type IndexTest = readonly [formula: string, constants?: Readonly<Record<string, bigint>>];

function plainTest(answers: Answers): IndexTest | undefined {
  const sides = [true, false].map((wanted) => ({ wanted, indices: indicesOf(answers, wanted) }));
  for (const { wanted, indices } of sides) {
    const [C, D] = indices;
    if (indices.length === 0) return [wanted ? 'i != i' : 'i == i'];
    if (indices.length === 1) return [wanted ? 'i == C' : 'i != C', { C }];
    if (indices.length === 2)
      return [wanted ? '(i == C) | (i == D)' : '(i != C) & (i != D)', { C, D }];
  }
  for (const { wanted, indices } of sides) {
    const [first, last] = [indices[0], indices[indices.length - 1]];
    if (answers.slice(Number(first), Number(last)).includes(!wanted)) continue;
    const moved = first === 0n ? 'i' : '(i + C)';
    return [`${moved} ${wanted ? '<u' : '>=u'} D`, { C: -first, D: last - first + 1n }];
  }
  return undefined;
}

function testOf(answers: Answers, index: Value): IndexTest | undefined {
  const plain = plainTest(answers);
  if (plain || answers.length > Math.min(64, scalarWidth(index.type))) return plain;
  const C = indicesOf(answers, true).reduce((bits, at) => bits | (1n << at), 0n);
  return ['((C >>u i) & 1) != 0', { C }];
}

export const CONSTANT_TABLES = needing(
  ['load', 'and'],
  combine(['icmp', 'fcmp'], (inst, cx) => {
    const { left, right } = inst;
    const [load, mask] = is(left, 'and') ? left.operands : [left];
    if (!is(load, 'load') || load.has(Flag.volatile) || !isConstant(right) || inst.type !== I1)
      return false;
    if (mask && mask.kind !== 'int') return false;
    const { layout } = cx.query;
    const element = elementAt(load.pointer, layout);
    const contents = element && fixedContents(element.table);
    if (!contents) return false;
    const { table, index, stride, offset, isInBounds } = element;
    // Otherwise the index could be negative, or the elements overlap.
    if (offset < 0n || offset + storeSize(layout, load.type) > stride) return false;
    const count = (allocationSize(layout, contents.type) - offset + stride - 1n) / stride;
    if (count > MAX_ELEMENTS || index.type !== indexType(layout, load.pointer.type)) return false;

    const answers: (boolean | undefined)[] = [];
    for (let at = 0n; at < count; at++) {
      const read = readConstant(layout, contents, offset + at * stride, load.type);
      const masked = read && mask ? foldBinary('and', read, mask) : read;
      const answer = masked && simplifyInstruction(inst, [masked, right]);
      if (!answer || (answer.kind !== 'int' && !isUndefOrPoison(answer))) return false;
      answers.push(answer.kind === 'int' ? answer.value === 1n : undefined);
    }
    const test = testOf(answers, index);
    if (!test) return false;
    const [formula, constants] = test;
    const reason = why`${table} is constant, so the index ${index} tells the answer of ${inst}`;
    return cx.replace(inst, reason, (builder) => {
      // High bits of the index that the stride shifts out do not choose another element.
      const width = scalarWidth(index.type);
      const lost = isInBounds ? 0 : countTrailingZeros(stride, width);
      const i =
        lost === 0
          ? index
          : builder.binary('and', index, integerOfType(index.type, allOnes(width - lost)));
      return buildFormula(builder, formula, { i, ...constants });
    });
  }),
);
