/** Terminators other than calls, and the pads that exceptions unwind to. */
import type { BasicBlock } from '../../ir/block';
import { nullValue } from '../../ir/constants';
import { createBranch, createJump, createReturn, createSwitch } from '../../ir/create';
import { Flag } from '../../ir/flags';
import { newInstruction, type Instruction, type SwitchCase } from '../../ir/instruction';
import { I1, TOKEN, VOID } from '../../ir/types';
import type { Value } from '../../ir/values';
import { typeText } from '../print/types';
import { parseArgumentValue } from './calls';
import type { Parser } from './state';
import { parseResultType, parseType } from './types';
import { parseConstant, parseLabel, parseTypedValue, parseValue } from './values';

export function parseReturn(p: Parser): Instruction {
  const { start } = p;
  const type = parseResultType(p);
  const value = type === VOID ? undefined : parseValue(p, type);
  const declared = p.locals?.fn.functionType.result ?? type;
  if (type !== declared) {
    p.fail(`this function returns ${typeText(declared)}, not ${typeText(type)}`, start);
  }
  return createReturn(value);
}

export function parseBranch(p: Parser): Instruction {
  const { start } = p;
  const first = parseTypedValue(p);
  if (first.kind === 'block') return createJump(first);
  if (first.type !== I1) {
    p.fail(`a branch condition must be i1, not ${typeText(first.type)}: compare it first`, start);
  }
  p.expect(',', 'after the condition');
  const ifTrue = parseLabel(p);
  p.expect(',', 'and a second block after the first');
  return createBranch(first, ifTrue, parseLabel(p));
}

export function parseSwitch(p: Parser): Instruction {
  const { start } = p;
  const condition = parseTypedValue(p);
  if (condition.type.kind !== 'integer') {
    p.fail(`a switch works on an integer, not ${typeText(condition.type)}`, start);
  }
  p.expect(',', 'after the condition');
  const defaultBlock = parseLabel(p);
  p.expect('[', 'to start the cases');
  const cases: SwitchCase[] = [];
  const seen = new Set<Value>();
  while (!p.accept(']')) {
    const caseStart = p.start;
    const value = parseTypedValue(p);
    if (value.kind !== 'int') p.fail('a case must be a constant integer', caseStart);
    if (seen.has(value)) p.fail(`this switch has two cases for ${value.signed}`, caseStart);
    seen.add(value);
    p.expect(',', 'after the case value');
    cases.push({ value, block: parseLabel(p) });
  }
  return createSwitch(condition, defaultBlock, cases);
}

function parseLabelList(p: Parser): BasicBlock[] {
  p.expect('[', 'to start the list of blocks');
  return p.listUntil(']', () => parseLabel(p));
}

export function parseIndirectBranch(p: Parser): Instruction {
  const { start } = p;
  const address = parseTypedValue(p);
  if (address.type.kind !== 'pointer') p.fail('indirectbr jumps to a pointer', start);
  p.expect(',', 'after the address');
  return newInstruction('indirectbr', VOID, [address, ...parseLabelList(p)]);
}

/** `unwind to caller` gives no block, and `unwind label %b` one. */
function parseUnwindDestination(p: Parser): BasicBlock[] {
  p.expect('unwind');
  if (!p.accept('to')) return [parseLabel(p)];
  p.expect('caller');
  return [];
}

function parseParentPad(p: Parser): Value {
  p.expect('within');
  if (p.accept('none')) return nullValue(TOKEN);
  if (!p.isKind('local') && !p.isKind('localNumber')) p.expected("'none' or the name of a pad");
  return parseValue(p, TOKEN);
}

export function parseCleanupReturn(p: Parser): Instruction {
  p.expect('from');
  return newInstruction('cleanupret', VOID, [parseValue(p, TOKEN), ...parseUnwindDestination(p)]);
}

export function parseCatchReturn(p: Parser): Instruction {
  p.expect('from');
  const pad = parseValue(p, TOKEN);
  p.expect('to');
  return newInstruction('catchret', VOID, [pad, parseLabel(p)]);
}

export function parseCatchSwitch(p: Parser): Instruction {
  const parent = parseParentPad(p);
  const { start } = p;
  const handlers = parseLabelList(p);
  if (handlers.length === 0) p.fail('a catchswitch needs at least one handler', start);
  const unwind = parseUnwindDestination(p);
  const details = { hasUnwindDestination: unwind.length > 0 };
  return newInstruction('catchswitch', TOKEN, [parent, ...unwind, ...handlers], 0, details);
}

/** The parent pad is the last operand. */
export function parseFuncletPad(p: Parser, opcode: 'catchpad' | 'cleanuppad'): Instruction {
  const { start } = p;
  const parent = parseParentPad(p);
  if (opcode === 'catchpad' && parent.kind === 'zero') {
    p.fail('a catchpad must be within a catchswitch', start);
  }
  p.expect('[', 'to start the arguments');
  const args = p.listUntil(']', () => parseArgumentValue(p, parseType(p)));
  return newInstruction(opcode, TOKEN, [...args, parent]);
}

/** A clause is a filter if it is an array, and otherwise a catch. */
export function parseLandingPad(p: Parser): Instruction {
  const type = parseType(p);
  const flags = p.accept('cleanup') ? Flag.cleanup : 0;
  const clauses: Value[] = [];
  while (p.is('catch') || p.is('filter')) {
    const { start } = p;
    const isFilter = p.take() === 'filter';
    const clause = parseConstant(p, parseType(p));
    if (isFilter !== (clause.type.kind === 'array')) {
      p.fail('a filter clause takes an array, and a catch clause anything else', start);
    }
    clauses.push(clause);
  }
  return newInstruction('landingpad', type, clauses, flags);
}
