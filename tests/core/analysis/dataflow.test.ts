import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  availableExpressions,
  constantPropagation,
  DataFlowSolver,
  intersectionLattice,
  liveness,
  reachingDefinitions,
  VARIES,
  type DataFlowProblem,
} from '../../../src/core/analysis/dataflow';
import { placePhis } from '../../../src/core/analysis/dataflow/phi-placement';
import { variablesOf } from '../../../src/core/analysis/dataflow/variables';
import { dominatorTree } from '../../../src/core/analysis/dominators';
import { Frontiers } from '../../../src/core/analysis/frontiers';
import { reversePostorder } from '../../../src/core/analysis/graph-order';
import type { BasicBlock } from '../../../src/core/ir/block';
import { integerValue } from '../../../src/core/ir/constants';
import type { IRFunction } from '../../../src/core/ir/function';
import type { Value } from '../../../src/core/ir/values';
import { runPasses } from '../../support/pipelines';
import { moduleOf } from '../../support/modules';

const functionOf = (text: string) => moduleOf(text).definitions[0];
const blockOf = (fn: IRFunction, name: string) => fn.symbols.get(name) as BasicBlock;
const names = (values: Iterable<Value>) => [...values].map(({ name }) => name).toSorted();

// Random programs in the style of clang -O0: blocks of `v1 = v0 + v2` or `v1 = 3`, wired anyhow.
const SLOTS = [0, 1, 2];
const slot = fc.constantFrom(...SLOTS);
const statement = fc.record({
  target: slot,
  value: fc.oneof(fc.nat(1), fc.tuple(slot, slot)),
});
const target = fc.integer({ min: 0, max: 5 });
const programs = fc.array(
  fc.record({
    body: fc.array(statement, { maxLength: 3 }),
    next: fc.array(target, { maxLength: 2 }),
  }),
  { minLength: 6, maxLength: 6 },
);
type Program = typeof programs extends fc.Arbitrary<infer T> ? T : never;

function build(program: Program, pipeline = '') {
  const lines = ['define i32 @f(i1 %c) {', 'entry:'];
  for (const n of SLOTS) lines.push(`%v${n} = alloca i32`, `store i32 0, ptr %v${n}`);
  lines.push('br label %b0');
  program.forEach(({ body, next }, b) => {
    lines.push(`b${b}:`);
    body.forEach(({ target: to, value }, s) => {
      const t = `%t${b}.${s}`;
      if (typeof value !== 'number') {
        lines.push(`${t}.l = load i32, ptr %v${value[0]}`, `${t}.r = load i32, ptr %v${value[1]}`);
        lines.push(`${t} = add i32 ${t}.l, ${t}.r`);
      }
      lines.push(`store i32 ${typeof value === 'number' ? value : t}, ptr %v${to}`);
    });
    const labels = next.map((to) => `label %b${to}`).join(', ');
    if (next.length === 0) lines.push(`%r${b} = load i32, ptr %v0`, `ret i32 %r${b}`);
    else lines.push(next.length === 1 ? `br ${labels}` : `br i1 %c, ${labels}`);
  });
  const module = moduleOf([...lines, '}'].join('\n'));
  runPasses(module, pipeline);
  return module.definitions[0];
}

/** The plainest solver: every block in the order of the text, until a round changes nothing. */
function agreesWithRoundRobin<Fact>(fn: IRFunction, problem: DataFlowProblem<Fact>) {
  const { lattice } = problem;
  const isForward = problem.direction === 'forward';
  const blocks = fn.blocks.filter((block) => reversePostorder(fn).includes(block));
  const leaving = new Map(blocks.map((block) => [block, lattice.top]));
  const arriving = (block: BasicBlock) => {
    const sources = isForward ? block.predecessors : block.successors;
    let met = sources.length === 0 ? problem.boundary : lattice.top;
    for (const source of sources.filter((other) => blocks.includes(other))) {
      const [from, to] = isForward ? [source, block] : [block, source];
      const fact = leaving.get(source) as Fact;
      met = lattice.meet(met, problem.transferEdge?.(from, to, fact) ?? fact);
    }
    return met;
  };
  for (let changed = true; changed;) {
    changed = false;
    for (const block of blocks) {
      const fact = problem.transfer(block, arriving(block));
      changed ||= !lattice.equals(fact, leaving.get(block) as Fact);
      leaving.set(block, fact);
    }
  }
  const solver = new DataFlowSolver(fn, problem).solve();
  return blocks.every((block) => {
    const sides = [arriving(block), leaving.get(block) as Fact];
    const [top, bottom] = isForward ? sides : sides.toReversed();
    return lattice.equals(solver.in(block), top) && lattice.equals(solver.out(block), bottom);
  });
}

