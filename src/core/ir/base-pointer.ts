/** Looks through the casts and steps that leave a pointer in its object. */
import { isNullValue } from './constants';
import { Flag } from './flags';
import type { Value } from './values';

/** The pointer under any casts and steps of zero, and if asked, under inbounds steps too. */
export function basePointer(pointer: Value, offsets: 'inbounds' | 'none' = 'none'): Value {
  // In an unreachable block an instruction may use itself.
  const seen = new Set<Value>();
  let value = pointer;
  while ((value.kind === 'expression' || value.kind === 'instruction') && !seen.has(value)) {
    seen.add(value);
    const [inner, ...indices] = value.operands;
    const flags = (value.kind === 'instruction' ? value.flags : value.details.flags) ?? 0;
    const isStep = offsets === 'inbounds' && (flags & Flag.inbounds) !== 0;
    const isPassed =
      value.opcode === 'getelementptr'
        ? isStep || indices.every(isNullValue)
        : value.opcode === 'bitcast' || value.opcode === 'addrspacecast';
    if (!isPassed) break;
    value = inner;
  }
  return value;
}
