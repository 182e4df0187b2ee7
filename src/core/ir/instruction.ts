/**
 * Instructions. At run time they are all of one class, so that the JavaScript engine sees one
 * shape. To the type checker they are a union: testing `inst.opcode` reveals the accessors that
 * the opcode has. Operands are numbered as LLVM numbers them.
 */
import type { FloatPredicate } from '../numeric/float-arithmetic';
import type { IntegerPredicate } from '../numeric/integer';
import { present } from '../support/invariant';
import type { AttributeList } from './attributes';
import type { BasicBlock } from './block';
import type { ConstantInt } from './constants';
import type { DebugRecord } from './debug-record';
import type { IRFunction } from './function';
import type { IntrinsicName } from './intrinsics';
import { positionOfKey } from './key-positions';
import { findAttachment, type Attachment, type MDNode } from './metadata';
import {
  opcodeInfo,
  type AtomicOperation,
  type BinaryOpcode,
  type CastOpcode,
  type Opcode,
  type OpcodeInfo,
  type Ordering,
} from './opcodes';
import type { Predicate } from './predicates';
import type { RecordRun } from './record-run';
import type { FunctionType, Type } from './types';
import { Use, ValueBase } from './use';
import type { Value } from './values';

/** The operands of a call that belong to `[ "tag"(...) ]`: `size` of them, after the arguments. */
export interface Bundle {
  readonly tag: string;
  readonly size: number;
}

/** Everything about an instruction that is neither an operand nor a flag. */
export interface Details {
  readonly predicate: Predicate;
  readonly align: number;
  /** `undefined` for an access that is not atomic. */
  readonly ordering: Ordering | undefined;
  readonly failureOrdering: Ordering | undefined;
  /** Empty for the default scope, the whole system. */
  readonly syncScope: string;
  readonly operation: AtomicOperation;
  /** What `alloca` allocates, or what `getelementptr` steps over. */
  readonly elementType: Type;
  /** The indices of `extractvalue` and `insertvalue`, or a shuffle's mask with -1 for poison. */
  readonly positions: readonly number[];
  readonly functionType: FunctionType;
  readonly callingConvention: number;
  readonly attributes: AttributeList;
  readonly tail: '' | 'tail' | 'musttail' | 'notail';
  readonly bundles: readonly Bundle[];
  /** How many of a call's operands are blocks: 2 for `invoke`, 1 or more for `callbr`. */
  readonly destinationCount: number;
  /** Whether a `catchswitch` names a block to unwind to. */
  readonly hasUnwindDestination: boolean;
}

/** Not frozen: a frozen array is a kind of its own, and slows every loop that meets both kinds. */
export const NONE: readonly never[] = [];
const NO_DETAILS = Object.freeze({});

class InstructionBase extends ValueBase {
  readonly kind = 'instruction';
  readonly info: OpcodeInfo;
  readonly operandUses: readonly Use[];
  readonly parent: BasicBlock | undefined = undefined;
  readonly previous: Instruction | undefined = undefined;
  readonly next: Instruction | undefined = undefined;
  /** Grows along the block, when the block says its numbering is valid. */
  readonly order: number = 0;
  readonly debugLocation: MDNode | undefined = undefined;
  readonly attachments: readonly Attachment[] = NONE;
  /** @internal */
  readonly recordRun: RecordRun | undefined = undefined;
  /** Where the instruction starts in the text it was read from, or -1. */
  readonly sourceOffset: number = -1;
  /** A phi's incoming blocks or a switch's case values. Neither counts as an operand. */
  readonly keys: readonly (BasicBlock | ConstantInt)[] = NONE;

  constructor(
    readonly opcode: Opcode,
    type: Type,
    operands: readonly Value[],
    readonly flags: number,
    readonly details: Partial<Details>,
  ) {
    super(type);
    this.info = opcodeInfo(opcode);
    const self = this as unknown as Instruction;
    this.operandUses = operands.map((value, index) => new Use(self, index, value));
  }

  /** The block it is in. Ask `parent` where it may be in none. */
  get block(): BasicBlock {
    return present(this.parent, 'the block of an instruction');
  }

  get fn(): IRFunction {
    return this.parent?.parent ?? this.block.fn;
  }

  /** The `#dbg_` lines just above this instruction. */
  get debugRecords(): readonly DebugRecord[] {
    return this.recordRun?.records ?? NONE;
  }

  get operandCount(): number {
    return this.operandUses.length;
  }

  get operands(): Value[] {
    const uses = this.operandUses;
    if (uses.length === 2) return [uses[0].value, uses[1].value];
    if (uses.length === 3) return [uses[0].value, uses[1].value, uses[2].value];
    return uses.length === 1 ? [uses[0].value] : uses.map((use) => use.value);
  }

  operand(index: number): Value {
    return this.operandUses[index].value;
  }

