/** The callee's stack frame becomes a part of the caller's. */
import { queryAt } from '../../analysis/values/query';
import { AttributeList, AttributeSet, numberAttribute } from '../../ir/attributes';
import { Builder } from '../../ir/builder';
import { constantInt, FALSE, isNullValue } from '../../ir/constants';
import { createAlloca } from '../../ir/create';
import { debugNode } from '../../ir/debug-nodes';
import { erase, insert, move, setDetails, setName } from '../../ir/edit';
import { argumentAttribute, mayWriteMemory } from '../../ir/effects';
import { Flag } from '../../ir/flags';
import type { Argument, IRFunction } from '../../ir/function';
import {
  is,
  type Alloca,
  type CallLike,
  type Instruction,
  type Return,
} from '../../ir/instruction';
import type { IntrinsicName } from '../../ir/intrinsics';
import { preferredAlignment, storeSize } from '../../ir/type-layout';
import { addressSpaceOf, I64, pointerType } from '../../ir/types';
import { isConstant } from '../../ir/values';
import { declareIntrinsic } from '../../syntax/intrinsic-declarations';
import { knownAlignment, realign, underalignedObject } from '../alignment';
import { isLifetimeMarker } from '../dead-code';
import type { CopiedBody } from './copy-body';

export function isFixedAlloca(inst: Instruction): inst is Alloca {
  return is(inst, 'alloca') && isConstant(inst.operand(0)) && !inst.has(Flag.inalloca);
}

export interface ArgumentCopy {
  readonly argument: Argument;
  readonly slot: Alloca;
}

/** A slot for each `byval` argument, unless the callee can just as well read the original. */
export function slotsForCopies(call: CallLike, callee: IRFunction): ArgumentCopy[] {
  const { fn } = call;
  const { layout } = fn.module;
  return callee.args.flatMap((argument) => {
    const type = argumentAttribute(call, argument.index, 'byval')?.type;
    if (!type) return [];
    const source = call.operand(argument.index);
    const wanted = Number(argument.attributes.number('align') ?? 1n);
    if (!mayWriteMemory(call)) {
      if (knownAlignment(source, queryAt(call)) >= wanted) return [];
      const object = underalignedObject(source, wanted, layout);
      if (object) {
        realign(object, wanted);
        return [];
      }
    }
    const align = Math.max(preferredAlignment(layout, type), wanted);
    const slot = createAlloca(type, align, addressSpaceOf(source.type));
    setName(insert(slot, { above: fn.entry.firstNonPhi }), source.name);
    return [{ argument, slot }];
  });
}

export function fillCopy({ argument, slot }: ArgumentCopy, call: CallLike, body: CopiedBody): void {
  const { module } = call.fn;
  const source = call.operand(argument.index);
  const size = constantInt(I64, storeSize(module.layout, slot.details.elementType));
  const memcpy = declareIntrinsic(module, 'llvm.memcpy', [slot.type, source.type, I64]);
  const builder = atStart(body);
  const scope = call.fn.metadata('dbg') && argument.fn.metadata('dbg');
  if (scope) builder.debugLocation ??= debugNode(module, 'DILocation', { scope });
  const sourceAlign = argumentAttribute(call, argument.index, 'align')?.numbers?.[0];
  const alignments = [slot.details.align, sourceAlign].map((align) => {
    return AttributeSet.of(align ? [numberAttribute('align', align)] : []);
  });
  const attributes = new AttributeList(AttributeSet.EMPTY, AttributeSet.EMPTY, alignments);
  setDetails(builder.call(memcpy, [slot, source, size, FALSE]), { attributes });
}

function atStart({ entry }: CopiedBody): Builder {
  return new Builder({ above: entry.firstNonPhi });
}

/** In the caller's entry block an alloca is made once, even if the call was in a loop. */
export function hoistAllocas({ entry }: CopiedBody): Alloca[] {
  const top = entry.fn.entry.firstNonPhi;
  const hoisted: Alloca[] = [];
  for (const inst of entry.instructions) {
    if (is(inst, 'alloca') && !inst.hasUses) erase(inst);
    else if (isFixedAlloca(inst)) hoisted.push(inst);
  }
  for (const slot of hoisted) move(slot, { above: top });
  return hoisted;
}

/** Says that these slots hold nothing before the copy starts and after it returns. */
export function markLifetimes(
  slots: readonly Alloca[],
  body: CopiedBody,
  returns: readonly Return[],
): void {
  const { module } = body.entry.fn;
  const builder = atStart(body);
  for (const slot of slots) {
    if (slot.has(Flag.swifterror) || slot.users.some(isLifetimeMarker)) continue;
    if (isNullValue(slot.operand(0))) continue;
    const marker = (name: IntrinsicName): IRFunction => declareIntrinsic(module, name, [slot.type]);
    builder.call(marker('llvm.lifetime.start'), [slot]);
    for (const exit of returns) new Builder(exit).call(marker('llvm.lifetime.end'), [slot]);
  }
}

/** Returning used to free what the callee's other allocas took. Now it has to be said. */
export function restoreStack(body: CopiedBody, returns: readonly Return[]): void {
  const isDynamic = (inst: Instruction): boolean =>
    is(inst, 'alloca') && !(isFixedAlloca(inst) && inst.block.isEntry);
  if (!body.pairs.some(([original]) => isDynamic(original))) return;
  const { module } = body.entry.fn;
  const types = [pointerType(module.layout.allocaSpace)];
  const saved = atStart(body).call(
    declareIntrinsic(module, 'llvm.stacksave', types),
    [],
    'savedstack',
  );
  for (const exit of returns) {
    new Builder(exit).call(declareIntrinsic(module, 'llvm.stackrestore', types), [saved]);
  }
}
