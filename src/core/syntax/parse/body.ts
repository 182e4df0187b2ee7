/** The blocks of a function. */
import type { BasicBlock } from '../../ir/block';
import type { DebugRecord } from '../../ir/debug-record';
import { addDebugRecords, insert, setMetadata, setSourceOffset } from '../../ir/edit';
import { NONE, type Instruction } from '../../ir/instruction';
import { VOID } from '../../ir/types';
import { parseDebugRecord } from './debug-records';
import { parseInstruction } from './instructions';
import type { LocalScope } from './local-scope';
import { parseAttachment } from './metadata';
import { failAt, readReference, type Reference } from './reference';
import type { Parser } from './state';
import { parseUseListOrder } from './use-list-order';

export function parseBody(p: Parser, scope: LocalScope): void {
  p.types.checkNewShapes();
  p.locals = scope;
  p.bodies.set(scope.fn, scope);
  p.expect('{', 'to start the body of the function');
  if (p.is('}')) p.fail('a function with a body needs at least one block');
  while (!p.is('}') && !p.is('uselistorder')) parseBlock(p, scope);
  while (p.is('uselistorder')) parseUseListOrder(p);
  p.expect('}', 'to end the function');
  scope.checkAllDefined();
  p.locals = undefined;
}

/** The place where a name could have been written, but was not. */
export function noName(p: Parser): Reference {
  return { key: '', start: p.start, end: p.end };
}

function parseBlock(p: Parser, scope: LocalScope): void {
  if (p.isKind('end')) p.expected("'}' to end the function");
  const label = p.isKind('label') || p.isKind('labelNumber') ? readReference(p) : noName(p);
  const block = scope.defineBlock(label);
  setSourceOffset(block, label.start);
  let inst: Instruction;
  do inst = parseLine(p, scope, block);
  while (!inst.isTerminator);
}

export function parseLine(p: Parser, scope: LocalScope, block: BasicBlock): Instruction {
  const records = p.isKind('record') ? parseRecords(p) : NONE;
  const isNamed = p.isKind('local') || p.isKind('localNumber');
  const name = isNamed ? readReference(p) : noName(p);
  if (isNamed) p.expect('=', 'after the name');
  const inst = parseInstruction(p);
  setSourceOffset(inst, name.start);
  insert(inst, block);
  addDebugRecords(inst, records);
  while (p.accept(',')) {
    const { kind, node } = parseAttachment(p);
    setMetadata(inst, kind, node);
    if (kind === 'tbaa') p.aliasTags.add(node);
  }
  if (inst.type !== VOID) scope.define(name, inst);
  else if (isNamed) failAt(name, `this ${inst.opcode} gives no value, so it cannot have a name`);
  return inst;
}

function parseRecords(p: Parser): DebugRecord[] {
  p.noteDebugStyle('records');
  const records: DebugRecord[] = [];
  while (p.isKind('record')) records.push(parseDebugRecord(p));
  return records;
}
