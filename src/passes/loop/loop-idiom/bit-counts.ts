/**
 * A loop that takes bits off a number until it is zero runs as often as a bit count says. It gets a
 * counter that goes down from there, so that its other counters have a closed form.
 *
 *   while (x) { x >>= 1; n++; }       n += 32 - ctlz(x)
 *   while (x) { x &= x - 1; n++; }    n += ctpop(x)
 */
import type { Loop } from '../../../core/analysis/loops';
import { isKnownNonNegative } from '../../../core/analysis/values/known-bits';
import { queryAnywhere } from '../../../core/analysis/values/query';
import { hasFastPopcount } from '../../../core/facts/target/capabilities';
import { Cost, intrinsicCost } from '../../../core/facts/target/costs';
import type { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { integerOfType, integerValue, isAllOnes, nullValue } from '../../../core/ir/constants';
import { addIncoming, replaceUsesIf, setDetails, setOperand } from '../../../core/ir/edit';
import { Flag } from '../../../core/ir/flags';
import {
  is,
  isBinary,
  type BinaryInstruction,
  type Instruction,
  type Phi,
} from '../../../core/ir/instruction';
import { I1, scalarWidth } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { match } from '../../../core/pattern/match';
import { declareIntrinsic } from '../../../core/syntax/intrinsic-declarations';
import { addPhi } from '../../../core/transform/phis';
import type { PassContext } from '../../pass';
import { why } from '../../reason';
import { testedForZero } from './string-length';

/** A phi of the loop's only block, with the instruction that gives its next value. */
interface Variable {
  readonly phi: Phi;
  readonly next: BinaryInstruction;
  readonly start: Value;
}

interface Idiom {
  readonly bits: Variable;
  readonly counter: Variable;
  readonly preheader: BasicBlock;
  /** Whether the loop is only entered with some bit set. */
  readonly isGuarded: boolean;
}

function isUsedOutside({ users, block }: Instruction): boolean {
  return users.some((user) => user.kind === 'instruction' && user.block !== block);
}

export function countBitsAtOnce(
  { header }: Loop,
  preheader: BasicBlock,
  cx: PassContext<unknown>,
): boolean {
  const variables = header.phis.flatMap((phi) => {
    const next = phi.valueFrom(header);
    return isBinary(next) && next.block === header && phi.type.kind === 'integer'
      ? { phi, next, start: phi.valueFrom(preheader) }
      : [];
  });
  const bits = variables.find(({ next }) => next === testedForZero(header, header));
  const counter = variables.find(
    ({ phi, next }) =>
      is(next, 'add') &&
      next.left === phi &&
      (integerValue(next.right) === 1n || isAllOnes(next.right)),
  );
  const test = header.terminator.operand(0);
  if (!bits || !counter || !test.hasOneUse) return false;
  const guard = preheader.singlePredecessor;
  const idiom = {
    bits,
    counter,
    preheader,
    isGuarded: guard !== undefined && testedForZero(guard, preheader) === bits.start,
  };
  return countShifts(idiom, cx) || countOnes(idiom, cx);
}

/** The size of a loop that does nothing else, and that will therefore be deleted. */
const BARE_LOOP_SIZE = 6;

function countShifts(idiom: Idiom, cx: PassContext<unknown>): boolean {
  const { bits, counter, preheader, isGuarded } = idiom;
  const { opcode, left, right, type, fn, block } = bits.next;
  if (!['shl', 'lshr', 'ashr'].includes(opcode) || left !== bits.phi || integerValue(right) !== 1n)
    return false;
  if (opcode === 'ashr' && !isKnownNonNegative(bits.start, queryAnywhere(fn.module.layout)))
    return false;
  // The phi is one behind, which is also right for a start of zero.
  const usesPhi = isUsedOutside(counter.phi);
  if (usesPhi ? isUsedOutside(counter.next) : !isGuarded) return false;
  const name = opcode === 'shl' ? 'llvm.cttz' : 'llvm.ctlz';
  const isNeverZero = integerOfType(I1, !usesPhi);
  if (
    block.instructions.length !== BARE_LOOP_SIZE &&
    intrinsicCost(fn, name, type, [bits.start, isNeverZero], 'size-and-latency') > Cost.basic
  ) {
    cx.missed(
      why`The loop at ${block} counts bits, but ${name} is dear on this target and the loop would stay`,
    );
    return false;
  }
  cx.rewrite(
    why`The loop at ${block} shifts ${bits.start} until it is zero, so ${name} gives its count`,
    () => {
      const builder = new Builder(preheader.terminator);
      builder.debugLocation = bits.next.debugLocation;
      const source = usesPhi ? builder.binary(opcode, bits.start, right) : bits.start;
      const zeros = builder.call(declareIntrinsic(fn.module, name, [type]), [source, isNeverZero]);
      const steps = builder.binary('sub', integerOfType(type, scalarWidth(type)), zeros);
      const trips = usesPhi ? builder.binary('add', steps, integerOfType(type, 1)) : steps;
      countDown(idiom, builder, trips, steps, usesPhi ? counter.phi : counter.next);
    },
  );
  return true;
}

const MAX_POPCOUNT_LOOP_SIZE = 19;

function countOnes(idiom: Idiom, cx: PassContext<unknown>): boolean {
  const { bits, counter, preheader, isGuarded } = idiom;
  const { type, fn, block } = bits.next;
  if (
    !isGuarded ||
    !match(bits.next, 'x & (x + -1)', { x: bits.phi }) ||
    !isUsedOutside(counter.next)
  )
    return false;
  if (!hasFastPopcount(fn) || block.instructions.length > MAX_POPCOUNT_LOOP_SIZE) {
    cx.missed(
      why`The loop at ${block} counts the ones of ${bits.start}, but this target has no fast instruction for that`,
    );
    return false;
  }
  cx.rewrite(
    why`The loop at ${block} clears one bit of ${bits.start} at a time, so llvm.ctpop gives its count`,
    () => {
      const builder = new Builder(preheader.terminator);
      builder.debugLocation = counter.next.debugLocation;
      const ones = builder.call(declareIntrinsic(fn.module, 'llvm.ctpop', [type]), [bits.start]);
      countDown(idiom, builder, ones, ones, counter.next);
    },
  );
  return true;
}

/** `result` is what the code after the loop uses, once it has taken `steps`. */
function countDown(
  { counter, preheader }: Idiom,
  builder: Builder,
  trips: Value,
  steps: Value,
  result: Instruction,
): void {
  const { block } = result;
  const gain = builder.resize('zext', steps, result.type);
  const sum = (): Value =>
    integerValue(counter.start) === 0n ? gain : builder.binary('add', gain, counter.start);
  const last =
    integerValue(counter.next.right) === 1n ? sum() : builder.binary('sub', counter.start, gain);
  replaceUsesIf(result, last, ({ user }) => user.kind === 'instruction' && user.block !== block);

  const test = block.terminator.operand(0);
  if (!is(test, 'icmp')) return;
  const remaining = addPhi(block, trips.type, [{ value: trips, block: preheader }], 'tcphi');
  const fewer = new Builder(test).binary(
    'sub',
    remaining,
    integerOfType(trips.type, 1),
    'tcdec',
    scalarWidth(trips.type) > 2 ? Flag.nsw : 0,
  );
  addIncoming(remaining, fewer, block);
  setDetails(test, { predicate: block.successors[0] === block ? 'ne' : 'eq' });
  setOperand(test, 0, fewer);
  setOperand(test, 1, nullValue(trips.type));
}
