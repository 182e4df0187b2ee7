/** What is said of a rule that applied, or nearly did. */
import type { Instruction } from '../../core/ir/instruction';
import { nearMissOf, type Application } from '../../core/rules/apply';
import type { Rule } from '../../core/rules/rule';
import { why, type Mention, type Reason } from '../reason';

function cited({ text, source }: Rule): Reason {
  return { words: [text], mentions: [], source };
}

/** ", with x = %a and C = 8" */
export function bindingsReason(bindings: readonly (readonly [string, Mention])[]): Reason {
  const words = bindings.map(([name], at) => {
    return `${at === 0 ? ', with' : at === bindings.length - 1 ? ' and' : ','} ${name} = `;
  });
  return { words: [...words, ''], mentions: bindings.map(([, value]) => value) };
}

/** "Rewrote %r by x * C = x << log2(C), with x = %a and C = 8" */
export function ruleReason(inst: Instruction, rule: Rule, application: Application): Reason {
  return why`Rewrote ${inst} by ${citedRule(rule, application)}`;
}

export function citedRule(rule: Rule, { bindings }: Application): Reason {
  return why`${cited(rule)}${bindingsReason(bindings)}`;
}

/** For the first of these rules that would apply but for a second use, or a flag. */
export function nearMissReason(inst: Instruction, rules: readonly Rule[]): Reason | undefined {
  for (const rule of rules) {
    const miss = nearMissOf(rule, inst);
    if (!miss) continue;
    const cause = miss.flag ? why`needs ${miss.flag}` : why`has another use`;
    return why`${inst} was not rewritten by ${cited(rule)}: ${miss.value} ${cause}`;
  }
  return undefined;
}
