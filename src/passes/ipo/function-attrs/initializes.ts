/**
 * `initializes((0, 8))`: on every path, these bytes behind an argument are written before they are
 * read. It is a backward data-flow problem like liveness, with the roles of reads and writes swapped.
 */
import { Captured, capturesByArgument } from '../../../core/analysis/captures';
import { reversePostorder } from '../../../core/analysis/graph-order';
import { asAddress, constantOffsetOf } from '../../../core/analysis/pointers';
import type { BasicBlock } from '../../../core/ir/block';
import { argumentAttribute, isSimpleAccess } from '../../../core/ir/effects';
import type { Argument } from '../../../core/ir/function';
import { is, isCallLike, type CallLike, type Instruction } from '../../../core/ir/instruction';
import { accessedType, isMemoryIntrinsic, isVolatile } from '../../../core/ir/memory-operations';
import { isScalable, storeSize } from '../../../core/ir/type-layout';
import type { Value } from '../../../core/ir/values';
import type { Group } from './group';

/** The starts and ends of ranges of bytes in turn, rising, as the attribute has them. */
type Bytes = readonly bigint[];

/** What an instruction does to the argument's memory. */
interface Touch {
  readonly writes: Bytes;
  readonly reads: Bytes | 'anything';
}

const UNKNOWN: Touch = { writes: [], reads: 'anything' };

function combine(a: Bytes, b: Bytes, keeps: (inA: boolean, inB: boolean) => boolean): Bytes {
  const bounds: bigint[] = [];
  for (let [i, j] = [0, 0]; i < a.length || j < b.length;) {
    const at = j === b.length || (i < a.length && a[i] < b[j]) ? a[i] : b[j];
    if (a[i] === at) i++;
    if (b[j] === at) j++;
    if (keeps(i % 2 === 1, j % 2 === 1) !== (bounds.length % 2 === 1)) bounds.push(at);
  }
  return bounds;
}

const union = (a: Bytes, b: Bytes): Bytes => combine(a, b, (x, y) => x || y);
const intersection = (a: Bytes, b: Bytes): Bytes => combine(a, b, (x, y) => x && y);
const difference = (a: Bytes, b: Bytes): Bytes => combine(a, b, (x, y) => x && !y);

export function inferInitializes(pointer: Argument, group: Group): void {
  const touches = touchesOf(pointer);
  if (![...touches.values()].some(({ writes }) => writes.length > 0)) return;
  const atStart = new Map<BasicBlock, Bytes>();
  // Along a back edge nothing is known yet, and so nothing counts as written.
  for (const block of reversePostorder(pointer.fn).toReversed()) {
    const below = block.successors.map((next) => atStart.get(next) ?? []);
    let bytes = below.length > 0 ? below.reduce(intersection) : [];
    for (let inst = block.last; inst; inst = inst.previous) {
      const touch = touches.get(inst);
      if (!touch) continue;
      bytes = union(touch.reads === 'anything' ? [] : difference(bytes, touch.reads), touch.writes);
    }
    atStart.set(block, bytes);
  }
  const known = pointer.attributes.get('initializes')?.numbers ?? [];
  const numbers = union(known, atStart.get(pointer.fn.entry) ?? []);
  if (numbers.join() === known.join()) return;
  const because = 'every path writes those bytes before it reads them';
  group.markArgument(pointer, { name: 'initializes', numbers }, because);
}

function touchesOf(argument: Argument): Map<Instruction, Touch> {
  const { layout } = argument.fn.module;
  const touches = new Map<Instruction, Touch>();
  const offsets = new Map<Value, bigint | undefined>([[argument, 0n]]);
  for (const [pointer, offset] of offsets) {
    for (let use = pointer.firstUse; use; use = use.next) {
      const { user, index } = use;
      if (user.kind !== 'instruction') continue;
      const address = asAddress(user);
      const added = address && constantOffsetOf(layout, address);
      if (!address) touches.set(user, touches.has(user) ? UNKNOWN : touchOf(user, index, offset));
      else
        offsets.set(user, offset === undefined || added === undefined ? undefined : offset + added);
    }
  }
  return touches;
}

function shifted(bytes: Bytes, offset: bigint | undefined): Bytes | undefined {
  const moved = offset === undefined ? undefined : bytes.map((bound) => bound + offset);
  return moved?.every((bound) => BigInt.asIntN(64, bound) === bound) ? moved : undefined;
}

function plainTouch(isWrite: boolean, size: bigint | undefined, offset: bigint | undefined): Touch {
  const bytes = size !== undefined && size > 0n ? shifted([0n, size], offset) : undefined;
  return isWrite ? { writes: bytes ?? [], reads: [] } : { writes: [], reads: bytes ?? 'anything' };
}

function touchOf(user: Instruction, index: number, offset: bigint | undefined): Touch {
  if (isCallLike(user)) return touchOfCall(user, index, offset);
  const isAccess = is(user, 'load') || (is(user, 'store') && index === 1);
  if (!isAccess || !isSimpleAccess(user)) return UNKNOWN;
  const type = accessedType(user);
  const size = isScalable(type) ? undefined : storeSize(user.fn.module.layout, type);
  return plainTouch(user.opcode === 'store', size, offset);
}

function touchOfCall(call: CallLike, index: number, offset: bigint | undefined): Touch {
  if (isMemoryIntrinsic(call)) {
    const length = call.operand(2);
    const size = length.kind === 'int' ? length.signed : undefined;
    return isVolatile(call) ? UNKNOWN : plainTouch(index === 0, size, offset);
  }
  if (index >= call.argumentCount || argumentAttribute(call, index, 'byval')) return UNKNOWN;
  const bytes = argumentAttribute(call, index, 'initializes')?.numbers;
  const writes = bytes && shifted(bytes, offset);
  if (!writes) return UNKNOWN;
  const isKept = capturesByArgument(call, index).some((mask) => mask !== Captured.nothing);
  const onlyWrites = !isKept && argumentAttribute(call, index, 'writeonly') !== undefined;
  return { writes, reads: onlyWrites ? [] : 'anything' };
}
