/** What two functions mention, directly or through callees, that their inputs should cover. */
import { isComposite } from '../core/ir/constants';
import type { IRFunction } from '../core/ir/function';
import type { GlobalValue } from '../core/ir/globals';
import { isCallLike, type Instruction } from '../core/ir/instruction';
import { scalarType, type Type } from '../core/ir/types';
import { isGlobal, isLocal, type Value } from '../core/ir/values';
import { ValueLabels } from '../core/syntax/value-labels';

export interface Survey {
  /** Variables, and functions whose address is taken: each as the source and the target have it. */
  readonly globals: ReadonlyMap<string, readonly GlobalValue[]>;
  /** Integer constants, as signed numbers. */
  readonly integers: readonly bigint[];
  readonly floats: ReadonlyMap<Type, readonly bigint[]>;
  /** The scalar types that are loaded, once for each load. */
  readonly loaded: readonly Type[];
  readonly callsOutside: boolean;
  /** Whether a pointer can come out of memory or from an outside function. */
  readonly findsPointers: boolean;
}

export function survey(functions: readonly IRFunction[]): Survey {
  const globals = new Map<string, GlobalValue[]>();
  const floats = new Map<Type, bigint[]>();
  const integers: bigint[] = [];
  const loaded: Type[] = [];
  let [callsOutside, findsPointers] = [false, false];

  for (const root of functions) {
    const labels = new ValueLabels(root.module);
    const reached = new Set<Value>([root]);
    const mention = (value: Value): void => {
      if (isLocal(value)) return;
      reached.add(value);
      if (!isGlobal(value) || value.kind === 'alias' || value.kind === 'ifunc') return;
      const name = labels.of(value);
      globals.set(name, [...new Set([...(globals.get(name) ?? []), value])]);
    };
    const visit = (inst: Instruction): void => {
      const isCall = isCallLike(inst);
      const direct = isCall && inst.callee.kind === 'function' ? inst.callee : undefined;
      if (direct) reached.add(direct);
      for (const operand of inst.operands.slice(0, direct && -1)) mention(operand);
      if (inst.opcode === 'switch') for (const { value } of inst.cases) mention(value);
      const isOutside = isCall && (!direct || (direct.isDeclaration && !direct.intrinsic));
      const isLoad = inst.opcode === 'load' || inst.opcode === 'atomicrmw';
      if (isLoad) loaded.push(scalarType(inst.type));
      callsOutside ||= isOutside;
      findsPointers ||= (isLoad || isOutside) && scalarType(inst.type).kind === 'pointer';
    };
    // The set grows while it is walked.
    for (const value of reached) {
      if (value.kind === 'function') value.instructions.forEach(visit);
      else if (value.kind === 'variable' && value.initializer) mention(value.initializer);
      else if (value.kind === 'alias') mention(value.target);
      else if (isComposite(value)) value.operands.forEach(mention);
      else if (value.kind === 'int') integers.push(value.signed);
      else if (value.kind === 'float') {
        floats.set(value.type, floats.get(value.type) ?? []);
        floats.get(value.type)?.push(value.bits);
      }
    }
  }
  return { globals, integers, floats, loaded, callsOutside, findsPointers };
}
