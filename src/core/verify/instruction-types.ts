/** The types of an instruction's operands and result. */
import { isCallLike, type CallLike, type Instruction } from '../ir/instruction';
import { isSized } from '../ir/type-layout';
import { I1, VOID, type Type } from '../ir/types';
import { typeProblem } from '../ir/typing';
import type { Value } from '../ir/values';
import { typeText } from '../syntax/print/types';
import { addressWidthComplaint } from './constants';
import type { Report } from './report';
import { isTokenLike } from './special-types';

/** The commonest forms, for which listing the operands would be all the work. */
const WITHOUT_SHARED_RULE = new Set(['load', 'store', 'call', 'alloca', 'br', 'ret', 'phi']);

export function verifyTypes(inst: Instruction, report: Report): void {
  const isOperation = !WITHOUT_SHARED_RULE.has(inst.info.form);
  const problem = (isOperation ? typeProblem(inst, typeText) : undefined) ?? otherProblem(inst);
  if (problem) report.add(inst, problem);
}

function mismatch(what: string, wanted: Type, actual: Type): string | undefined {
  if (wanted === actual) return undefined;
  return `${what} must have the type ${typeText(wanted)}, not ${typeText(actual)}`;
}

function firstMismatch(what: string, wanted: Type, values: readonly Value[]): string | undefined {
  return mismatch(what, wanted, values.find(({ type }) => type !== wanted)?.type ?? wanted);
}

function accessProblem(pointer: Value, type: Type): string | undefined {
  if (pointer.type.kind !== 'pointer') return `${typeText(pointer.type)} is not a pointer`;
  return isSized(type) ? undefined : `${typeText(type)} has no size, so it cannot be in memory`;
}

function otherProblem(inst: Instruction): string | undefined {
  if (isCallLike(inst)) return callProblem(inst);
  if (inst.info.form === 'binary') return mismatch('the result', inst.operand(0).type, inst.type);
  switch (inst.opcode) {
    case 'ret':
      return mismatch('the result', inst.fn.functionType.result, inst.returnValue?.type ?? VOID);
    case 'br':
      return mismatch('the condition', I1, inst.condition?.type ?? I1);
    case 'switch':
      if (new Set(inst.keys).size < inst.keys.length) return 'this switch has a case twice';
      return firstMismatch('each case', inst.condition.type, inst.keys);
    case 'phi':
      return firstMismatch('each incoming value', inst.type, inst.operands);
    case 'ptrtoaddr':
      return addressWidthComplaint(inst.fn.module.layout, inst.value, inst);
    case 'select':
      if (isTokenLike(inst.type)) return 'a select cannot choose between tokens';
      return mismatch('the result', inst.trueValue.type, inst.type);
    case 'alloca':
      return accessProblem(inst, inst.details.elementType);
    case 'load':
      return accessProblem(inst.pointer, inst.type);
    case 'store':
      return accessProblem(inst.pointer, inst.value.type);
    default:
      return undefined;
  }
}

function callProblem({ args, details }: CallLike): string | undefined {
  const { parameters, variadic } = details.functionType;
  const fits = variadic ? args.length >= parameters.length : args.length === parameters.length;
  if (fits && parameters.every((type, index) => args[index].type === type)) return undefined;
  return `the arguments do not fit the type ${typeText(details.functionType)}`;
}
