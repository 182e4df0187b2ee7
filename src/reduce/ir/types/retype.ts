/** Gives whole webs of values a smaller type, and mends the instructions and functions around. */
import { AttributeList, AttributeSet } from '../../../core/ir/attributes';
import { poison, undef, type Constant } from '../../../core/ir/constants';
import {
  setDetails,
  setFunctionAttributes,
  setMetadata,
  setOperand,
  setSignature,
  setType,
  setUse,
} from '../../../core/ir/edit';
import type { IRFunction } from '../../../core/ir/function';
import { isCallLike, type CallLike, type Instruction } from '../../../core/ir/instruction';
import type { Module } from '../../../core/ir/module';
import { functionType, type FunctionType, type Type } from '../../../core/ir/types';
import { Use } from '../../../core/ir/use';
import { isInstruction } from '../../../core/ir/values';
import { declareIntrinsic } from '../../../core/syntax/intrinsic-declarations';
import { suitsType } from '../../../core/verify/value-attributes';
import { defineDelta } from '../../language';
import type { IRDelta } from '../delta';
import { standIn } from '../stand-ins';
import { isUniformIntrinsic, typeOf, websOf, type Member, type WebRules } from './webs';

/** One way to make types smaller. A choice is a width, a length, or the number of a member. */
export interface Shrinking extends WebRules {
  /** The best comes first. */
  choices(type: Type): number[];
  shrunk(type: Type, choice: number): Type;
  /** What is left of the constant in its new type, if that can be said. */
  remainder(constant: Constant, type: Type, choice: number): Constant | undefined;
  /** Makes an instruction valid again, after its result or operands have changed their types. */
  mend(inst: Instruction, choice: number): void;
}

export function shrinkingDelta(name: string, summary: string, shrinking: Shrinking): IRDelta {
  return defineDelta({
    name,
    summary,
    // The search tries the last targets first, and of two for one web the later wins.
    find: (module: Module) =>
      websOf(module, shrinking).flatMap((web) => {
        const choices = shrinking.choices(typeOf(web[0])).toReversed();
        return choices.map((choice) => ({ web, choice }));
      }),
    change: (chosen) => retype(new Map(chosen.map(({ web, choice }) => [web, choice])), shrinking),
  });
}

function retype(choices: ReadonlyMap<readonly Member[], number>, shrinking: Shrinking): void {
  const touched = new Map<Instruction, number>();
  const results = new Map<IRFunction, Type>();
  for (const [web, choice] of choices) {
    for (const member of web) {
      const type = shrinking.shrunk(typeOf(member), choice);
      for (const inst of instructionsAt(member)) touched.set(inst, choice);
      if (member instanceof Use) {
        setUse(member, shrunkConstant(member.value as Constant, type, choice, shrinking));
      } else if (member.kind === 'function') results.set(member, type);
      else {
        setType(member, type);
        if (member.kind === 'argument' && !results.has(member.fn)) {
          results.set(member.fn, member.fn.functionType.result);
        }
      }
    }
  }
  for (const [fn, result] of results) {
    setSignature(fn, result, fn.args);
    setFunctionAttributes(fn, fitted(fn.attributes, fn.functionType));
  }
  for (const [inst, choice] of touched) {
    setMetadata(inst, 'range', undefined);
    if (isCallLike(inst)) mendCall(inst);
    else shrinking.mend(inst, choice);
  }
}

function instructionsAt(member: Member): Instruction[] {
  if (member instanceof Use) return [member.user].filter(isInstruction);
  return member.kind === 'function' ? [] : [member, ...member.users].filter(isInstruction);
}

function shrunkConstant(old: Constant, type: Type, choice: number, shrinking: Shrinking): Constant {
  if (old.kind === 'poison') return poison(type);
  if (old.kind === 'undef') return undef(type);
  return shrinking.remainder(old, type, choice) ?? standIn(type);
}

function mendCall(call: CallLike): void {
  const { attributes, functionType: old } = call.details;
  const types = call.args.map(({ type }) => type);
  const type = functionType(call.type, types.slice(0, old.parameters.length), old.variadic);
  if (call.intrinsic && isUniformIntrinsic(call)) {
    const callee = declareIntrinsic(call.fn.module, call.intrinsic, [call.type]);
    setOperand(call, call.operandCount - 1, callee);
  }
  const fitting = fitted(attributes, functionType(call.type, types));
  setDetails(call, { functionType: type, attributes: fitting });
}

/** Without the attributes that do not suit the new types. */
function fitted(attributes: AttributeList, type: FunctionType): AttributeList {
  const suiting = ({ all }: AttributeSet, own: Type): AttributeSet =>
    AttributeSet.of(all.filter((one) => one.name !== 'returned' && suitsType(one, own)));
  const parameters = type.parameters.map((own, at) => suiting(attributes.parameter(at), own));
  return new AttributeList(attributes.fn, suiting(attributes.result, type.result), parameters);
}