describe('on random programs', () => {
  test.each(['', 'mem2reg'])('the worklist agrees with round robin after "%s"', (pipeline) => {
    const property = fc.property(programs, (program) => {
      const fn = build(program, pipeline);
      expect(agreesWithRoundRobin(fn, liveness(fn))).toBe(true);
      expect(agreesWithRoundRobin(fn, reachingDefinitions(fn))).toBe(true);
      expect(agreesWithRoundRobin(fn, availableExpressions(fn))).toBe(true);
      expect(agreesWithRoundRobin(fn, constantPropagation(fn))).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test('every fact holds along any path through the program', () => {
    const choices = fc.array(fc.nat(1), { minLength: 20, maxLength: 20 });
    const property = fc.property(programs, choices, (program, turns) => {
      const fn = build(program);
      const slots = [...variablesOf(fn).slots];
      const live = new DataFlowSolver(fn, liveness(fn)).solve();
      const reaching = new DataFlowSolver(fn, reachingDefinitions(fn)).solve();
      const available = new DataFlowSolver(fn, availableExpressions(fn)).solve();
      const constants = new DataFlowSolver(fn, constantPropagation(fn)).solve();
      const storesIn = (block: BasicBlock) =>
        block.instructions.filter((i) => i.opcode === 'store');

      const values = [0, 0, 0];
      const lastStores = storesIn(fn.entry);
      const enteredSinceStore: BasicBlock[][] = [[], [], []];
      let sums: number[][] = [];
      const read = (n: number) => {
        for (const block of enteredSinceStore[n]) expect(live.in(block).has(slots[n])).toBe(true);
        return values[n];
      };
      let at: number | undefined = 0;
      for (const turn of turns) {
        if (at === undefined) break;
        const block = blockOf(fn, `b${at}`);
        for (const n of SLOTS) {
          enteredSinceStore[n].push(block);
          expect(reaching.in(block).has(lastStores[n])).toBe(true);
          const level = constants.in(block).get(slots[n]);
          const claim = level === VARIES ? level : level && integerValue(level);
          expect([VARIES, BigInt(values[n])]).toContain(claim);
        }
        for (const { operands } of available.in(block)) {
          const computed = sums.map((sum) => names(sum.map((n) => slots[n])));
          expect(computed).toContainEqual(names(operands));
        }
        const { body, next }: Program[number] = program[at];
        body.forEach(({ target: n, value }, index) => {
          values[n] = typeof value === 'number' ? value : (read(value[0]) + read(value[1])) >>> 0;
          if (typeof value !== 'number') sums.push(value);
          sums = sums.filter((sum) => !sum.includes(n));
          lastStores[n] = storesIn(block)[index];
          enteredSinceStore[n] = [];
        });
        at = next.at(turn % next.length);
      }
    });
    fc.assert(property, { seed: 2, numRuns: 100 });
  });

  test('dominance, written as a data-flow problem, agrees with the dominator tree', () => {
    const property = fc.property(programs, (program) => {
      const fn = build(program);
      const solver = new DataFlowSolver(fn, {
        lattice: intersectionLattice(fn.blocks),
        direction: 'forward',
        boundary: new Set(),
        transfer: (block, dominators) => new Set([...dominators, block]),
      }).solve();
      for (const block of fn.blocks) {
        const expected = fn.blocks.filter((other) => dominatorTree(fn).dominates(other, block));
        expect(names(solver.out(block))).toEqual(names(expected));
      }
    });
    fc.assert(property, { seed: 4, numRuns: 50 });
  });

  test('phis are placed in the iterated dominance frontier of the stores', () => {
    const property = fc.property(programs, (program) => {
      const fn = build(program);
      for (const variable of variablesOf(fn).slots) {
        const { stores, steps } = placePhis(variable);
        const expected = [
          ...new Frontiers(dominatorTree(fn), (b) => b.successors).iterated(stores),
        ];
        expect(names(steps.flatMap(({ placed }) => placed))).toEqual(names(expected));
      }
    });
    fc.assert(property, { seed: 3, numRuns: 100 });
  });
});

describe('in SSA form', () => {
  const fn = functionOf(`
    define i32 @f(i32 %start, i1 %c) {
    entry:
      %two = add i32 1, 1
      br label %loop
    loop:
      %i = phi i32 [ %start, %entry ], [ %next, %loop ]
      %a = phi i32 [ %two, %entry ], [ %b, %loop ]
      %b = phi i32 [ 2, %entry ], [ %a, %loop ]
      %x = phi i32 [ 0, %entry ], [ %y, %loop ]
      %y = phi i32 [ 1, %entry ], [ %x, %loop ]
      %u = phi i32 [ undef, %entry ], [ 7, %loop ]
      %next = add i32 %i, %a
      br i1 %c, label %loop, label %exit
    exit:
      ret i32 %next
    }`);
  const [entry, loop, exit] = fn.blocks;

  test('the operand of a phi is live out of its predecessor, and not into the phi', () => {
    const live = new DataFlowSolver(fn, liveness(fn)).solve();
    expect(names(live.out(entry))).toEqual(['c', 'start', 'two']);
    expect(names(live.in(loop))).toEqual(['c']);
    expect(names(live.out(loop))).toEqual(['a', 'b', 'c', 'next', 'x', 'y']);
  });

  test('a constant goes round a loop of phis, but undef is not one', () => {
    const known = new DataFlowSolver(fn, constantPropagation(fn)).solve().in(exit);
    const constant = [...known].filter(([, level]) => level !== VARIES);
    expect(names(constant.map(([variable]) => variable))).toEqual(['a', 'b', 'two']);
  });

  test('a step says which blocks must be visited again', () => {
    const solver = new DataFlowSolver(fn, reachingDefinitions(fn));
    expect(names(solver.worklist.slice(0, 1))).toEqual(['entry']);
    expect(solver.step()?.added).toHaveLength(0);
    expect(names(solver.step()?.added ?? [])).toEqual(['loop']);
    expect(solver.solve().step()).toBeUndefined();
  });
});

describe('in memory', () => {
  const fn = functionOf(`
    declare void @use(ptr)
    define void @f() {
    entry:
      %a = alloca i32
      %b = alloca i32
      %escapes = alloca i32
      store i32 1, ptr %a
      store i32 1, ptr %escapes
      call void @use(ptr %escapes)
      %old = load i32, ptr %a
      store i32 2, ptr %a
      %stale = add i32 %old, 1
      %new = load i32, ptr %a
      %fresh = mul i32 %new, 3
      store i32 %fresh, ptr %b
      br label %exit
    exit:
      %result = load i32, ptr %b
      ret void
    }`);
  const exit = blockOf(fn, 'exit');

  test('a slot whose address escapes is not a variable', () => {
    expect(names(variablesOf(fn).slots)).toEqual(['a', 'b']);
  });

  test('only what is loaded later is live, and only the last store reaches', () => {
    expect(names(new DataFlowSolver(fn, liveness(fn)).solve().in(exit))).toEqual(['b']);
    expect(new DataFlowSolver(fn, reachingDefinitions(fn)).solve().in(exit).size).toBe(2);
  });

  test('a load stands for its slot only until the next store', () => {
    const available = new DataFlowSolver(fn, availableExpressions(fn)).solve().in(exit);
    expect(names([...available].map(({ operands }) => operands[0]))).toEqual(['a', 'old']);
  });

  test('constants go through slots', () => {
    const known = new DataFlowSolver(fn, constantPropagation(fn)).solve().in(exit);
    expect([...known.values()]).toMatchObject([{ value: 2n }, { value: 6n }]);
  });
});
