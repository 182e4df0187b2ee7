/**
 * Assignment tracking: when a write is cut up, each part gets an ID and a `#dbg_assign` of its own,
 * about its fragment of the variable.
 */
import { poison } from '../../../core/ir/constants';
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
import { copyMetadata } from '../../../core/transform/merge-metadata';
import type { Part, Piece } from './piece';
import { expressionFor } from './variables';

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

  /** A copy out of the slot writes to another variable, whose one record now covers all parts. */
  splitCopyOut({ slice }: Part, write: Store | CallLike): void {
    copyMetadata(write, slice.user, 'DIAssignID');
  }

  /** `write` does the share that `part` has in an old write to `alloca`. */
  splitWrite(alloca: Alloca, part: Part, write: Store | CallLike): void {
    const { user } = part.slice;
    const stored = is(write, 'store') && part.isWholePiece ? write.value : undefined;
    for (const marker of this.index.markersOf(user)) {
      const expression = this.fragmentOfWrite(marker, alloca, part);
      const { owner, values } = marker;
      if (!expression || !owner) continue;
      // The old value describes the part only if the part is all of the write.
      const isStale = !part.isWholeAccess && is(user, 'store') && values.length > 0;
      const location = stored ?? (isStale ? poison(values[0].type) : marker.contents.location);
      const address = write.operand(is(write, 'store') ? 1 : 0);
      const record = this.recordLike(marker, write, address, { expression, location });
      addDebugRecords(owner, [record], marker);
    }
  }

  /** Nothing if the part lies outside what the record is about, as padding does. */
  private fragmentOfWrite(marker: DebugRecord, alloca: Alloca, part: Part): MDNode | undefined {
    const { expression, variable } = marker;
    if (!expression || marker.isArgumentList) return undefined;
    if (part.isWholeAccess) return expression;
    const whole = this.index.markersOf(alloca).find((other) => other.variable === variable);
    if (!whole?.expression) return undefined;
    if (operationsOf(expression).some(({ name }) => name !== 'LLVM_fragment')) return undefined;
    const inSlot = 8 * (part.piece.begin + part.offsetInPiece);
    const described = fragmentOf(expression) ?? { offset: 0, size: variableSize(variable) ?? 0 };
    const offset = inSlot + (fragmentOf(whole.expression)?.offset ?? 0) - described.offset;
    const size = 8 * part.size;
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
