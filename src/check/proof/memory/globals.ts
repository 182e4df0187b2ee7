/** Globals, which the two sides share by name, and constants of every kind. */
import { memberOf, type Constant } from '../../../core/ir/constants';
import type { GlobalValue, GlobalVariable } from '../../../core/ir/globals';
import { operationOf } from '../../../core/ir/operation';
import {
  abiAlignment,
  allocationSize,
  isScalable,
  isSized,
  preferredAlignment,
  storeSize,
} from '../../../core/ir/type-layout';
import { memberCount, memberType, type Type } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import { present } from '../../../core/support/invariant';
import type { Execution } from '../execution/execution';
import { reachedFrom } from '../execution/keys';
import { narrowConstant } from '../execution/narrowing';
import { NoProof, notCovered } from '../no-proof';
import { zeroExtend } from '../terms/bits';
import { plus, subtract } from '../terms/sums';
import { constant, FALSE, isConstant, unknown } from '../terms/term';
import { defined, scalarsOf, type Lanes } from '../values/lanes';
import { encodeOperation, poisonLane } from '../values/operations';
import { poisonBytes } from './access';
import { provenanceOfNumber } from './addresses';
import { bytesOf, joinBytes, memberOffset, sliceBytes, type Bytes } from './bytes';
import { inPieces, lookUp, startHistory, type Span } from './history';
import { nullProvenance } from './provenance';
import { baseAddress, type Region } from './regions';
import { bytesOfLane, undefBytes } from './values';

export function encodeConstant(cx: Execution, value: Value): Lanes {
  const { type } = value;
  switch (value.kind) {
    case 'int':
      return [defined(narrowConstant(value.value, value.type.width, cx.widthOf(type)))];
    case 'float':
      return [defined(constant(value.bits, cx.widthOf(type)))];
    case 'zero':
      return scalarsOf(type).map((scalar) => {
        const bits = constant(0, cx.widthOf(scalar));
        if (scalar.kind !== 'pointer') return defined(bits);
        return {
          bits,
          poison: FALSE,
          provenance: provenanceOfNumber(cx, bits, scalar.addressSpace),
        };
      });
    case 'undef':
      return scalarsOf(type).map((scalar) => {
        const provenance = scalar.kind === 'pointer' ? nullProvenance() : undefined;
        return { bits: cx.choice('undef', cx.widthOf(scalar)), poison: FALSE, provenance };
      });
    case 'poison':
      return scalarsOf(type).map((scalar) => poisonLane(cx, scalar));
    case 'aggregate':
    case 'splat':
    case 'bytes':
      return scalarsOf(type).length === 0
        ? []
        : membersOf(value).flatMap((member) => encodeConstant(cx, member));
    case 'expression': {
      if (value.details.inRange) notCovered('inrange');
      const operands = value.operands.map((operand) => encodeConstant(cx, operand));
      return encodeOperation(cx, present(operationOf(value), 'an operation'), operands);
    }
    case 'function':
    case 'variable':
      return [{ ...cx.memory.pointerTo(regionOf(cx, value)), poison: FALSE }];
    case 'alias':
      if (value.isInterposable) notCovered('an alias that the linker may replace');
      return encodeConstant(cx, value.target);
    case 'asm':
      return [
        {
          ...defined(unknown(cx.setting.keys.ofConstant(value), cx.widthOf(type))),
          provenance: nullProvenance(),
        },
      ];
    case 'metadata':
      return [];
    default:
      return notCovered(value.kind === 'wrapper' ? value.keyword : `${value.kind} operands`);
  }
}

function membersOf(value: Constant): Constant[] {
  return Array.from({ length: memberCount(value.type) }, (_, at) =>
    present(memberOf(value, at), 'a member'),
  );
}

function alignmentOf(global: GlobalValue): number {
  const { properties, valueType, module } = global;
  if (properties.align || global.kind !== 'variable' || !isSized(valueType))
    return properties.align || 1;
  const isOurs = !global.isDeclaration && !global.isInterposable;
  return (isOurs ? preferredAlignment : abiAlignment)(module.layout, valueType);
}

/** A constant whose address means nothing. Those with the same contents may be merged. */
function isMergeable(global: GlobalValue): global is GlobalVariable {
  const { isConstant: isFixed, unnamedAddress } = global.properties;
  return (
    global.kind === 'variable' &&
    isFixed &&
    global.hasLocalLinkage &&
    unnamedAddress === 'unnamed_addr'
  );
}

/** Whether a variable is private to its module, and all that is done with it there is this. */
function isOnlyUsedTo(opcode: 'load' | 'store', variable: GlobalValue): boolean {
  if (variable.kind !== 'variable' || !variable.hasLocalLinkage || !variable.definitiveInitializer)
    return false;
  const pointers = new Set<Value>([variable]);
  // The set grows while it is walked.
  for (const pointer of pointers) {
    for (const { user, index } of pointer.uses) {
      const operation = operationOf(user);
      if (operation?.opcode === 'getelementptr') pointers.add(user);
      else if (operation?.opcode !== opcode || index !== Number(opcode === 'store')) return false;
    }
  }
  return true;
}

/** Whether what is stored in a global is never seen, so that the target's module can do without it. */
export function isNeverRead(cx: Execution, global: GlobalValue): boolean {
  return versionsOf(cx, global).every((version) => isOnlyUsedTo('store', version));
}

/** The global as each of the two modules has it. */
function versionsOf({ setting: { pair, keys } }: Execution, global: GlobalValue): GlobalValue[] {
  const modules = new Set([pair.source.module, pair.target.module]);
  return [...modules].flatMap((module) => keys.namesake(global, module) ?? []);
}

