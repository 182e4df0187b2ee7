import fc from 'fast-check';
import { expect, test } from 'vitest';
import { explainSimplification, RULES, tryRule } from '../../../src/core/analysis/simplify';
import { FLAG_KEYWORDS } from '../../../src/core/ir/flags';
import type { IRFunction } from '../../../src/core/ir/function';
import type { Instruction } from '../../../src/core/ir/instruction';
import { OPCODES } from '../../../src/core/ir/opcodes';
import type { Pattern } from '../../../src/core/pattern/pattern';
import type { Value } from '../../../src/core/ir/values';
import { moduleOf } from '../../support/modules';
import {
  allInputs,
  canEvaluate,
  evaluate,
  seeded,
  smallFunctions,
} from '../../support/small-integers';

/** An input on which `replacement` is not what `inst` gives. Anything may stand for poison. */
function counterexample(fn: IRFunction, inst: Instruction, replacement: Value) {
  return allInputs(fn).find((inputs) => {
    const of = evaluate(fn, inputs);
    return of && of(inst) !== 'poison' && of(inst) !== of(replacement);
  });
}

test('every simplification of a random function is right on every input', () => {
  const reasons = new Set<string>();
  fc.assert(
    fc.property(smallFunctions(), (text) => {
      const [fn] = moduleOf(text).definitions;
      for (const inst of fn.instructions) {
        const result = explainSimplification(inst);
        if (!result) continue;
        reasons.add(result.because);
        expect(
          counterexample(fn, inst, result.value),
          `%${inst.name}: ${result.because}`,
        ).toBeUndefined();
      }
    }),
    seeded(1000),
  );
  expect(reasons.size).toBeGreaterThan(80);
});

function isAboutIntegers(pattern: Pattern): boolean {
  if (pattern.kind !== 'compound') return !/undef|\.|inf|nan/.test(pattern.text);
  return canEvaluate(pattern.operator) && pattern.operands.every(isAboutIntegers);
}

function isBoolean(pattern: Pattern): boolean {
  if (pattern.kind !== 'compound') return ['true', 'false'].includes(pattern.text);
  if (['icmp', '&&', '||'].includes(pattern.operator)) return true;
  return (
    ['and', 'or', 'xor', 'select'].includes(pattern.operator) &&
    pattern.operands.slice(-2).some(isBoolean)
  );
}

/**
 * A function that ends in the pattern, with `dice` choosing its constants and what is known of its
 * letters.
 */
function instanceOf(root: Pattern, dice: number[], isAllBoolean: boolean) {
  const roll = (sides: number) => (dice.pop() ?? 0) % sides;
  const word = isAllBoolean ? 'i1' : 'i3';
  const made = new Map<string, string>();
  const parameters: string[] = [];
  const lines: string[] = [];
  const add = (text: string) => `%v${lines.push(`%v${lines.length + 1} = ${text}`)}`;
  const build = (pattern: Pattern, type: string): string => {
    const key = `${type} ${pattern.text}`;
    made.set(key, made.get(key) ?? make(pattern, type));
    return made.get(key) ?? '';
  };
  const make = (pattern: Pattern, type: string): string => {
    const { text } = pattern;
    if (pattern.kind === 'literal') return { MIN: '4', MAX: '3' }[text] ?? text;
    if (pattern.kind !== 'compound') {
      if (text < 'a' || roll(6) === 0) return String(roll(8));
      const name = `%${text}.${type}`;
      parameters.push(`${type} ${name}`);
      const shape = [
        `and ${type} ${name}, ${roll(8)}`,
        `or ${type} ${name}, ${roll(8)}`,
        `shl ${type} 1, ${name}`,
      ][roll(6)];
      return shape ? add(shape) : name;
    }
    const { operator, operands, predicate, flags } = pattern;
    const typed = (at: number, as = type) =>
      `${as} ${operands[at] ? build(operands[at], as) : roll(2)}`;
    if (operator === '&&') return add(`select ${typed(0)}, ${typed(1)}, i1 false`);
    if (operator === '||') return add(`select ${typed(0)}, i1 true, ${typed(1)}`);
    if (operator === 'select') return add(`select ${typed(0, 'i1')}, ${typed(1)}, ${typed(2)}`);
    if (operator === 'trunc') return add(`trunc ${typed(0, 'i5')} to ${type}`);
    if (operator.endsWith('ext'))
      return add(`${operator} ${typed(0, type === 'i5' ? 'i3' : 'i2')} to ${type}`);
    if (!OPCODES.has(operator)) {
      const count = { fshl: 3, fshr: 3, ctpop: 1 }[operator] ?? 2;
      const args = [0, 1, 2]
        .slice(0, count)
        .map((at) => typed(at, at === 1 && /^(abs|ct)/.test(operator) ? 'i1' : type));
      return add(`call ${type} @llvm.${operator}.${type}(${args.join(', ')})`);
    }
    const inner = predicate ? (operands.some(isBoolean) ? 'i1' : word) : type;
    const words = [...FLAG_KEYWORDS]
      .filter(([, bits]) => (flags & bits) === bits)
      .map(([name]) => name);
    const head = `${operator} ${predicate ?? words.join(' ')}`;
    return add(`${head} ${typed(0, inner)}, ${build(operands[1], inner)}`);
  };
  const type = isBoolean(root) ? 'i1' : word;
  const result = build(root, type);
  lines.push(`ret ${type} ${result}`);
  return `define ${type} @f(${parameters.join(', ')}) {\n${lines.join('\n')}\n}`;
}

test('every identity of integers is true on every input, and can apply', () => {
  const throws = fc.sample(
    fc.array(fc.noBias(fc.nat(23)), { minLength: 24, maxLength: 24 }),
    seeded(1500),
  );
  const idle: string[] = [];
  for (const rule of RULES) {
    const left = rule.formula?.().left;
    if (!left || !isAboutIntegers(left)) continue;

    let applied = 0;
    for (const [attempt, dice] of throws.entries()) {
      const isAllBoolean = attempt % 4 === 3 && !/ext|MIN|MAX/.test(left.text);
      const text = instanceOf(left, [...dice], isAllBoolean || /&&|\|\|/.test(left.text));
      const [fn] = moduleOf(text).definitions;
      const inst = fn.instructions[fn.instructions.length - 2];
      const result = tryRule(rule, inst);
      if (!result) continue;
      expect(counterexample(fn, inst, result.value), `${result.because}\n${text}`).toBeUndefined();
      if (++applied >= seeded(3).numRuns) break;
    }
    if (applied === 0) idle.push(left.text);
  }
  expect(idle).toEqual([]);
});
