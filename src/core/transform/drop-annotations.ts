/**
 * An instruction's annotations are its flags, attributes and metadata. They are dropped before it
 * is used where they may not hold.
 */
import { POISON_METADATA, POISON_RESULT_ATTRIBUTES } from '../analysis/poison';
import { AttributeList } from '../ir/attributes';
import { clearFlags, setAttachments, setDetails } from '../ir/edit';
import { POISON_FLAGS } from '../ir/flags';
import { isCallLike, type Instruction } from '../ir/instruction';

/** Drops those that make the result poison when they do not hold: `nsw`, `inbounds`, `!range`... */
export function dropPoisonAnnotations(inst: Instruction): void {
  clearFlags(inst, POISON_FLAGS);
  const kept = inst.attachments.filter(({ kind }) => !POISON_METADATA.includes(kind));
  setAttachments(inst, kept);
  if (!isCallLike(inst)) return;
  const { attributes } = inst.details;
  const result = attributes.result.without(...POISON_RESULT_ATTRIBUTES);
  if (result !== attributes.result) setDetails(inst, { attributes: attributes.withResult(result) });
}

const UB_IMPLYING_ATTRIBUTES = ['noundef', 'dereferenceable', 'dereferenceable_or_null'];
const HARMLESS_METADATA = [...POISON_METADATA, 'annotation', 'prof', 'fpmath', 'DIAssignID'];

/**
 * Drops those that imply undefined behaviour when they do not hold, such as `noundef`. An
 * instruction that is moved above a branch needs this: they may have held only because of it.
 */
export function dropUBImplyingAnnotations(inst: Instruction): void {
  const kept = inst.attachments.filter(({ kind }) => HARMLESS_METADATA.includes(kind));
  setAttachments(inst, kept);
  if (!isCallLike(inst)) return;
  const { fn, result, parameters } = inst.details.attributes;
  const [relaxedResult, ...relaxed] = [result, ...parameters].map((set) => {
    return set.without(...UB_IMPLYING_ATTRIBUTES);
  });
  setDetails(inst, { attributes: new AttributeList(fn, relaxedResult, relaxed) });
}
