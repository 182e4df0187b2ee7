/**
 * A `strictfp` function may change the rounding mode, so it does all its float arithmetic by
 * constrained intrinsics. An ordinary callee's operations become those, in the default mode.
 */
import { Builder } from '../../ir/builder';
import { setDetails, setFlags, takeName } from '../../ir/edit';
import { is, isCallLike, isCompare, type Instruction } from '../../ir/instruction';
import { INTRINSICS, matchIntrinsic } from '../../ir/intrinsics';
import { mdString } from '../../ir/metadata';
import { operatorOf } from '../../ir/operation';
import { canHaveFastMath, functionType } from '../../ir/types';
import { declareIntrinsic } from '../../syntax/intrinsic-declarations';
import { replaceAndErase } from '../dead-code';
import { blocksOf, type CopiedBody } from './copy-body';

export function constrainFloats(body: CopiedBody): void {
  for (const original of blocksOf(body).flatMap((block) => block.instructions)) {
    const inst = constrained(original);
    if (!isCallLike(inst)) continue;
    const { attributes } = inst.details;
    setDetails(inst, {
      attributes: attributes.withFunction(attributes.fn.with({ name: 'strictfp' })),
    });
  }
}

function constrained(inst: Instruction): Instruction {
  const intrinsic = INTRINSICS.get(`llvm.experimental.constrained.${operatorOf(inst)}`);
  const predicate = isCompare(inst) ? inst.details.predicate : undefined;
  if (!intrinsic || predicate === 'true' || predicate === 'false') return inst;
  const { module } = inst.fn;
  const operands = is(inst, 'call') ? inst.args : inst.operands;
  // An operation whose result is always exact has no rounding mode.
  const words = [predicate ?? 'round.tonearest', 'fpexcept.ignore'];
  const modes = words.slice(operands.length - intrinsic.parameters.length);
  const args = [...operands, ...modes.map((word) => module.metadata.asValue(mdString(word)))];
  const types = args.map(({ type }) => type);
  const overloads = matchIntrinsic(intrinsic, functionType(inst.type, types));
  if (!overloads) return inst;
  const call = new Builder(inst).call(declareIntrinsic(module, intrinsic.name, overloads), args);
  if (canHaveFastMath(call.type) && inst.opcode !== 'uitofp') setFlags(call, inst.flags);
  takeName(call, inst);
  replaceAndErase(inst, call);
  return call;
}
