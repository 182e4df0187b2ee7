/** A user's pass that is a list of rules, in the notation of `core/rules/index.ts`. */
import { reversePostorder } from '../core/analysis/graph-order';
import { Builder } from '../core/ir/builder';
import { takeName } from '../core/ir/edit';
import type { IRFunction } from '../core/ir/function';
import type { Instruction } from '../core/ir/instruction';
import { parseRules } from '../core/rules';
import { applyRule } from '../core/rules/apply';
import type { Rule } from '../core/rules/rule';
import { spendFuel } from '../core/support/fuel';
import { eraseDeadChains, replaceAndErase } from '../core/transform/dead-code';
import type { PassContext } from '../passes/pass';
import { nearMissReason, ruleReason } from '../passes/shared/rule-reasons';
import { definePass, type PassDefinition } from './define';

const rulesOfPasses = new WeakMap<object, readonly Rule[]>();

/**
 * Makes a pass of rules, one to a line. It applies the first that fits an instruction, until none does.
 *
 *     export default rules('my-rules', `
 *       x * C = x << log2(C)   if C is a power of two
 *     `);
 */
export function rules(name: string, text: string): PassDefinition {
  const parsed = parseRules(text);
  const pass = definePass({
    name,
    summary: 'Your own rules',
    whenIdle: 'no rule applies',
    run(fn: IRFunction, cx: PassContext<object>) {
      for (let version = -1; fn.version !== version;) {
        version = fn.version;
        for (const inst of reachableInstructions(fn)) if (inst.parent) applyFirst(parsed, inst, cx);
      }
      for (const inst of reachableInstructions(fn)) {
        const reason = nearMissReason(inst, parsed);
        if (reason) cx.missed(reason);
      }
    },
  });
  rulesOfPasses.set(pass, parsed);
  return pass;
}

/** None for a pass that is written as code. */
export function rulesOf(pass: object): readonly Rule[] {
  return rulesOfPasses.get(pass) ?? [];
}

/** Unreachable code may use itself, and a rule could go round that cycle for ever. */
function reachableInstructions(fn: IRFunction): Instruction[] {
  return reversePostorder(fn).flatMap((block) => block.instructions);
}

function applyFirst(all: readonly Rule[], inst: Instruction, cx: PassContext<object>): void {
  spendFuel();
  for (const rule of all) {
    const application = applyRule(rule, inst);
    if (!application) continue;
    return cx.rewrite(ruleReason(inst, rule, application), () => {
      const { operands } = inst;
      const value = application.build(new Builder(inst));
      if (value.kind === 'instruction' && !value.hasUses && !value.name) takeName(value, inst);
      if (value !== inst) replaceAndErase(inst, value);
      eraseDeadChains(operands);
    });
  }
}
