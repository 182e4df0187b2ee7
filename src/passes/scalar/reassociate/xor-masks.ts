/**
 * Merges the terms of a `xor` that mask one value. Every such term is `(x & mask) ^ flip`, since
 * `x | c` is `(x & ~c) ^ c`; and two of them make one, by taking the `xor` of masks and of flips.
 */
import { Builder } from '../../../core/ir/builder';
import { integerOfType, integerValue } from '../../../core/ir/constants';
import { createBinary } from '../../../core/ir/create';
import { is, type BinaryInstruction } from '../../../core/ir/instruction';
import { scalarWidth } from '../../../core/ir/types';
import { isInstruction, type Value } from '../../../core/ir/values';
import { allOnes } from '../../../core/numeric/integer';
import { why } from '../../reason';
import type { Improver } from './terms';

interface Masked {
  readonly term: Value;
  readonly subject: Value;
  readonly mask: bigint;
  readonly flip: bigint;
}

function maskedForm(term: Value): Masked {
  const ones = allOnes(scalarWidth(term.type));
  const constant = is(term, 'and') || is(term, 'or') ? integerValue(term.right) : undefined;
  if (constant === undefined || term.kind !== 'instruction') {
    return { term, subject: term, mask: ones, flip: 0n };
  }
  const subject = term.operand(0);
  return term.opcode === 'and'
    ? { term, subject, mask: constant, flip: 0n }
    : { term, subject, mask: ones ^ constant, flip: constant };
}

/** Whether merging adds no more instructions than it makes dead. */
function isWorthMerging(a: Masked, b: Masked, hasConstant: boolean): boolean {
  const mask = a.mask ^ b.mask;
  const needsAnd = mask !== 0n && mask !== allOnes(scalarWidth(a.term.type));
  const areBothAnds = is(a.term, 'and') && is(b.term, 'and');
  return !needsAnd || areBothAnds || hasConstant || a.term.hasOneUse || b.term.hasOneUse;
}

/** The term alone, if its flip cancels the constant; else with the one before it; else nothing. */
function mergeableGroup(previous: Masked | undefined, form: Masked, constant: bigint): Masked[] {
  if (constant !== 0n && form.flip === constant && form.term.hasOneUse) return [form];
  if (previous?.subject !== form.subject) return [];
  return isWorthMerging(previous, form, constant !== 0n) ? [previous, form] : [];
}

export const mergeMasks: Improver = (root, terms, { ranks, again }) => {
  if (root.opcode !== 'xor') return undefined;
  const constant = terms.reduce((total, term) => total ^ (integerValue(term) ?? 0n), 0n);
  const variables = terms.filter((term) => integerValue(term) === undefined);
  const forms = variables.map(maskedForm).sort((a, b) => ranks.of(a.subject) - ranks.of(b.subject));
  for (const [at, form] of forms.entries()) {
    const group = mergeableGroup(forms[at - 1], form, constant);
    if (group.length === 0) continue;
    const apply = (): Value[] => {
      const mask = group.reduce((all, member) => all ^ member.mask, 0n);
      const merged = masked(form.subject, mask, root);
      const flip = group.reduce((all, member) => all ^ member.flip, constant);
      for (const term of group.map((member) => member.term).filter(isInstruction)) again.add(term);
      const rest = variables.flatMap((term) => {
        if (term === form.term) return merged ?? [];
        return term === group[0].term ? [] : term;
      });
      return flip !== 0n || rest.length === 0 ? [...rest, integerOfType(root.type, flip)] : rest;
    };
    return { reason: why`to merge the masks of ${form.subject}`, apply };
  }
  return undefined;
};

function masked(subject: Value, mask: bigint, root: BinaryInstruction): Value | undefined {
  if (mask === 0n) return undefined;
  if (mask === allOnes(scalarWidth(root.type))) return subject;
  const and = createBinary('and', subject, integerOfType(root.type, mask));
  return new Builder(root).add(and, 'and.ra');
}
