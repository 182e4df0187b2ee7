/**
 * Assignment tracking: when a write is cut up, each part gets an ID and a `#dbg_assign` of its own,
 * about its fragment of the variable.
 */
import { baseAndOffset } from '../../../core/analysis/pointers';
import { integerValue, poison } from '../../../core/ir/constants';
import { debugExpression, fragmentOf, operationsOf } from '../../../core/ir/debug-expression';
import { debugNode, variableSize } from '../../../core/ir/debug-nodes';
import { DebugRecord, type DebugRecordContents } from '../../../core/ir/debug-record';
import { addDebugRecords, eraseDebugRecord, setMetadata } from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';
import {
  is,
  type Alloca,
  type CallLike,
  type Instruction,
  type Store,
} from '../../../core/ir/instruction';
import type { MDNode } from '../../../core/ir/metadata';
import type { Value } from '../../../core/ir/values';
import { present } from '../../../core/support/invariant';
import { AssignmentIndex } from '../../../core/transform/debug-info/assignments';
import { fragmentExpression } from '../../../core/transform/debug-info/variables';
import type { Piece } from './piece';
import { bytesStored } from './sizes';
import { expressionFor } from './variables';

/** The bytes of a slot that one part of a write covers. */
interface Share {
  readonly base: Alloca;
  readonly offset: number;
  readonly size: number;
  /** Whether it is all of the old write. */
  readonly isWhole: boolean;
  /** What it stores there, if that is one value. */
  readonly value: Value | undefined;
}

function addressOf(write: Store | CallLike): Value {
  return write.operand(is(write, 'store') ? 1 : 0);
}

export class Assignments {
  private readonly index: AssignmentIndex;

  constructor(private readonly fn: IRFunction) {
    this.index = new AssignmentIndex(fn);
  }

  /** For a write that is going away. */
  forget(inst: Instruction): void {
    for (const record of this.index.markersOf(inst)) eraseDebugRecord(record);
  }

  /** A new slot starts its fragment's life as the old one started the whole variable's. */
  splitSlot(alloca: Alloca, piece: Piece): void {
    for (const marker of this.index.markersOf(alloca)) {
      const expression = expressionFor(this.fn.module, marker, piece);
      if (!expression) continue;
      const record = this.recordLike(marker, piece.slot, piece.slot, { expression });
      addDebugRecords(present(piece.slot.next, 'what follows an alloca'), [record], 'first');
    }
  }

  /** For a part of a write whose address still leads to the variable's own slot, if it has one. */
  splitOutside(old: Instruction, write: Store | CallLike, isWhole: boolean): void {
    if (!old.metadata('DIAssignID')) return;
    const { layout } = this.fn.module;
    const { base, offset } = baseAndOffset(layout, addressOf(write));
    const value = is(write, 'store') ? write.value : undefined;
    const size = value
      ? bytesStored(layout, value.type)
      : Number(integerValue(write.operand(2)) ?? 0n);
    if (is(base, 'alloca'))
      this.splitWrite(old, write, { base, offset: Number(offset), size, isWhole, value });
  }

  /** `write` does a share of what `old` did. */
  splitWrite(old: Instruction, write: Store | CallLike, share: Share): void {
    for (const marker of this.index.markersOf(old)) {
      const expression = this.fragmentOfWrite(marker, share);
      const { owner, values } = marker;
      if (!expression || !owner) continue;
      // The old value describes the part only if the part is all of the write.
      const isStale = !share.isWhole && is(old, 'store') && values.length > 0;
      const location = share.value ?? (isStale ? poison(values[0].type) : marker.contents.location);
      const record = this.recordLike(marker, write, addressOf(write), { expression, location });
      addDebugRecords(owner, [record], marker);
    }
  }

  /** Nothing if the share lies outside what the record is about, as padding does. */
  private fragmentOfWrite(marker: DebugRecord, share: Share): MDNode | undefined {
    const { expression, variable } = marker;
    if (!expression || marker.isArgumentList) return undefined;
    if (share.isWhole) return expression;
    const whole = this.index.markersOf(share.base).find((other) => other.variable === variable);
    if (!whole?.expression) return undefined;
    if (operationsOf(expression).some(({ name }) => name !== 'LLVM_fragment')) return undefined;
    const described = fragmentOf(expression) ?? { offset: 0, size: variableSize(variable) ?? 0 };
    const offset =
      8 * share.offset + (fragmentOf(whole.expression)?.offset ?? 0) - described.offset;
    const size = 8 * share.size;
    if (offset < 0 || offset + size > described.size) return undefined;
    if (size === described.size) return expression;
    return fragmentExpression(this.fn.module, expression, { offset, size });
  }

  private recordLike(
    marker: DebugRecord,
    inst: Instruction,
    address: Value,
    changes: Partial<DebugRecordContents>,
  ): DebugRecord {
    const { module } = this.fn;
    const id = inst.metadata('DIAssignID') ?? debugNode(module, 'DIAssignID', {}, true);
    setMetadata(inst, 'DIAssignID', id);
    const assignment = { id, address, addressExpression: debugExpression(module, []) };
    const record = new DebugRecord('assign', { ...marker.contents, ...changes, assignment });
    this.index.add(record);
    return record;
  }
}
