/** One instruction, from its opcode to its last operand. */
import { addressType } from '../../ir/address';
import { createPhi, createUnreachable } from '../../ir/create';
import { FAST_MATH } from '../../ir/flags';
import { shuffleType } from '../../ir/fold-members';
import {
  newInstruction,
  type Details,
  type Incoming,
  type Instruction,
} from '../../ir/instruction';
import { OPCODES, type Form, type OpcodeInfo } from '../../ir/opcodes';
import {
  canHaveFastMath,
  I1,
  indexedType,
  isFirstClass,
  scalarType,
  VOID,
  withScalarType,
  type Type,
} from '../../ir/types';
import type { Value } from '../../ir/values';
import { FLOAT_PREDICATES } from '../../numeric/float-arithmetic';
import { INTEGER_PREDICATES } from '../../numeric/integer';
import { didYouMean } from '../../support/nearest-names';
import { typeText } from '../print/types';
import { parseCall } from './calls';
import * as control from './control-instructions';
import * as memory from './memory-instructions';
import { checkOperation, parseFlags, shuffleMask } from './operators';
import type { Parser } from './state';
import { parseType } from './types';
import { parseBlockName, parseTypedValue, parseValue } from './values';

const TAIL_MARKERS = ['tail', 'musttail', 'notail'] as const;

export function parseInstruction(p: Parser): Instruction {
  const { start } = p;
  const tail = p.acceptOneOf(TAIL_MARKERS);
  if (tail) p.expect('call', `after '${tail}'`);
  const inst = tail ? parseCall(p, 'call', tail) : parseByOpcode(p);
  if ((inst.flags & FAST_MATH) !== 0 && inst.opcode !== 'fcmp' && !canHaveFastMath(inst.type)) {
    p.fail(`fast-math flags need a float result, not ${typeText(inst.type)}`, start);
  }
  return inst;
}

function parseByOpcode(p: Parser): Instruction {
  const info = OPCODES.get(p.symbol);
  if (!info) {
    const endsBlock = p.is('}') || p.isKind('label') || p.isKind('labelNumber');
    const unfinished = ': the block above must end in a terminator, such as br or ret';
    p.expected('an instruction', endsBlock ? unfinished : didYouMean(p.symbol, OPCODES.keys()));
  }
  p.advance();
  return READERS[info.form](p, info);
}

/** What an operation's own syntax gives, once its flags are read. */
interface Parts {
  readonly type: Type;
  readonly operands: Value[];
  readonly details?: Partial<Details>;
}

type Reader = (p: Parser, info: OpcodeInfo) => Instruction;

/** A reader for an instruction that only computes a value, checked by the shared type rules. */
function operation(read: (p: Parser, info: OpcodeInfo) => Parts): Reader {
  return (p, info) => {
    const { opcode } = info;
    const flags = parseFlags(p, info.flags);
    const { start } = p;
    const { type, operands, details } = read(p, info);
    checkOperation(p, { opcode, type, operands, details: details ?? {} }, start);
    return newInstruction(opcode, type, operands, flags, details);
  };
}

function typedValues(p: Parser, count: number): Value[] {
  const values = [parseTypedValue(p)];
  while (values.length < count) {
    p.expect(',', 'before the next operand');
    values.push(parseTypedValue(p));
  }
  return values;
}

/** `i32 %a, %b` */
function pairOfOneType(p: Parser): Value[] {
  const left = parseTypedValue(p);
  p.expect(',', 'before the second operand');
  return [left, parseValue(p, left.type)];
}

/** For an operation whose result has the type of one of its operands. */
function typedLike(index: number, operands: Value[]): Parts {
  return { type: operands[index].type, operands };
}

function readCompare(p: Parser, { opcode }: OpcodeInfo): Parts {
  const predicates = opcode === 'icmp' ? INTEGER_PREDICATES : FLOAT_PREDICATES;
  const predicate = p.expectOneOf(predicates, 'a predicate');
  const operands = pairOfOneType(p);
  return { type: withScalarType(operands[0].type, I1), operands, details: { predicate } };
}

