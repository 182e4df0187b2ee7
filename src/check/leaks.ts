/**
 * To look at an address is to capture it only if the result depends on it, which one run cannot
 * show: a vectorized loop compares addresses, and does the same either way. So this looks only for
 * the plain case, in which the target gains the promise and returns something made of the address.
 */
import type { Argument, IRFunction } from '../core/ir/function';
import { is } from '../core/ir/instruction';
import type { Value } from '../core/ir/values';
import { Captures, termsOf } from '../interpreter/loans';
import type { Run } from './run';

function baseOf(pointer: Value): Value {
  let base = pointer;
  while (is(base, 'getelementptr')) base = base.pointer;
  return base;
}

/** The bits of `captures(...)` that an instruction needs of each argument that it looks at. */
function inspected(value: Value): [Value, number][] {
  if (is(value, 'ptrtoint') || is(value, 'ptrtoaddr'))
    return [[baseOf(value.value), Captures.address]];
  if (!is(value, 'icmp') || baseOf(value.left) === baseOf(value.right)) return [];
  const needed = value.right.kind === 'zero' ? Captures.nullness : Captures.address;
  return [value.left, value.right].map((pointer) => [baseOf(pointer), needed]);
}

const breaks = ({ attributes }: Argument, needed: number): boolean =>
  (termsOf([attributes]).captures & needed) !== needed;

/** The name of such an argument, if the run has returned something made of one. */
export function leakedAddress(source: IRFunction, { machine, outcome }: Run): string | undefined {
  const { instruction } = machine;
  if (outcome.kind !== 'returned' || !machine.frame.loans) return undefined;
  const parts = new Set<Value>(instruction.operands);
  // The set grows while it is walked.
  for (const value of parts) {
    for (const [pointer, needed] of inspected(value)) {
      if (pointer.kind !== 'argument' || !breaks(pointer, needed)) continue;
      const isNeverNull =
        needed === Captures.nullness && pointer.attributes.all.some(isDereferenceable);
      if (!breaks(source.args[pointer.index], needed) && !isNeverNull)
        return machine.labels.of(pointer);
    }
    const isComputed =
      value.kind === 'instruction' && ['binary', 'cast', 'compare'].includes(value.info.form);
    if (isComputed) for (const operand of value.operands) parts.add(operand);
  }
  return undefined;
}

const isDereferenceable = ({ name }: { readonly name: string }): boolean =>
  name.startsWith('dereferenceable');