function requireSameInBoth(cx: Execution, global: GlobalValue): void {
  const { keys } = cx.setting;
  for (const one of reachedFrom(global, false)) {
    const [a, b] = versionsOf(cx, one);
    if (!b || (a.kind === 'function' && b.kind === 'function')) continue;
    const describe = (version: GlobalValue): string =>
      [
        version.kind,
        version.type.id,
        version.isInterposable,
        version.properties.threadLocal,
        keys.ofType(version.valueType),
      ]
        .concat(version.operandUses.map((use) => (use ? keys.ofConstant(use.value) : '')))
        .join();
    const hasNewFacts =
      (b.properties.isConstant && !a.properties.isConstant && !isOnlyUsedTo('load', a)) ||
      (a.isDeclaration && alignmentOf(b) > alignmentOf(a));
    if (describe(a) !== describe(b) || hasNewFacts || alignmentOf(b) < alignmentOf(a)) {
      throw new NoProof(`${keys.nameOf(one)} is not the same in both modules`);
    }
  }
}

function regionOf(cx: Execution, global: GlobalValue): Region {
  const { keys, pair } = cx.setting;
  const isByContents = pair.source.module !== pair.target.module && isMergeable(global);
  const align = isByContents
    ? alignmentOf(global)
    : Math.max(...versionsOf(cx, global).map(alignmentOf));
  const contents = isByContents && global.initializer && keys.ofConstant(global.initializer);
  const key = contents ? `${contents} ${align} ${global.type.id}` : keys.nameOf(global);
  const region = cx.setting.sharedRegion(key, (id) => {
    requireSameInBoth(
      cx,
      contents ? global : (keys.namesake(global, pair.source.module) ?? global),
    );
    const { valueType, type } = global;
    if (isScalable(valueType)) notCovered('scalable vectors');
    const width = cx.indexWidth(type.addressSpace);
    const least =
      global.kind === 'variable' && isSized(valueType) ? allocationSize(cx.layout, valueType) : 0n;
    const isExact = global.kind === 'variable' && !global.isDeclaration && !global.isInterposable;
    // Another module may have made it larger.
    const size = isExact
      ? constant(least, width)
      : plus(zeroExtend(unknown(`excess ${id}`, width - 2), width), least);
    const isFixed =
      global.kind === 'function' || versionsOf(cx, global).some((one) => one.properties.isConstant);
    const base = baseAddress(
      id,
      align,
      width,
      type.addressSpace !== 0 || global.properties.linkage === 'extern_weak',
    );
    return {
      id,
      kind: isFixed ? 'fixed' : 'global',
      space: type.addressSpace,
      base,
      size,
      align,
      global,
    };
  });
  cx.setting.isExact = false;
  if (region.kind === 'fixed' && !cx.memory.fixed.has(region)) {
    const initializer = global.kind === 'variable' ? global.definitiveInitializer : undefined;
    const history =
      initializer && startHistory((span) => readConstant(cx, initializer, region, span));
    cx.memory.fixed.set(region, history ?? cx.memory.initial);
  }
  return region;
}

function readConstant(cx: Execution, value: Constant, region: Region, span: Span): Bytes {
  const offset = subtract(span.address, region.base);
  const total = Number(allocationSize(cx.layout, value.type));
  const grain = Math.min(span.size & -span.size, span.align, region.align);
  if (!isConstant(offset) && grain < span.size) {
    return inPieces(span, grain, (piece) => readConstant(cx, value, region, piece));
  }
  if (total < span.size || (isConstant(offset) && offset.value > total - span.size))
    return poisonBytes(span.size);
  if (value.kind === 'zero') return bytesOfConstant(cx, value, 0, span.size);
  return lookUp(offset, span.size, total, (start) => bytesOfConstant(cx, value, start, span.size));
}

function hasMembers({ kind }: Type): boolean {
  return kind === 'array' || kind === 'struct' || kind === 'vector';
}

/** Some of the bytes of an initializer, without spelling out the rest. */
function bytesOfConstant(cx: Execution, value: Constant, start: number, size: number): Bytes {
  const { type, kind } = value;
  if (kind === 'zero') return bytesOf(constant(0, 8 * size), FALSE);
  if (kind === 'undef') return undefBytes(cx, size);
  if (kind === 'poison') return poisonBytes(size);
  const pieces: Bytes[] = [];
  let at = start;
  const take = (
    offset: number,
    length: number,
    piece: (from: number, count: number) => Bytes,
  ): void => {
    const [from, to] = [Math.max(offset, at), Math.min(offset + length, start + size)];
    if (from >= to) return;
    if (from > at) pieces.push(undefBytes(cx, from - at));
    pieces.push(piece(from - offset, to - from));
    at = to;
  };
  if (!hasMembers(type)) {
    const bytes = bytesOfLane(cx, encodeConstant(cx, value)[0]);
    take(0, bytes.poison.length, (from, count) => sliceBytes(bytes, from, count));
  } else {
    const stride = type.kind === 'struct' ? 0 : memberOffset(cx.layout, type, 1);
    for (let index = stride ? Math.floor(start / stride) : 0; index < memberCount(type); index++) {
      const offset = memberOffset(cx.layout, type, index);
      if (offset >= start + size) break;
      const member = memberOf(value, index) ?? notCovered('this constant expression in memory');
      const length = Number(storeSize(cx.layout, present(memberType(type, index), 'a member')));
      take(offset, length, (from, count) => bytesOfConstant(cx, member, from, count));
    }
  }
  if (at < start + size) pieces.push(undefBytes(cx, start + size - at));
  return joinBytes(pieces);
}
