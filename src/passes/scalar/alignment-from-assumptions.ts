/**
 * Takes what `__builtin_assume_aligned` says of a pointer to the accesses whose addresses are
 * computed from it. Scalar evolution gives each address as a distance from the pointer, in loops too.
 *
 *   call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 32) ]
 *   %q = getelementptr i8, ptr %p, i64 16
 *   store i32 0, ptr %q, align 4         =>     store i32 0, ptr %q, align 16
 */
import { dominatorTree } from '../../core/analysis/dominators';
import { ScalarEvolution } from '../../core/analysis/scalar-evolution';
import {
  baseOf,
  isAffine,
  type Expression,
} from '../../core/analysis/scalar-evolution/expressions';
import { isInForce } from '../../core/analysis/values/assumptions';
import { numberAttribute } from '../../core/ir/attributes';
import { basePointer } from '../../core/ir/base-pointer';
import { bundlesOf } from '../../core/ir/bundles';
import { integerValue } from '../../core/ir/constants';
import { setDetails } from '../../core/ir/edit';
import { is, isCallLike, type CallLike, type Details } from '../../core/ir/instruction';
import { isMemoryIntrinsic } from '../../core/ir/memory-operations';
import type { Use } from '../../core/ir/use';
import { isInstruction, type Value } from '../../core/ir/values';
import { isPowerOfTwo } from '../../core/numeric/integer';
import { lesser } from '../../core/numeric/range';
import { addArgumentAttributes, alignmentOfArgument } from '../../core/transform/memory-calls';
import { definePass, type PassContext } from '../pass';
import { why } from '../reason';
import { accessWords } from '../shared/access-words';

export const alignmentFromAssumptions = definePass({
  name: 'alignment-from-assumptions',
  summary: 'Raise the alignment of accesses through a pointer that is assumed to be aligned',
  whenIdle: 'no assumption of alignment tells an access anything new',
  run(fn, cx) {
    const se = new ScalarEvolution(fn);
    const followed = new Map<Value, Assumption>();
    for (const call of se.assumptions.filter(isCallLike)) {
      for (const { tag, values } of bundlesOf(call)) {
        const assumption = tag === 'align' ? readAssumption(call, values) : undefined;
        if (!assumption || repeats(assumption, followed.get(assumption.pointer))) continue;
        followed.set(assumption.pointer, assumption);
        for (const use of addressUses(assumption)) alignAccess(use, assumption, se, cx);
      }
    }
  },
});

/** `pointer - offset` is a multiple of `align`. */
interface Assumption {
  readonly call: CallLike;
  readonly pointer: Value;
  readonly align: number;
  readonly offset: Value | undefined;
}

const MAX_ALIGNMENT = 1n << 32n;

function readAssumption(call: CallLike, values: readonly Value[]): Assumption | undefined {
  const align = integerValue(values[1]);
  if (!align || !isPowerOfTwo(align)) return undefined;
  const pointer = basePointer(values[0]);
  if (pointer.type !== values[0].type) return undefined;
  return { call, pointer, align: Number(lesser(align, MAX_ALIGNMENT)), offset: values.at(2) };
}

/** Inlining leaves many copies of one assumption. */
function repeats({ call, align, offset }: Assumption, earlier: Assumption | undefined): boolean {
  if (!earlier || earlier.align !== align || earlier.offset !== offset) return false;
  return dominatorTree(call.fn).isAvailableAt(earlier.call, call);
}

/** Each use of the pointer, or of one computed from it, as the address of an access. */
function addressUses({ call, pointer }: Assumption): Use[] {
  const found: Use[] = [];
  const pointers = new Set([pointer]);
  for (const each of pointers) {
    for (const use of each.uses) {
      const { user, index } = use;
      if (!isInstruction(user) || user.fn !== call.fn) continue;
      if (user.opcode === 'getelementptr' || user.opcode === 'phi') {
        if (user.type.kind === 'pointer') pointers.add(user);
      } else if (is(user, 'load') || isMemoryIntrinsic(user) || (is(user, 'store') && index === 1))
        found.push(use);
    }
  }
  return found;
}

function alignAccess(
  { user, index, value }: Use,
  assumption: Assumption,
  se: ScalarEvolution,
  cx: PassContext<unknown>,
): void {
  const { call, pointer, offset } = assumption;
  if (!isInstruction(user) || !isInForce(call, user)) return;
  const [address, base] = [se.of(value), se.of(pointer)];
  if (baseOf(address) !== baseOf(base)) return;
  const terms = [se.minus(address, base), ...(offset ? [se.of(offset)] : [])];
  const distance = se.add(
    terms.map((term, at) => se.resize(at === 0 ? 'signed' : 'unsigned', term, 64)),
  );
  const align = alignmentAt(distance, assumption.align, se);
  const { align: own }: Partial<Details> = user.details;
  if (align <= ((isCallLike(user) ? alignmentOfArgument(user, index) : own) ?? 1)) return;
  const reason = why`Aligned ${accessWords(user)} to ${align}: ${pointer} is assumed to be aligned to ${assumption.align}, and scalar evolution knows how far ${value} is from it`;
  cx.rewrite(reason, () => {
    if (isCallLike(user)) addArgumentAttributes(user, index, numberAttribute('align', align));
    else setDetails(user, { align });
  });
}

/** What is left of the alignment at this distance. As in LLVM, a remainder such as 24 leaves none. */
function alignmentAt(distance: Expression, align: number, se: ScalarEvolution): number {
  const ofRemainder = (expression: Expression): number => {
    const remainder = remainderOf(expression, align, se);
    if (remainder === 0n) return align;
    return remainder && isPowerOfTwo(remainder) ? Number(remainder) : 1;
  };
  const whole = ofRemainder(distance);
  return whole === 1 && isAffine(distance)
    ? Math.min(...distance.operands.map(ofRemainder))
    : whole;
}

/** The expression modulo `align`, if that is always the same. */
function remainderOf(
  expression: Expression,
  align: number,
  se: ScalarEvolution,
): bigint | undefined {
  const bits = Math.log2(align);
  return bits === 0 ? 0n : se.resize('unsigned', expression, bits).constant;
}
