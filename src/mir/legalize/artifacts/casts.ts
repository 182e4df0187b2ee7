/**
 * Combines an extension or a truncation with what feeds it.
 *
 *   %b:_(s8) = G_TRUNC %a(s32)
 *   %c:_(s32) = G_ZEXT %b           =>    %c:_(s32) = G_AND %a, 255
 */
import { allOnes, toSigned } from '../../../core/numeric/integer';
import { operandOf, type Instruction, type Register } from '../../instruction';
import type { LowLevelType } from '../../types';
import { immediate, type Extension } from '../builder';
import { knownBits, signBits } from '../known-bits';
import { feederOf, type Combination, type CombineContext } from './combination';
import { earlierTwin } from './trace';

function canBuildConstant({ rules }: CombineContext, type: LowLevelType): boolean {
  if (!rules.isSupported('G_CONSTANT', type.element)) return false;
  return !type.isVector || rules.isSupported('G_BUILD_VECTOR', type, type.element);
}

/** What `feeder` was given, in the type of the artifact's result. */
function inputOf({ inst, b }: CombineContext, feeder: Instruction, how: Extension): Register {
  const [input] = feeder.sources;
  return input.type === inst.result.type ? input : b.resize(how, inst.result.type, input);
}

function castOfConstant(cx: CombineContext, feeder: Instruction): string | undefined {
  const { opcode, result } = cx.inst;
  if (feeder.opcode !== 'G_CONSTANT' || !cx.rules.isLegal('G_CONSTANT', result.type)) return;
  const { number } = feeder;
  cx.b.constant(result, opcode === 'G_ZEXT' ? number : toSigned(number, feeder.result.type.bits));
  return `${opcode} of a constant is a constant`;
}

function extensionOfUndefined(cx: CombineContext, feeder: Instruction): string | undefined {
  const { opcode, result } = cx.inst;
  if (feeder.opcode !== 'G_IMPLICIT_DEF') return undefined;
  if (opcode === 'G_ANYEXT') {
    if (!cx.rules.isLegal('G_IMPLICIT_DEF', result.type)) return undefined;
    cx.replace(result, cx.b.undefined(result.type));
    return 'G_ANYEXT of an undefined value is undefined';
  }
  if (!canBuildConstant(cx, result.type)) return undefined;
  cx.replace(result, cx.b.constant(result.type, 0));
  return `${opcode} of an undefined value may as well be 0`;
}

function extendOnce({ inst, b }: CombineContext, feeder: Instruction): string {
  b.op(feeder.opcode, inst.result, feeder.sources[0]);
  return `${inst.opcode} of a ${feeder.opcode} is one ${feeder.opcode}`;
}

export const combineAnyExtension: Combination = (cx) => {
  const { result } = cx.inst;
  const feeder = feederOf(cx.inst);
  if (!feeder) return undefined;
  if (/^G_(ANY|S|Z)EXT$/.test(feeder.opcode)) return extendOnce(cx, feeder);
  if (feeder.opcode !== 'G_TRUNC') {
    return castOfConstant(cx, feeder) ?? extensionOfUndefined(cx, feeder);
  }
  const [input] = feeder.sources;
  if (input.type === result.type) cx.replace(result, input);
  else cx.b.resize('G_ANYEXT', result, input);
  return `G_ANYEXT of a G_TRUNC may keep the bits that were cut off, so it reads %${input.name}`;
};

export const combineZeroExtension: Combination = (cx) => {
  const { inst, b, rules, depth } = cx;
  const { result } = inst;
  const feeder = feederOf(inst);
  if (!feeder) return undefined;
  if (feeder.opcode === 'G_ZEXT') {
    b.fn.change(inst, { operands: [operandOf(feeder.sources[0])] });
    return 'G_ZEXT of a G_ZEXT is one G_ZEXT';
  }
  if (feeder.opcode !== 'G_TRUNC' && feeder.opcode !== 'G_SEXT') {
    return castOfConstant(cx, feeder) ?? extensionOfUndefined(cx, feeder);
  }
  if (!rules.isSupported('G_AND', result.type) || !canBuildConstant(cx, result.type)) return;
  const kept = feeder.result.type.element.bits;
  const input = inputOf(cx, feeder, feeder.opcode === 'G_SEXT' ? 'G_SEXT' : 'G_ANYEXT');
  const pair = `G_ZEXT of a ${feeder.opcode} to ${feeder.result.type.text}`;
  if (knownBits(input, depth).possibleOnes <= allOnes(kept)) {
    cx.replace(result, input);
    return `${pair} changes nothing: the top bits of %${input.name} are already zero`;
  }
  b.op('G_AND', result, input, b.constant(result.type, allOnes(kept)));
  return `${pair} keeps the low bits: a G_AND with a mask`;
};

export const combineSignExtension: Combination = (cx) => {
  const { inst, b, rules, depth } = cx;
  const { result } = inst;
  const feeder = feederOf(inst);
  if (!feeder) return undefined;
  if (feeder.opcode === 'G_ZEXT' || feeder.opcode === 'G_SEXT') return extendOnce(cx, feeder);
  if (feeder.opcode !== 'G_TRUNC') {
    return castOfConstant(cx, feeder) ?? extensionOfUndefined(cx, feeder);
  }
  if (!rules.isSupported('G_SEXT_INREG', result.type)) return undefined;
  const kept = feeder.result.type.element.bits;
  const input = inputOf(cx, feeder, 'G_ANYEXT');
  const pair = `G_SEXT of a G_TRUNC to ${feeder.result.type.text}`;
  if (signBits(input, depth) > result.type.element.bits - kept) {
    cx.replace(result, input);
    return `${pair} changes nothing: the top bits of %${input.name} already copy the sign`;
  }
  b.op('G_SEXT_INREG', result, input, immediate(kept));
  return `${pair} extends the sign in place: a G_SEXT_INREG`;
};

function truncationOfMerge(cx: CombineContext, { sources }: Instruction): string | undefined {
  const { inst, b, rules } = cx;
  const [wanted, part] = [inst.result.type, sources[0].type];
  if (!part.isScalar) return undefined;
  if (wanted.bits <= part.bits) {
    if (wanted === part) cx.replace(inst.result, sources[0]);
    else b.op('G_TRUNC', inst.result, sources[0]);
    return `G_TRUNC of a G_MERGE_VALUES needs only its lowest part, %${sources[0].name}`;
  }
  const count = wanted.bits / part.bits;
  if (!Number.isInteger(count) || !rules.isSupported('G_MERGE_VALUES', wanted, part)) return;
  b.merge(inst.result, sources.slice(0, count));
  return `G_TRUNC of a G_MERGE_VALUES needs only its ${count} lowest parts`;
}

export const combineTruncation: Combination = (cx) => {
  const { inst, b } = cx;
  const feeder = feederOf(inst);
  if (!feeder) return undefined;
  if (feeder.opcode === 'G_MERGE_VALUES') return truncationOfMerge(cx, feeder);
  if (feeder.opcode === 'G_TRUNC') {
    b.op('G_TRUNC', inst.result, feeder.sources[0]);
    return 'G_TRUNC of a G_TRUNC is one G_TRUNC';
  }
  const folded = castOfConstant(cx, feeder);
  const twin = folded ? undefined : earlierTwin(cx, inst.result);
  if (!twin) return folded;
  cx.replace(inst.result, twin);
  return `G_TRUNC gives back the very bits of %${twin.name}`;
};
