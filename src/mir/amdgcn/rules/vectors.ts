/** The rules for lanes, shuffles and reductions. */
import { accessKnownLane } from '../../legalize/actions/lanes';
import { accessLaneOnStack } from '../../legalize/actions/lanes-on-stack';
import { constantBehindCasts } from '../../legalize/constants';
import {
  always,
  between,
  customFor,
  customIf,
  legalFor,
  legalIf,
  lower,
  notCovered,
  resize,
  scalarize,
  type Rule,
  type Rules,
  type Test,
} from '../../legalize/rules';
import { prefixed } from '../../opcodes';
import { vector } from '../../types';
import { packTruncatedPair } from '../expansions/bits';
import { AddressSpace } from '../machine';
import {
  allocatedBits,
  MAX_REGISTER_WIDTH,
  pointerTo,
  s32,
  s64,
  toAllocatedSize,
  v2s16,
} from '../register-types';
import type { Subtarget } from '../subtargets';

const hasConstantIndex: Test = (_, inst) =>
  inst !== undefined && constantBehindCasts(inst.sources[inst.sources.length - 1]) !== undefined;

/** `whole` and `lane` say which type variable is which. */
function laneRules(whole: number, lane: number): Rule[] {
  // An instruction can pick one or two registers out of a run, by an index in another.
  const isIndexable: Test = (types) => {
    const { bits, element } = types[whole];
    const fits = bits <= MAX_REGISTER_WIDTH && allocatedBits(bits) === bits;
    return (element.bits === 32 || element.bits === 64) && fits;
  };
  return [
    customIf((types, inst) => isIndexable(types) && hasConstantIndex(types, inst), accessKnownLane),
    legalIf(isIndexable),
    (types) => (types[lane].isPointer && types[lane].bits > 64 ? notCovered(types) : undefined),
    resize('bitcast', whole, ({ bits, element }) => {
      if (bits % 32 !== 0 || (element.bits >= 32 && element.bits <= 64)) return false;
      return element.bits % 64 === 0 ? vector(bits / 64, s64) : vector(bits / 32, s32);
    }),
    between(lane, 32, 64),
    toAllocatedSize(whole),
    customIf(hasConstantIndex, accessKnownLane),
    customIf(always, accessLaneOnStack(pointerTo(AddressSpace.private))),
  ];
}

const REDUCIBLE = 'ADD MUL AND OR XOR SMIN SMAX UMIN UMAX FMUL FMIN FMAX FMINIMUM FMAXIMUM';

export function vectorRules({ hasPacked16Bits }: Subtarget): Rules {
  return {
    EXTRACT_VECTOR_ELT: laneRules(1, 0),
    INSERT_VECTOR_ELT: laneRules(0, 1),
    SHUFFLE_VECTOR: [lower],
    BUILD_VECTOR_TRUNC: [
      hasPacked16Bits ? legalFor([v2s16, s32]) : customFor(packTruncatedPair, [v2s16, s32]),
    ],
    [prefixed('VECREDUCE_', REDUCIBLE)]: [scalarize(1)],
  };
}
