/** What two functions mention, directly or through callees, that their inputs should cover. */
import { isComposite } from '../core/ir/constants';
import type { IRFunction } from '../core/ir/function';
import type { GlobalValue } from '../core/ir/globals';
import { isCallLike, type CallLike, type Instruction } from '../core/ir/instruction';
import { Access, effectsOn } from '../core/ir/memory-effects';
import { addressSpaceOf, scalarType, type Type } from '../core/ir/types';
import { isGlobal, isLocal, type Value } from '../core/ir/values';
import { addTo } from '../core/support/lists';
import { ValueLabels } from '../core/syntax/value-labels';
import {
  contractOf,
  stricter,
  UNKNOWN_CALLEE,
  type Contract,
} from '../interpreter/outside/contract';
import { REWRITE_FLAGS } from '../interpreter/operations/floats';
import { Vow } from '../interpreter/vows';

export class Survey {
  /** Variables, and functions whose address is taken: each as the source and the target have it. */
  readonly globals = new Map<string, GlobalValue[]>();
  /** Integer constants, as signed numbers. */
  readonly integers: bigint[] = [];
  readonly floats = new Map<Type, bigint[]>();
  /** The scalar types that are loaded, once for each load. */
  readonly loaded: Type[] = [];
  /** For each declared function, what its declarations on both sides promise. */
  readonly declared: Record<string, Contract> = {};
  /** The same, with all that the source's calls of it promise too. */
  readonly promised: Record<string, Contract> = {};
  highestAlignment = 1;
  readsMemory = false;
  /** Whether a pointer can come out of memory or from an outside function. */
  findsPointers = false;
  mayUseNull = false;
  allocates = false;
  /** Whether the source, and whether the target, has a flag that allows another formula. */
  readonly hasRewriteFlags = { source: false, target: false };

  /** The first function is the source. */
  constructor(functions: readonly IRFunction[]) {
    for (const root of functions) this.walk(root, root === functions[0]);
    for (const [name, contract] of Object.entries(this.declared)) {
      this.promised[name] = stricter(contract, this.promised[name] ?? contract);
    }
  }

  private walk(root: IRFunction, isSource: boolean): void {
    const labels = new ValueLabels(root.module);
    const reached = new Set<Value>([root]);
    const mention = (value: Value): void => {
      if (isLocal(value)) return;
      reached.add(value);
      if (!isGlobal(value) || value.kind === 'alias' || value.kind === 'ifunc') return;
      const name = labels.of(value);
      if (!this.globals.get(name)?.includes(value)) addTo(this.globals, name, value);
    };
    const visit = (inst: Instruction): void => {
      const direct = isCallLike(inst) && inst.callee.kind === 'function' ? inst.callee : undefined;
      if (direct) reached.add(direct);
      for (const operand of inst.operands.slice(0, direct && -1)) mention(operand);
      if (inst.opcode === 'switch') for (const { value } of inst.cases) mention(value);
      this.noteAccess(inst);
      if (inst.flags & REWRITE_FLAGS) this.hasRewriteFlags[isSource ? 'source' : 'target'] = true;
      if (!isCallLike(inst) || (direct && (!direct.isDeclaration || direct.intrinsic))) return;
      this.findsPointers ||= scalarType(inst.type).kind === 'pointer';
      this.allocates ||= direct?.name.endsWith('alloc') === true;
      if (isSource) this.notePromises(direct ? labels.of(direct) : UNKNOWN_CALLEE, inst);
    };
    // The set grows while it is walked.
    for (const value of reached) {
      if (value.kind === 'function') {
        this.mayUseNull ||= value.attributes.fn.has('null_pointer_is_valid');
        if (!value.isDeclaration) value.instructions.forEach(visit);
        else if (!value.intrinsic)
          tighten(this.declared, labels.of(value), contractOf(value.attributes));
      } else if (value.kind === 'variable' && value.initializer) mention(value.initializer);
      else if (value.kind === 'alias') mention(value.target);
      else if (isComposite(value)) value.operands.forEach(mention);
      else if (value.kind === 'int') this.integers.push(value.signed);
      else if (value.kind === 'float') addTo(this.floats, value.type, value.bits);
    }
  }

  private noteAccess(inst: Instruction): void {
    const isLoad = inst.opcode === 'load' || inst.opcode === 'atomicrmw';
    const takesPointer =
      isCallLike(inst) && inst.args.some(({ type }) => scalarType(type).kind === 'pointer');
    if (isLoad) this.loaded.push(scalarType(inst.type));
    this.findsPointers ||= isLoad && scalarType(inst.type).kind === 'pointer';
    this.readsMemory ||=
      isLoad || takesPointer || inst.opcode === 'cmpxchg' || inst.opcode === 'store';
    if (inst.opcode !== 'load' && inst.opcode !== 'store') return;
    this.highestAlignment = Math.max(this.highestAlignment, inst.details.align);
    this.mayUseNull ||= addressSpaceOf(inst.pointer.type) !== 0;
  }

  private notePromises(name: string, call: CallLike): void {
    const { effects, vows } = contractOf(call.fn.attributes);
    // The callee's arguments may be the caller's locals, of which the caller promises nothing.
    const ofCaller = {
      effects: effects | effectsOn('argmem', Access.readwrite),
      vows: vows & (Vow.nosync | Vow.nofree),
      allocates: false,
      parameters: [],
    };
    tighten(this.promised, name, stricter(contractOf(call.details.attributes), ofCaller));
  }
}

function tighten(contracts: Record<string, Contract>, name: string, contract: Contract): void {
  contracts[name] = name in contracts ? stricter(contracts[name], contract) : contract;
}

export function survey(functions: readonly IRFunction[]): Survey {
  return new Survey(functions);
}
