/**
 * Spells out, as integer arithmetic, the bytes that `getelementptr`s add to their base. Two pointers
 * from one base can then be subtracted or compared by their offsets.
 *
 *   getelementptr [8 x i32], ptr %p, i64 %i, i64 %j     adds     %i * 32 + %j * 4
 */
import { asAddress, type Address } from '../analysis/pointers';
import { addressSteps, fieldOffsetOf, strideOf } from '../ir/address';
import { Builder } from '../ir/builder';
import {
  constantInt,
  constantSplat,
  integerOfType,
  isNullValue,
  nullValue,
  poison,
} from '../ir/constants';
import { createInsertElement, createShuffle } from '../ir/create';
import { replaceAllUses } from '../ir/edit';
import { ADDRESS_FLAGS, Flag } from '../ir/flags';
import { indexType, isScalable } from '../ir/type-layout';
import { I64, I8, scalarType, scalarWidth, withScalarType, type Type } from '../ir/types';
import { isConstant, type Value } from '../ir/values';
import { spendFuel } from '../support/fuel';
import { present } from '../support/invariant';
import { declareIntrinsic } from '../syntax/intrinsic-declarations';
import { eraseKeepingDebugInfo } from './dead-code';

/** The `getelementptr`s that lead from a base to a pointer, starting at the base. */
export interface AddressChain {
  readonly links: readonly Value[];
  /** Those that all links have. */
  readonly flags: number;
}

export interface CommonBase {
  readonly base: Value;
  readonly left: AddressChain;
  readonly right: AddressChain;
  /** Whether so many links have other users that their offsets would be computed twice. */
  readonly isCostly: boolean;
}

/** The pointer, and each that it is computed from. */
function ancestry(pointer: Value, stopsAt?: ReadonlySet<Value>): Set<Value> {
  const found = new Set([pointer]);
  for (const link of found) {
    spendFuel();
    const address = stopsAt?.has(link) ? undefined : asAddress(link);
    if (address) found.add(address.pointer);
  }
  return found;
}

export function chainOf(links: readonly Value[]): AddressChain {
  const flags = links.reduce((all, link) => all & addressOf(link).flags, ADDRESS_FLAGS);
  // Outside one object, two offsets that each fit a signed number may have a sum that does not.
  return { links, flags: links.length > 1 && !(flags & Flag.inbounds) ? flags & Flag.nuw : flags };
}

/** The nearest pointer from which both are computed. */
export function commonBase(a: Value, b: Value): CommonBase | undefined {
  if (a.type !== b.type) return undefined;
  const ofLeft = ancestry(a);
  const [base, ...rightLinks] = [...ancestry(b, ofLeft)].reverse();
  if (!ofLeft.has(base) || base.type !== a.type) return undefined;
  const leftLinks = [...ofLeft].slice(0, [...ofLeft].indexOf(base)).reverse();
  const repeated = (links: readonly Value[]): number =>
    Math.max(0, links.filter((link) => !link.hasOneUse).length - 1);
  const isCostly = repeated(leftLinks) + repeated(rightLinks) > 2;
  return { base, left: chainOf(leftLinks), right: chainOf(rightLinks), isCostly };
}

function addressOf(link: Value): Address {
  return present(asAddress(link), 'the address of a link');
}

function noWrapFlags(addressFlags: number): number {
  return (addressFlags & Flag.nuw) | (addressFlags & Flag.nusw ? Flag.nsw : 0);
}

/** A scalar in each lane of `type`, if that is a vector. */
export function spread(builder: Builder, value: Value, type: Type): Value {
  if (type.kind !== 'vector' || value.type.kind === 'vector') return value;
  const vector = withScalarType(type, value.type) as typeof type;
  if (isConstant(value)) return constantSplat(vector, value);
  const first = builder.add(
    createInsertElement(poison(vector), value, constantInt(I64, 0)),
    '.splatinsert',
  );
  return builder.add(
    createShuffle(first, poison(vector), Array<number>(type.length).fill(0)),
    '.splat',
  );
}

/** So many bytes, for each unit of `vscale` if `isScaled`. */
export function byteCount(builder: Builder, bytes: bigint, isScaled: boolean, type: Type): Value {
  if (!isScaled || bytes === 0n) return integerOfType(type, bytes);
  const scalar = scalarType(type);
  const scale = builder.call(declareIntrinsic(builder.fn.module, 'llvm.vscale', [scalar]), []);
  const count =
    bytes === 1n ? scale : builder.binary('mul', scale, integerOfType(scalar, bytes), '', Flag.nuw);
  return spread(builder, count, type);
}

/** Within a rewrite: the bytes that one `getelementptr` adds, in the pointer's index type. */
export function buildOffset(builder: Builder, link: Value, flags = addressOf(link).flags): Value {
  const { layout } = builder.fn.module;
  const { elementType, indices } = addressOf(link);
  const [type, noWrap] = [indexType(layout, link.type), noWrapFlags(flags)];
  let sum: Value | undefined;
  for (const step of addressSteps(elementType, indices) ?? []) {
    const field = fieldOffsetOf(layout, step);
    if (isNullValue(step.index) || field === 0n) continue;
    const isScaled = isScalable(step.struct ?? step.reached);
    let term: Value;
    if (field === undefined) {
      const index = spread(builder, step.index, type);
      const narrows = scalarWidth(index.type) > scalarWidth(type);
      term = builder.cast(
        narrows ? 'trunc' : 'sext',
        index,
        type,
        `${index.name}.c`,
        narrows ? noWrap : 0,
      );
      const stride = strideOf(layout, step);
      if (stride !== 1n || isScaled)
        term = builder.binary(
          'mul',
          term,
          byteCount(builder, stride, isScaled, type),
          `${link.name}.idx`,
          noWrap,
        );
    } else term = byteCount(builder, field, isScaled, type);
    sum = sum ? builder.binary('add', sum, term, `${link.name}.offs`, noWrap) : term;
  }
  return sum ?? nullValue(type);
}

/**
 * Within a rewrite: the bytes that a whole chain adds. With `shares`, a link that has other users is
 * replaced by one that adds the computed bytes, so that they are not computed twice.
 */
export function buildChainOffset(
  builder: Builder,
  { links, flags }: AddressChain,
  type: Type,
  shares: boolean,
): Value {
  const add = (at: Builder, sum: Value | undefined, term: Value, own: number): Value =>
    sum
      ? at.binary('add', sum, term, '', (own & Flag.nuw) | (own & Flag.inbounds ? Flag.nsw : 0))
      : term;
  let total: Value | undefined;
  /** The links since the last one that has other users. */
  let run: { base: Value; sum: Value; flags: number } | undefined;
  for (const link of links) {
    const address = addressOf(link);
    const isMoved = shares && link.kind === 'instruction';
    const at = isMoved ? new Builder(link) : builder;
    let offset = spread(at, buildOffset(at, link), type);
    if (isMoved) {
      const common = address.flags & (run?.flags ?? ADDRESS_FLAGS);
      offset = add(at, run?.sum, offset, common);
      const isWorthSharing =
        run !== undefined || (address.elementType !== I8 && !isConstant(offset));
      const base = run?.base ?? address.pointer;
      run = link.hasOneUse ? { base, sum: offset, flags: common } : undefined;
      if (run) continue;
      if (isWorthSharing) {
        replaceAllUses(link, at.address(I8, base, [offset], '', common));
        eraseKeepingDebugInfo(link);
      }
    }
    total = add(builder, total, offset, flags);
  }
  return run ? add(builder, total, run.sum, flags) : (total ?? nullValue(type));
}
