/**
 * Scalar replacement of a global aggregate. If it is only loaded and stored at fixed offsets, each
 * piece becomes a variable of its own, to be judged by itself in the next round.
 */
import { readConstant } from '../../../core/analysis/fold/loads';
import { accessAt, derivesAddress, liveUses } from '../../../core/analysis/global-uses';
import { asAddress, constantOffsetOf, declaredAlignment } from '../../../core/analysis/pointers';
import type { Constant } from '../../../core/ir/constants';
import { eraseGlobal, setDetails, setGlobalProperties, setOperand } from '../../../core/ir/edit';
import type { GlobalVariable } from '../../../core/ir/globals';
import type { Load, Store } from '../../../core/ir/instruction';
import { accessedType } from '../../../core/ir/memory-operations';
import { allocationSize, isScalable, preferredAlignment } from '../../../core/ir/type-layout';
import { isAggregate } from '../../../core/ir/types';
import type { User, Value } from '../../../core/ir/values';
import { eraseDeadChains } from '../../../core/transform/dead-code';
import type { PassContext } from '../../pass';
import { why, type Reason } from '../../reason';
import type { Placement } from '../shared/placement';
import { describePiece } from '../shared/variable-debug-info';

/** Pieces that are only read or only written do not count, since they will disappear. */
const MAX_PIECES = 16;

interface Piece {
  readonly offset: bigint;
  readonly initializer: Constant;
  readonly accesses: (Load | Store)[];
}

interface Plan {
  readonly pieces: readonly Piece[];
  /** The addresses that were computed from the variable's. */
  readonly addresses: readonly Value[];
}

export function split(
  variable: GlobalVariable,
  placement: Placement,
  cx: PassContext<unknown>,
): boolean {
  if (!isAggregate(variable.valueType)) return false;
  const plan = planFor(variable);
  if ('words' in plan) {
    cx.missed(why`${variable} stays in one piece: ${plan}`);
    return false;
  }
  const { pieces } = plan;
  if (pieces.length === 0 || pieces[0].initializer.type === variable.valueType) return false;
  const offsets = pieces
    .map(({ offset }) => offset)
    .slice(0, MAX_PIECES)
    .join(', ');
  const reason = why`Split ${variable} into a variable for each offset at which it is used:
    ${offsets}${pieces.length > MAX_PIECES ? ' and more' : ''}`;
  cx.rewrite(reason, () => {
    for (const [index, piece] of pieces.entries()) separate(variable, piece, index, placement);
    eraseDeadChains(plan.addresses);
    eraseGlobal(variable);
  });
  return true;
}

function stepOf(user: User, { module }: GlobalVariable): bigint | undefined {
  if (user.type.kind !== 'pointer' || !derivesAddress(user)) return undefined;
  const address = asAddress(user);
  if (address) return constantOffsetOf(module.layout, address);
  return user.kind === 'instruction' && user.opcode === 'call' ? undefined : 0n;
}

/** The pieces in order, or why there can be none. */
function planFor(variable: GlobalVariable): Plan | Reason {
  const { layout } = variable.module;
  const offsets = new Map<Value, bigint>([[variable, 0n]]);
  const pieces = new Map<bigint, Piece>();
  for (const [address, offset] of offsets) {
    for (const use of liveUses(address)) {
      const [step, access] = [stepOf(use.user, variable), accessAt(use)];
      if (step !== undefined) offsets.set(use.user, offset + step);
      if (step !== undefined) continue;
      if (!access) return why`${use.user} is not a load or a store at a fixed offset`;
      const type = accessedType(access);
      const contents = isScalable(type) ? undefined : variable.initializer;
      const initializer = contents && readConstant(layout, contents, offset, type);
      if (!initializer) return why`what it first holds cannot be read as ${access} does`;
      const piece = pieces.get(offset) ?? { offset, initializer, accesses: [] };
      if (piece.initializer.type !== type) return why`offset ${offset} is used with two types`;
      pieces.set(offset, piece);
      piece.accesses.push(access);
    }
  }
  const sorted = [...pieces.values()].sort((a, b) => Number(a.offset - b.offset));
  return objectionTo(sorted, variable) ?? { pieces: sorted, addresses: [...offsets.keys()] };
}

function objectionTo(
  pieces: readonly Piece[],
  { module, valueType }: GlobalVariable,
): Reason | undefined {
  if (pieces.filter(isLasting).length > MAX_PIECES) {
    return why`it would become more than ${MAX_PIECES} variables`;
  }
  let end = 0n;
  for (const { offset, initializer } of pieces) {
    if (offset < end) return why`the accesses overlap at offset ${offset}`;
    end = offset + allocationSize(module.layout, initializer.type);
  }
  return end > allocationSize(module.layout, valueType)
    ? why`it is used beyond its end`
    : undefined;
}

function isLasting({ accesses, initializer }: Piece): boolean {
  return (
    accesses.some(({ opcode }) => opcode === 'load') &&
    accesses.some((access) => access.opcode === 'store' && access.value !== initializer)
  );
}

function separate(
  whole: GlobalVariable,
  { offset, initializer, accesses }: Piece,
  index: number,
  placement: Placement,
): void {
  const { layout } = whole.module;
  const { type } = initializer;
  const start =
    BigInt(whole.properties.align || preferredAlignment(layout, whole.valueType)) | offset;
  const piece = placement.add(whole, `${whole.name}.${index}`, initializer, {
    ...whole.properties,
    linkage: 'internal',
    isConstant: false,
    comdat: undefined,
    // The lowest bit that is set in either.
    align: Number(start & -start),
  });
  describePiece(whole, piece, 8 * Number(offset), 8 * Number(allocationSize(layout, type)));
  if (
    piece.properties.section === '' &&
    piece.properties.align < preferredAlignment(layout, type)
  ) {
    setGlobalProperties(piece, { align: preferredAlignment(layout, type) });
  }
  for (const access of accesses) {
    setOperand(access, access.opcode === 'load' ? 0 : 1, piece);
    setDetails(access, { align: declaredAlignment(layout, piece) });
  }
}
