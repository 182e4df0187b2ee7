/** Atomic updates that change nothing or ignore the old value, and fences that add nothing. */
import { setDetails, setOperand } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import { identityOf } from '../../../core/ir/fold';
import { is, type Instruction, type InstructionOf } from '../../../core/ir/instruction';
import type { AtomicOperation } from '../../../core/ir/opcodes';
import { allOnes, signedMax, signedMin } from '../../../core/numeric/integer';
import { literalOfType } from '../../../core/pattern/literals';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';

type Update = InstructionOf<'atomicrmw'>;

/** For each operation, the operand that leaves any old value as it is, and the one that always wins. */
function specialOperands(operation: AtomicOperation, width: number): (bigint | undefined)[] {
  const [ones, least, greatest] = [allOnes(width), signedMin(width), signedMax(width)];
  const table: Partial<Record<AtomicOperation, bigint[]>> = {
    add: [0n],
    sub: [0n],
    xor: [0n],
    or: [0n, ones],
    and: [ones, 0n],
    min: [greatest, least],
    max: [least, greatest],
    umin: [ones, 0n],
    umax: [0n, ones],
  };
  return table[operation] ?? [];
}

function effectOf({ value, details: { operation } }: Update): 'none' | 'overwrites' | undefined {
  if (value.kind === 'int') {
    const [neutral, winning] = specialOperands(operation, value.type.width);
    return value.value === neutral ? 'none' : value.value === winning ? 'overwrites' : undefined;
  }
  if (value.kind !== 'float') return undefined;
  const equals = (literal: string): boolean => value === literalOfType(literal, value.type);
  if (operation === 'fmax') return equals('inf') ? 'overwrites' : undefined;
  if (operation === 'fmin') return equals('-inf') ? 'overwrites' : undefined;
  if (operation !== 'fadd' && operation !== 'fsub') return undefined;
  if (value.value.category === 'nan') return 'overwrites';
  return equals(operation === 'fadd' ? '-0.0' : '0.0') ? 'none' : undefined;
}

const UPDATE = combine(['atomicrmw'], (inst, cx) => {
  const effect = inst.has(Flag.volatile) ? undefined : effectOf(inst);
  if (effect === 'overwrites') {
    return cx.change(inst, why`${inst} always stores ${inst.value}, so it is an exchange`, () =>
      setDetails(inst, { operation: 'xchg' }),
    );
  }
  const operation = inst.type.kind === 'float' ? 'fadd' : 'or';
  if (effect !== 'none' || inst.details.operation === operation) return false;
  return cx.change(inst, why`${inst} changes nothing, which is written with ${operation}`, () => {
    setDetails(inst, { operation });
    setOperand(inst, 1, identityOf(operation, inst.type));
  });
});

type Fence = InstructionOf<'fence'>;

function covers(other: Instruction | undefined, { details: own }: Fence): other is Fence {
  if (!is(other, 'fence') || other.details.syncScope !== own.syncScope) return false;
  const { ordering } = other.details;
  // Of a target's own scopes, nothing is known but that equal fences are equal.
  if (own.syncScope !== '' && own.syncScope !== 'singlethread') return ordering === own.ordering;
  if (ordering === 'acq_rel') return own.ordering !== 'seq_cst';
  return ordering === own.ordering || ordering === 'seq_cst';
}

const FENCE = combine(['fence'], (fence, cx) => {
  const other = [fence.next, fence.previous].find((neighbour) => covers(neighbour, fence));
  return other && cx.erase(fence, why`${other} orders all that ${fence} does`);
});

export const ATOMICS: Combines = [UPDATE, FENCE];