function readValueAndType(p: Parser, separator: string): Parts {
  const operands = [parseTypedValue(p)];
  p.expect(separator, 'before the type of the result');
  return { type: parseType(p), operands };
}

function readAddress(p: Parser): Parts {
  const elementType = parseType(p);
  p.expect(',', "after the type, as in 'getelementptr i32, ptr %p, i64 1'");
  const operands = [parseTypedValue(p)];
  while (p.acceptOperandComma()) operands.push(parseTypedValue(p));
  return { type: addressType(operands[0], operands), operands, details: { elementType } };
}

function readShuffle(p: Parser): Parts {
  const { start } = p;
  const [a, b, mask] = typedValues(p, 3);
  const positions = shuffleMask(p, mask, a.type, start);
  return { type: shuffleType(a.type, positions.length), operands: [a, b], details: { positions } };
}

function readMemberAccess(p: Parser, { opcode }: OpcodeInfo): Parts {
  const operands = typedValues(p, opcode === 'insertvalue' ? 2 : 1);
  const positions: number[] = [];
  p.expect(',', 'before the index');
  do positions.push(p.unsigned('an index'));
  while (p.acceptOperandComma());
  const aggregate = operands[0].type;
  const type = opcode === 'insertvalue' ? aggregate : (indexedType(aggregate, positions) ?? VOID);
  return { type, operands, details: { positions } };
}

function parsePhi(p: Parser): Instruction {
  const flags = parseFlags(p, FAST_MATH);
  const { start } = p;
  const type = parseType(p);
  if (!isFirstClass(type)) p.fail(`a phi cannot have the type ${typeText(type)}`, start);
  const incoming: Incoming[] = [];
  for (let more = p.is('['); more; more = p.acceptOperandComma()) {
    p.expect('[', 'to start an incoming value');
    const value = parseValue(p, type);
    p.expect(',', 'between the value and its block');
    incoming.push({ value, block: parseBlockName(p) });
    p.expect(']', 'after the block');
  }
  return createPhi(type, incoming, flags);
}

const READERS: Readonly<Record<Form, Reader>> = {
  unary: operation((p) => typedLike(0, typedValues(p, 1))),
  binary: operation((p) => typedLike(0, pairOfOneType(p))),
  compare: operation(readCompare),
  cast: operation((p) => readValueAndType(p, 'to')),
  select: operation((p) => typedLike(1, typedValues(p, 3))),
  getelementptr: operation(readAddress),
  va_arg: operation((p) => readValueAndType(p, ',')),
  extractelement: operation((p) => {
    const operands = typedValues(p, 2);
    return { type: scalarType(operands[0].type), operands };
  }),
  insertelement: operation((p) => typedLike(0, typedValues(p, 3))),
  shufflevector: operation(readShuffle),
  extractvalue: operation(readMemberAccess),
  insertvalue: operation(readMemberAccess),
  phi: parsePhi,
  call: (p, { opcode }) =>
    parseCall(p, opcode === 'invoke' || opcode === 'callbr' ? opcode : 'call'),
  alloca: memory.parseAlloca,
  load: memory.parseLoad,
  store: memory.parseStore,
  fence: memory.parseFence,
  cmpxchg: memory.parseCompareExchange,
  atomicrmw: memory.parseAtomicUpdate,
  ret: control.parseReturn,
  br: control.parseBranch,
  switch: control.parseSwitch,
  indirectbr: control.parseIndirectBranch,
  unreachable: createUnreachable,
  resume: (p) => newInstruction('resume', VOID, typedValues(p, 1)),
  cleanupret: control.parseCleanupReturn,
  catchret: control.parseCatchReturn,
  catchswitch: control.parseCatchSwitch,
  funclet: (p, { opcode }) =>
    control.parseFuncletPad(p, opcode === 'catchpad' ? opcode : 'cleanuppad'),
  landingpad: control.parseLandingPad,
};
