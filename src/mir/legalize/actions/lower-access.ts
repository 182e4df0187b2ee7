/**
 * Lowers a load or store whose size or alignment the target cannot access. A size that is no whole
 * number of bytes is rounded up. Any other is cut in two, and the halves meet in a register:
 *
 *   %v:_(s32) = G_LOAD %p :: (s32), align 2    =>    %lo:_(s32) = G_ZEXTLOAD %p :: (s16)
 *                                                    %hi:_(s32) = G_LOAD %p + 2 :: (s16)
 *                                                    %v:_(s32) = G_OR (%hi << 16), %lo
 */
import { allOnes } from '../../../core/numeric/integer';
import { bytesOf, isAtomic, partOf, type MemoryAccess } from '../../memory';
import { scalar } from '../../types';
import { immediate } from '../builder';
import { isPowerOfTwo, nextPowerOfTwo } from '../sizes';
import { noWay, type Context, type Expansion } from './action';
import { unpack } from './pieces';
import { splitAccess, transferOf, type Transfer } from './split-access';

/** `isAllowed` says that an access is aligned well enough, so that halving it would be no help. */
export function lowerAccess(isAllowed: (access: MemoryAccess) => boolean): Expansion {
  return (cx) => {
    const transfer = transferOf(cx.inst);
    const { value, access, inMemory } = transfer;
    const stores = cx.inst.opcode === 'G_STORE';
    if (inMemory.element.bits % 8 !== 0 && inMemory.isVector) {
      return (stores ? storePackedLanes : loadPackedLanes)(cx, transfer);
    }
    if (inMemory.bits % 8 !== 0) return (stores ? storeWholeBytes : loadWholeBytes)(cx, transfer);
    const isOdd = !isPowerOfTwo(inMemory.bits);
    if (isAtomic(access) || (!isOdd && !(stores && inMemory.isVector) && isAllowed(access)))
      noWay();
    if (inMemory.isVector || value.type.isVector) {
      if (inMemory !== value.type) noWay();
      splitAccess(cx, inMemory.element, 0);
      return 'an access for each lane';
    }
    const lowBits = nextPowerOfTwo(inMemory.bits) / 2;
    (stores ? storeInTwo : loadInTwo)(cx, transfer, lowBits);
    return `accesses of ${lowBits} and ${inMemory.bits - lowBits} bits, with a shift between them`;
  };
}

function halves({ access, inMemory }: Transfer, lowBits: number): MemoryAccess[] {
  return [
    partOf(access, 0, scalar(lowBits)),
    partOf(access, lowBits / 8, scalar(inMemory.bits - lowBits)),
  ];
}

function loadInTwo({ inst, b }: Context, transfer: Transfer, lowBits: number): void {
  const { value, address } = transfer;
  const [first, second] = halves(transfer, lowBits);
  const type = scalar(nextPowerOfTwo(value.type.bits));
  const low = b.load('G_ZEXTLOAD', type, address, first);
  const high = b.load(inst.opcode, type, b.offset(address, lowBits / 8), second);
  const joined = b.op(
    'G_OR',
    type === value.type ? value : type,
    b.binary('G_SHL', high, lowBits),
    low,
  );
  if (type.bits > value.type.bits) b.op('G_TRUNC', value, joined);
  else if (joined !== value) b.cast(value, joined);
}

function storeInTwo({ inst, b }: Context, transfer: Transfer, lowBits: number): void {
  const { value, address } = transfer;
  const [first, second] = halves(transfer, lowBits);
  const low = b.resize('G_ANYEXT', scalar(2 * lowBits), b.asInteger(value));
  const high = b.binary('G_LSHR', low, lowBits);
  const next = b.offset(address, lowBits / 8, address.type);
  b.store(low, address, first);
  b.store(high, next, second);
  b.fn.erase(inst);
}

/** A store of so few bits has left zeros in the rest of their byte. */
function loadWholeBytes(
  { inst, b }: Context,
  { value, address, access, inMemory }: Transfer,
): string {
  const bytes = scalar(8 * bytesOf(inMemory));
  const to = bytes.bits > value.type.bits ? b.register(bytes) : value;
  const signed = inst.opcode === 'G_SEXTLOAD';
  const wide = partOf(access, 0, bytes);
  if (signed || inst.opcode === 'G_ZEXTLOAD' || to.type === bytes) {
    const loaded = b.load('G_LOAD', to.type, address, wide);
    b.op(signed ? 'G_SEXT_INREG' : 'G_ASSERT_ZEXT', to, loaded, immediate(inMemory.bits));
  } else b.load('G_LOAD', to, address, wide);
  if (to !== value) b.op('G_TRUNC', value, to);
  return `a load of whole bytes, ${bytes.text}`;
}

function storeWholeBytes(
  { inst, b }: Context,
  { value, address, access, inMemory }: Transfer,
): string {
  const bytes = scalar(8 * bytesOf(inMemory));
  const wide = bytes.bits > value.type.bits ? b.op('G_ANYEXT', bytes, value) : value;
  b.store(b.binary('G_AND', wide, allOnes(inMemory.bits)), address, partOf(access, 0, bytes));
  b.fn.erase(inst);
  return `a store of whole bytes, ${bytes.text}, with zeros in the spare bits`;
}

function loadPackedLanes({ b }: Context, { value, address, access, inMemory }: Transfer): string {
  if (value.type !== inMemory) noWay();
  const integer = scalar(inMemory.bits);
  const lanes = Array.from({ length: inMemory.lanes }, () => b.register(inMemory.element));
  unpack(b, lanes, b.load('G_LOAD', integer, address, partOf(access, 0, integer)));
  b.merge(value, lanes);
  return `a load of one ${integer.text} that holds all the lanes`;
}

function storePackedLanes(
  { inst, b }: Context,
  { value, address, access, inMemory }: Transfer,
): string {
  const { element, lanes, bits } = inMemory;
  const integer = scalar(bits);
  if (value.type.lanes !== lanes) noWay();
  let packed = b.constant(integer, 0);
  for (let index = 0; index < lanes; index++) {
    const lane = b.op(
      'G_EXTRACT_VECTOR_ELT',
      value.type.element,
      value,
      b.constant(scalar(32), index),
    );
    const extended = b.op('G_ZEXT', integer, b.resize('G_ZEXT', element, lane));
    packed = b.binary('G_OR', packed, b.binary('G_SHL', extended, index * element.bits));
  }
  b.store(packed, address, partOf(access, 0, integer));
  b.fn.erase(inst);
  return `a store of one ${integer.text} that holds all the lanes`;
}
