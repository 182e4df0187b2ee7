// Runs generated loops in the interpreter, and holds every claim of scalar evolution against what happens.
import { expect, test } from 'vitest';
import { makeScenario } from '../../../src/check/inputs';
import { survey } from '../../../src/check/survey';
import type { Loop } from '../../../src/core/analysis/loops';
import { ScalarEvolution } from '../../../src/core/analysis/scalar-evolution';
import { tripMultiple } from '../../../src/core/analysis/scalar-evolution/counts';
import type { Expression } from '../../../src/core/analysis/scalar-evolution/expressions';
import type { BasicBlock } from '../../../src/core/ir/block';
import type { Instruction } from '../../../src/core/ir/instruction';
import type { Value } from '../../../src/core/ir/values';
import { compareIntegers, toSigned, wrap } from '../../../src/core/numeric/integer';
import { generateModule } from '../../../src/fuzz/generate';
import { Machine } from '../../../src/interpreter/machine';
import { moduleOf } from '../../support/modules';

const SEEDS = 120 * Number(process.env.RUNS ?? 1);
const WINS = { umax: 'ugt', smax: 'sgt', umin: 'ult', umin_seq: 'ult', smin: 'slt' } as const;

/** Watches one run. What it cannot evaluate, such as poison, it passes over. */
class Observer {
  readonly faults: string[] = [];
  readonly tally = { values: 0, recurrences: 0, counts: 0 };
  private readonly iterations = new Map<Loop, bigint>();

  constructor(
    private readonly se: ScalarEvolution,
    private readonly machine: Machine,
  ) {}

  private valueOf(value: Value) {
    if (value.kind !== 'instruction' && value.kind !== 'argument') return undefined;
    const { values, code } = this.machine.frame;
    const held = values[code.slotOf(value)];
    return typeof held === 'bigint' ? held : undefined;
  }

  private evaluate(expression: Expression): bigint | undefined {
    const { kind, width, loop, value, operands } = expression;
    if (operands.length === 0) return value ? this.valueOf(value) : expression.constant;
    const parts = operands.flatMap((operand) => this.evaluate(operand) ?? []);
    if (parts.length < operands.length) return undefined;
    if (loop) {
      for (let left = this.iterations.get(loop) ?? 0n; left > 0n; left--) {
        for (let at = 0; at < parts.length - 1; at++) parts[at] += parts[at + 1];
      }
    }
    if (kind === 'udiv') return parts[1] === 0n ? undefined : parts[0] / parts[1];
    if (kind === 'sext') return wrap(toSigned(parts[0], operands[0].width), width);
    if (kind === 'add' || kind === 'mul')
      return wrap(
        parts.reduce((a, b) => (kind === 'add' ? a + b : a * b)),
        width,
      );
    if (!(kind in WINS)) return wrap(parts[0], width);
    return parts.reduce((a, b) =>
      compareIntegers(WINS[kind as keyof typeof WINS], a, b, width) ? a : b,
    );
  }

  private claim(holds: boolean, what: string) {
    if (!holds) this.faults.push(what);
  }

  executed(inst: Instruction) {
    const actual = this.valueOf(inst);
    if (actual === undefined || inst.type.kind !== 'integer' || inst.opcode === 'phi') return;
    for (const value of [inst, ...inst.operands.filter(({ type }) => type.kind === 'integer')]) {
      const [expression, held] = [this.se.of(value), this.valueOf(value)];
      const predicted = this.evaluate(expression);
      if (held === undefined || predicted === undefined) continue;
      this.tally[expression.loop ? 'recurrences' : 'values']++;
      this.claim(predicted === held, `%${value.name} is ${held}, not ${predicted}`);
      this.claim(
        held % this.se.multipleOf(expression) === 0n,
        `%${value.name} = ${held} is no such multiple`,
      );
      for (const sign of ['signed', 'unsigned'] as const) {
        this.claim(
          this.se.range(expression, sign).has(held),
          `%${value.name} = ${held} is outside its ${sign} range`,
        );
      }
    }
  }

  crossed(from: BasicBlock, to: BasicBlock) {
    for (let loop = this.se.forest.loopOf(from); loop && !loop.has(to); loop = loop.parent)
      this.left(loop, from);
    const loop = this.se.forest.loopOf(to);
    if (loop?.header === to)
      this.iterations.set(loop, loop.has(from) ? (this.iterations.get(loop) ?? 0n) + 1n : 0n);
  }

  private left(loop: Loop, from: BasicBlock) {
    const taken = this.iterations.get(loop) ?? 0n;
    const { exact, constantMax, symbolicMax } = this.se.countsOf(loop);
    const [predicted, bound] = [exact, symbolicMax].map((count) => count && this.evaluate(count));
    if (predicted !== undefined) this.tally.counts++;
    const title = `%${loop.header.name} went round ${taken} times`;
    this.claim((predicted ?? taken) === taken, `${title}, not ${predicted}`);
    this.claim(
      taken <= (bound ?? taken) && taken <= (constantMax ?? taken),
      `${title}, which is past its bound`,
    );
    this.claim(
      (taken + 1n) % BigInt(tripMultiple(this.se, loop, [from])) === 0n,
      `${title}, which is no such multiple`,
    );
  }
}

test('expressions, ranges and counts agree with the interpreter', () => {
  const total = { values: 0, recurrences: 0, counts: 0 };
  for (let seed = 0; seed < SEEDS; seed++) {
    const text = generateModule(seed, seed % 4 === 0 ? 'loops' : 'counters');
    const [fn] = moduleOf(text).definitions.slice(-1);
    const se = new ScalarEvolution(fn);
    for (let input = 0; input < 6; input++) {
      const machine = new Machine(fn, makeScenario(fn, survey([fn]), 8 * seed + input), {
        limits: { steps: 3000, bytes: 1 << 20 },
      });
      const observer = new Observer(se, machine);
      let outcome;
      while (!outcome) {
        const inst = machine.instruction;
        outcome = machine.run(1);
        if (outcome) break;
        if (inst.isTerminator) observer.crossed(inst.block, machine.instruction.block);
        else observer.executed(inst);
      }
      // The analysis may assume that there is no undefined behaviour, even later on.
      if (outcome.kind === 'undefined' || outcome.kind === 'limit') continue;
      expect(observer.faults.slice(0, 1), text).toEqual([]);
      for (const key of ['values', 'recurrences', 'counts'] as const)
        total[key] += observer.tally[key];
    }
  }
  expect(total.recurrences).toBeGreaterThan(10 * SEEDS);
  expect(total.counts).toBeGreaterThan(SEEDS);
}, 600_000);