  /** Whether it has every one of these flags. */
  has(flags: number): boolean {
    return (this.flags & flags) === flags;
  }

  metadata(kind: string): MDNode | undefined {
    return this.attachments.length === 0 ? undefined : findAttachment(this.attachments, kind);
  }

  /** Its location, unless the module hides them. */
  get shownLocation(): MDNode | undefined {
    return this.debugLocation && !this.parent?.parent?.parent?.hidesLocations
      ? this.debugLocation
      : undefined;
  }

  get isTerminator(): boolean {
    return this.info.terminator;
  }

  /** The operands that name successors, in the order they are written. */
  get successorUses(): Use[] {
    if (!this.info.terminator) return [];
    if (this.info.form === 'call') {
      return this.operandUses.slice(-1 - (this.details.destinationCount ?? 0), -1);
    }
    const uses = this.operandUses;
    // `br i1 %c, label %a, label %b` holds its operands as c, b, a.
    if (this.opcode === 'br') return uses.length === 1 ? [uses[0]] : [uses[2], uses[1]];
    return uses.filter((use) => use.value.kind === 'block');
  }

  get successors(): BasicBlock[] {
    // Every walk of the control flow comes here, so the common cases make only one array.
    const uses = this.operandUses;
    if (this.opcode === 'ret' || this.opcode === 'unreachable') return [];
    if (this.opcode === 'invoke') {
      return [uses[uses.length - 3].value, uses[uses.length - 2].value] as BasicBlock[];
    }
    if (this.opcode !== 'br') return this.successorUses.map((use) => use.value as BasicBlock);
    return (uses.length === 1 ? [uses[0].value] : [uses[2].value, uses[1].value]) as BasicBlock[];
  }
}

/** The named accessors. Which of them an opcode may use is told by the union below. */
class AnyInstruction extends InstructionBase {
  get left(): Value {
    return this.operandUses[0].value;
  }
  get right(): Value {
    return this.operandUses[1].value;
  }
  /** The one value that a cast, `fneg`, `freeze`, `store` or `resume` works on. */
  get value(): Value {
    return this.operandUses[this.opcode === 'atomicrmw' ? 1 : 0].value;
  }
  get pointer(): Value {
    return this.operandUses[this.opcode === 'store' ? 1 : 0].value;
  }
  get indices(): Value[] {
    const uses = this.operandUses;
    return uses.length === 2 ? [uses[1].value] : this.operands.slice(1);
  }
  get returnValue(): Value | undefined {
    return this.operandUses[0]?.value;
  }
  get condition(): Value | undefined {
    return this.opcode === 'br' && this.operandCount === 1 ? undefined : this.operand(0);
  }
  get trueValue(): Value {
    return this.operand(1);
  }
  get falseValue(): Value {
    return this.operand(2);
  }
  get defaultBlock(): BasicBlock {
    return this.operand(1) as BasicBlock;
  }
  get cases(): SwitchCase[] {
    return this.keys.map((value, index) => ({
      value: value as ConstantInt,
      block: this.operand(index + 2) as BasicBlock,
    }));
  }
  get incomingBlocks(): readonly BasicBlock[] {
    return this.keys as readonly BasicBlock[];
  }
  get incoming(): Incoming[] {
    return this.incomingBlocks.map((block, index) => ({ value: this.operand(index), block }));
  }
  /** The value that a phi takes when control comes from `block`, which must be a predecessor. */
  valueFrom(block: BasicBlock): Value {
    return this.operand(positionOfKey(this.keys, block));
  }
  get callee(): Value {
    return this.operandUses[this.operandUses.length - 1].value;
  }
  /** The callee, if it is a function and is called with its own type. */
  get calledFunction(): IRFunction | undefined {
    const { callee } = this;
    if (callee.kind !== 'function') return undefined;
    return callee.functionType === this.details.functionType ? callee : undefined;
  }
  /** `llvm.umax` for a call of `@llvm.umax.i32`. */
  get intrinsic(): IntrinsicName | undefined {
    return this.calledFunction?.intrinsic?.name;
  }
  get argumentCount(): number {
    let count = this.operandCount - 1 - (this.details.destinationCount ?? 0);
    for (const bundle of this.details.bundles ?? NONE) count -= bundle.size;
    return count;
  }
  get args(): Value[] {
    const args: Value[] = [];
    for (let at = 0, count = this.argumentCount; at < count; at++) args.push(this.operand(at));
    return args;
  }
}

export interface SwitchCase {
  readonly value: ConstantInt;
  readonly block: BasicBlock;
}

export interface Incoming {
  readonly value: Value;
  readonly block: BasicBlock;
}

/** An instruction of one opcode, with these accessors and these details. */
type Of<
  O extends Opcode,
  Accessor extends keyof AnyInstruction = never,
  Detail extends keyof Details = never,
