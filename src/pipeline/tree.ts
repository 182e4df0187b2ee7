/** A pipeline that is ready to run: passes, inside the adaptors that take units through them. */
import type { Module } from '../core/ir/module';
import type { OptionValues, Pass, UnitKind } from '../passes/pass';

/** One pass in a pipeline. */
export interface Step {
  readonly kind: 'step';
  /** Its place among the passes as they are written, counted from 1. */
  readonly number: number;
  readonly pass: Pass;
  /** As it was written, with its parameters. */
  readonly text: string;
  readonly options: OptionValues;
  /** The keys of the options that a parameter or a flag has set. */
  readonly given: ReadonlySet<string>;
}

/** Takes each smaller unit through all its children before it goes on to the next. */
export interface Adaptor {
  readonly kind: 'adaptor';
  /** What its children run on. */
  readonly unit: UnitKind;
  /** As `-print-pipeline-passes` shows it: `function<eager-inv>`, `loop-mssa`. */
  readonly head: string;
  readonly children: readonly PipelineNode[];
  /** `function<no-rerun>`: leaves out the functions that it has nothing more to do for. */
  readonly skipsSimplified?: boolean;
  /** `devirt<N>`: how often an SCC goes round again because an indirect call became direct. */
  readonly maxRepeats?: number;
}

/** The `finish` of a user's pass, which runs on the module. */
interface Finish {
  readonly kind: 'finish';
  readonly step: Step;
}

export type PipelineNode = Step | Adaptor | Finish;

/** What flags say about a whole pipeline. */
export interface PipelineSettings {
  /** `-opt-disable`: the names of passes to skip. */
  readonly disabled?: ReadonlySet<string>;
  /** `-opt-bisect-limit`: how many invocations run, of those that may be skipped. */
  readonly bisectLimit?: number;
  /** `-aa-pipeline` and `-disable-builtin`, which the run puts on the module for the analyses. */
  readonly knowledge?: Partial<Pick<Module, 'aliasAnalyses' | 'builtins'>>;
}

export interface Pipeline extends PipelineSettings {
  /** Each runs on the module. */
  readonly nodes: readonly PipelineNode[];
  readonly steps: readonly Step[];
}

export function stepsIn(nodes: readonly PipelineNode[]): Step[] {
  return nodes.flatMap((node) => {
    if (node.kind === 'adaptor') return stepsIn(node.children);
    return node.kind === 'step' ? node : [];
  });
}

/** The pipeline with only some of its steps, which keep their numbers. */
export function keepSteps(pipeline: Pipeline, isKept: (step: Step) => boolean): Pipeline {
  const kept = (nodes: readonly PipelineNode[]): PipelineNode[] =>
    nodes.flatMap((node): PipelineNode[] => {
      if (node.kind !== 'adaptor')
        return isKept(node.kind === 'step' ? node : node.step) ? [node] : [];
      const children = kept(node.children);
      return children.length > 0 ? [{ ...node, children }] : [];
    });
  return { ...pipeline, nodes: kept(pipeline.nodes), steps: pipeline.steps.filter(isKept) };
}

export function firstSteps(pipeline: Pipeline, count: number): Pipeline {
  return keepSteps(pipeline, ({ number }) => number <= count);
}

/**
 * The runs of steps that take turns on one function: those under `cgscc(...)`, which comes back to
 * functions and inlines finished ones, and those that share a `loop(...)`. There is no module
 * "after" such a step. Any other step is a run by itself.
 */
function interleavedSteps(nodes: readonly PipelineNode[]): Step[][] {
  return nodes.flatMap((node) => {
    if (node.kind === 'finish') return [];
    const isFlat = node.kind === 'adaptor' && node.unit === 'function';
    return isFlat ? interleavedSteps(node.children) : [stepsIn([node])];
  });
}

/** The numbers of the steps after which there is a whole module to show. */
export function stepsWithModuleAfter({ nodes }: Pipeline): Set<number> {
  const alone = interleavedSteps(nodes).filter((steps) => steps.length === 1);
  return new Set(alone.map(([{ number }]) => number));
}
