/** Runs a data-flow analysis to its fixed point, and writes down every step. */
import {
  availableExpressions,
  constantPropagation,
  DataFlowSolver,
  liveness,
  reachingDefinitions,
  VARIES,
  type Computation,
  type DataFlowProblem,
  type Definition,
  type Visit,
} from '../core/analysis/dataflow';
import { variablesOf } from '../core/analysis/dataflow/variables';
import type { BasicBlock } from '../core/ir/block';
import type { IRFunction } from '../core/ir/function';
import { isCast } from '../core/ir/instruction';
import { spendFuel } from '../core/support/fuel';
import { counted, enumerated } from '../core/support/words';
import { TypePrinter } from '../core/syntax/print/types';
import type { ValueLabels } from '../core/syntax/value-labels';
import type { FlowKind } from '../link/graph-fields';
import { positionsIn } from './control-flow';
import type { Facts, Flow, FlowStep } from './protocol';

/** A problem, with the words for its facts. */
interface Worded<Fact> {
  readonly problem: DataFlowProblem<Fact>;
  readonly members: (fact: Fact) => string[];
  readonly opening: string;
}

const MAX_NAMED = 6;

/** `%a, %b and %c`. */
export function namesOf(blocks: readonly BasicBlock[], labels: ValueLabels): string {
  const names = blocks.map((block) => labels.of(block));
  return enumerated(names, MAX_NAMED);
}

function sentenceOf(visit: Visit, isForward: boolean, labels: ValueLabels): string {
  const { block, changed, added } = visit;
  const [arriving, leaving] = isForward ? ['IN', 'OUT'] : ['OUT', 'IN'];
  const sources = [...new Set(isForward ? block.predecessors : block.successors)];
  const origin =
    sources.length > 0
      ? `comes from ${leaving} of ${namesOf(sources, labels)}`
      : `is what holds where the function ${isForward ? 'starts' : 'ends'}`;
  const verb = added.length === 1 ? 'goes' : 'go';
  const consequence =
    added.length > 0 ? `, so ${namesOf(added, labels)} ${verb} back on the worklist` : '';
  const result = changed ? `changes${consequence}` : 'stays the same';
  return `${arriving} of ${labels.of(block)} ${origin}. Its ${leaving} ${result}.`;
}

function record<Fact>(fn: IRFunction, labels: ValueLabels, worded: Worded<Fact>): Flow {
  const { problem, members, opening } = worded;
  const { blocks } = fn;
  const positionOf = positionsIn(blocks);
  const solver = new DataFlowSolver(fn, problem);
  const factsOf = (block: BasicBlock): Facts => {
    const facts = [members(solver.in(block)), members(solver.out(block))] as const;
    spendFuel(facts[0].length + facts[1].length);
    return facts;
  };

  const start = blocks.map(factsOf);
  const worklist = solver.worklist.map(positionOf);
  const steps: FlowStep[] = [];
  for (let visit = solver.step(); visit; visit = solver.step()) {
    const node = positionOf(visit.block);
    steps.push({
      node,
      added: visit.added.map(positionOf),
      updates: [{ node, facts: factsOf(visit.block) }],
      sentence: sentenceOf(visit, problem.direction === 'forward', labels),
    });
  }
  const visits = `${counted(steps.length, 'visit')} to ${counted(worklist.length, 'block')}`;
  const conclusion = `This is the fixed point, after ${visits}.`;
  return { titles: ['IN', 'OUT'], start, worklist, steps, opening, conclusion };
}

/** Lists the members of any set in one fixed order, so they keep their places as it changes. */
function inOrderOf<T>(all: Iterable<T>): (members: Iterable<T>) => T[] {
  const positionOf = positionsIn([...all]);
  return (members) => [...members].toSorted((a, b) => positionOf(a) - positionOf(b));
}

/** A slot's definitions are `%x#0`, which is its `alloca`, then `%x#1` and so on for its stores. */
export function definitionNames(fn: IRFunction, labels: ValueLabels): Map<Definition, string> {
  const variables = variablesOf(fn);
  const names = new Map([...variables.all].map((variable) => [variable, [variable]]));
  for (const inst of fn.instructions) {
    if (inst.opcode === 'store') names.get(variables.definedBy(inst))?.push(inst);
  }
  return new Map(
    [...names].flatMap(([variable, definitions]) =>
      definitions.map((definition, number) => {
        const suffix = variables.isSlot(variable) ? `#${number}` : '';
        return [definition, labels.of(variable) + suffix];
      }),
    ),
  );
}

function computationText({ first, operands }: Computation, labels: ValueLabels): string {
  const predicate = 'predicate' in first.details ? ` ${first.details.predicate}` : '';
  const target = isCast(first) ? ` to ${new TypePrinter().text(first.type)}` : '';
  const listed = operands.map((operand) => labels.of(operand)).join(', ');
  return `${first.opcode}${predicate}(${listed}${target})`;
}

type Recorder = (fn: IRFunction, labels: ValueLabels) => Flow;

export const DATA_FLOWS: Readonly<Record<Exclude<FlowKind, 'phi-placement'>, Recorder>> = {
  liveness(fn, labels) {
    const sorted = inOrderOf(new Set([...variablesOf(fn).all, ...fn.args, ...fn.instructions]));
    return record(fn, labels, {
      problem: liveness(fn),
      members: (live) => sorted(live).map((variable) => labels.of(variable)),
      opening:
        'Nothing is live until a use says so. Facts go backward, so the last block is first.',
    });
  },

  'reaching-definitions'(fn, labels) {
    const names = definitionNames(fn, labels);
    const sorted = inOrderOf(names.keys());
    return record(fn, labels, {
      problem: reachingDefinitions(fn),
      members: (reaching) => sorted(reaching).flatMap((definition) => names.get(definition) ?? []),
      opening: 'No definition has reached anywhere yet. Facts go forward, from the entry.',
    });
  },

  'available-expressions'(fn, labels) {
    const problem = availableExpressions(fn);
    const { top } = problem.lattice;
    const sorted = inOrderOf(top);
    return record(fn, labels, {
      problem,
      members: (available) => {
        if (available === top && top.size > 0) return ['all'];
        return sorted(available).map((computation) => computationText(computation, labels));
      },
      opening: 'All expressions are taken to be available, until some path shows that one is not.',
    });
  },

  'constant-propagation'(fn, labels) {
    const { all } = variablesOf(fn);
    const sorted = inOrderOf(all);
    return record(fn, labels, {
      problem: constantPropagation(fn),
      members: (known) =>
        sorted([...known.keys()].filter((variable) => all.has(variable))).map((variable) => {
          const level = known.get(variable) ?? VARIES;
          return `${labels.of(variable)}=${level === VARIES ? '⊥' : labels.of(level)}`;
        }),
      opening: 'Nothing is known of any variable yet. Facts go forward, from the entry.',
    });
  },
};