> = O extends unknown
  ? InstructionBase &
      Pick<AnyInstruction, Accessor> & {
        readonly opcode: O;
        readonly details: Pick<Details, Detail>;
      }
  : never;

type Access = 'align' | 'ordering' | 'syncScope';
type CallDetail =
  | 'functionType'
  | 'callingConvention'
  | 'attributes'
  | 'tail'
  | 'bundles'
  | 'destinationCount';
type CallAccessor = 'callee' | 'calledFunction' | 'intrinsic' | 'argumentCount' | 'args';
type Compares<P> = { readonly details: { readonly predicate: P } };

export type CallDetails = Pick<Details, CallDetail>;
export type AccessDetails = Pick<Details, Access>;

export type BinaryInstruction = Of<BinaryOpcode, 'left' | 'right'>;
export type CastInstruction = Of<CastOpcode, 'value'>;
export type IntegerCompare = Of<'icmp', 'left' | 'right'> & Compares<IntegerPredicate>;
type FloatCompare = Of<'fcmp', 'left' | 'right'> & Compares<FloatPredicate>;
export type Compare = IntegerCompare | FloatCompare;
export type Select = Of<'select', 'trueValue' | 'falseValue'> & { readonly condition: Value };
export type Phi = Of<'phi', 'incoming' | 'incomingBlocks' | 'valueFrom'>;
export type Alloca = Of<'alloca', never, 'elementType' | 'align'>;
export type Load = Of<'load', 'pointer', Access>;
export type Store = Of<'store', 'pointer' | 'value', Access>;
export type GetElementPtr = Of<'getelementptr', 'pointer' | 'indices', 'elementType'>;
/** `call`, `invoke` or `callbr`. The operands are arguments, bundles, destinations, callee. */
export type CallLike = Of<'call' | 'invoke' | 'callbr', CallAccessor, CallDetail>;
export type Return = Of<'ret', 'returnValue'>;
export type Branch = Of<'br', 'condition'>;
export type Switch = Of<'switch', 'defaultBlock' | 'cases'> & { readonly condition: Value };

export type Instruction =
  | BinaryInstruction
  | CastInstruction
  | Compare
  | Select
  | Phi
  | Alloca
  | Load
  | Store
  | GetElementPtr
  | CallLike
  | Return
  | Branch
  | Switch
  | Of<'fneg' | 'freeze' | 'resume', 'value'>
  | Of<'fence', never, 'ordering' | 'syncScope'>
  | Of<'cmpxchg', 'pointer', Access | 'failureOrdering'>
  | Of<'atomicrmw', 'pointer' | 'value', Access | 'operation'>
  | Of<'extractvalue' | 'insertvalue' | 'shufflevector', never, 'positions'>
  | Of<'catchswitch', never, 'hasUnwindDestination'>
  | Of<'indirectbr' | 'unreachable' | 'cleanupret' | 'catchret' | 'va_arg'>
  | Of<'extractelement' | 'insertelement' | 'landingpad' | 'cleanuppad' | 'catchpad'>;

export type InstructionOf<O extends Opcode> = Extract<Instruction, { readonly opcode: O }>;

/** An instruction in no block. `create.ts` has a factory for each opcode, built on this. */
export function newInstruction<O extends Opcode>(
  opcode: O,
  type: Type,
  operands: readonly Value[],
  flags = 0,
  details: Partial<Details> = NO_DETAILS,
): InstructionOf<O> {
  return new AnyInstruction(opcode, type, operands, flags, details) as unknown as InstructionOf<O>;
}

/** Whether a value is an instruction with this opcode: `if (is(value, 'add')) value.left`. */
export function is<O extends Opcode>(
  value: Value | undefined,
  opcode: O,
): value is InstructionOf<O> {
  return value?.kind === 'instruction' && value.opcode === opcode;
}

export function isBinary(value: Value): value is BinaryInstruction {
  return value.kind === 'instruction' && value.info.form === 'binary';
}

export function isCast(value: Value): value is CastInstruction {
  return value.kind === 'instruction' && value.info.form === 'cast';
}

export function isCompare(value: Value): value is Compare {
  return value.kind === 'instruction' && value.info.form === 'compare';
}

export function isCallLike(value: Value): value is CallLike {
  return value.kind === 'instruction' && value.info.form === 'call';
}

/** `llvm.umax` if the value is a call of that intrinsic, in any of its overloads. */
export function intrinsicOf(value: Value): IntrinsicName | undefined {
  return isCallLike(value) ? value.intrinsic : undefined;
}

/** A cast between integers of two widths. */
export function isResize(value: Value): value is CastInstruction {
  return is(value, 'trunc') || is(value, 'zext') || is(value, 'sext');
}

export function isMustTail(value: Value | undefined): boolean {
  return is(value, 'call') && value.details.tail === 'musttail';
}
