/** Telling a debugger which piece of a source variable lives in which new slot. */
import { fragmentOf, operationsOf } from '../../../core/ir/debug-expression';
import { variableSize } from '../../../core/ir/debug-nodes';
import { DebugRecord } from '../../../core/ir/debug-record';
import { addDebugRecords } from '../../../core/ir/edit';
import type { Alloca } from '../../../core/ir/instruction';
import type { MDNode } from '../../../core/ir/metadata';
import type { Module } from '../../../core/ir/module';
import { fragmentExpression } from '../../../core/transform/debug-info';
import { recordsAbout } from '../../shared/promotion/variables';
import type { Piece } from './piece';
import { bitsIn, lengthOf } from './sizes';

export function splitVariables(alloca: Alloca, pieces: readonly Piece[]): void {
  for (const declared of recordsAbout(alloca)) {
    if (declared.kind !== 'declare') continue;
    const records = pieces.flatMap((piece) => {
      const expression = piece.slot !== alloca && expressionFor(alloca.fn.module, declared, piece);
      if (!expression) return [];
      return new DebugRecord('declare', { ...declared.contents, location: piece.slot, expression });
    });
    addDebugRecords(alloca, records);
  }
}

export function expressionFor(
  module: Module,
  declared: DebugRecord,
  piece: Piece,
): MDNode | undefined {
  const { expression, variable } = declared;
  if (!expression) return undefined;
  const [first] = operationsOf(expression).map(({ name }) => name);
  // The slot starts with a pointer to the variable, not with the variable.
  if (first === 'deref') return piece.begin === 0 ? expression : undefined;
  if (first !== undefined && first !== 'LLVM_fragment') return undefined;

  const described = fragmentOf(expression)?.size ?? variableSize(variable) ?? 0;
  const offset = piece.begin * 8;
  const size = Math.min(bitsIn(module.layout, piece.type), lengthOf(piece) * 8, described - offset);
  if (size <= 0) return undefined;
  return size === described ? expression : fragmentExpression(module, expression, { offset, size });
}
