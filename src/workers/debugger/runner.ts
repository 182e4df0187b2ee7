/** The Run tab's engine: runs a function before and after the pipeline, and debugs either run. */
import type { IRFunction } from '../../core/ir/function';
import { SourceText } from '../../core/support/diagnostic';
import { typeText } from '../../core/syntax/print/types';
import { ValueLabels } from '../../core/syntax/value-labels';
import { inspect, instructionCounts, outcomeView } from '../../interpreter/inspect';
import { DEFAULT_LIMITS } from '../../interpreter/limits';
import { Machine } from '../../interpreter/machine';
import { commandLineScenario } from '../../interpreter/program';
import { defaultArgument, typedScenario } from '../../interpreter/typed-arguments';
import { runPipeline } from '../../pipeline/run';
import { firstSteps } from '../../pipeline/tree';
import { ToolError } from '../../tools/tool';
import { loadInput } from '../shared/input';
import type {
  DebuggerApi,
  DebugRequest,
  DebugState,
  Parameter,
  RunReport,
  RunSetup,
  Scenario,
  SideResult,
  SideSetup,
} from './protocol';
import { pipelineOfCommand } from '../shared/command';
import { codeLines, instructionsAt } from './code-lines';
import { Timeline } from './timeline';

/** Functions that are only declared return arbitrary values, the same in every run. */
const QUIET_WORLD = { seed: 1, writes: false };

function functionOf(setup: RunSetup, side: SideSetup): IRFunction {
  const { module } = loadInput(new SourceText(side.source ?? setup.source));
  if (!module) throw new ToolError('There is no valid LLVM IR to run.');
  const failure = runPipeline(module, firstSteps(pipelineOfCommand(setup), side.stepCount));
  if (failure) throw new ToolError(`${failure.message}.`);
  const labels = new ValueLabels(module);
  const named = (name?: string): IRFunction | undefined =>
    module.definitions.find((fn) => labels.of(fn) === name);
  const fn = named(side.function) ?? named('@main') ?? module.definitions.at(0);
  if (!fn) throw new ToolError('There is no function with a body to run.');
  return fn;
}

/** A `main` with pointers for its command line gets a real one. */
function commandLineOf(fn: IRFunction): Scenario | undefined {
  return fn.name === 'main' && fn.args.length > 1
    ? commandLineScenario(fn, ['program'])
    : undefined;
}

function parametersOf(fn: IRFunction): Parameter[] {
  const labels = new ValueLabels(fn.module);
  return (commandLineOf(fn) ? [] : fn.args).map((arg) => {
    return {
      name: labels.of(arg),
      type: typeText(arg.type),
      placeholder: defaultArgument(arg.type),
    };
  });
}

function scenarioOf(fn: IRFunction, args: readonly string[]): Scenario {
  const scenario = commandLineOf(fn) ?? typedScenario(fn, args);
  if ('error' in scenario) throw new ToolError(scenario.error);
  return { ...scenario, world: QUIET_WORLD };
}

function resultOf(machine: Machine, side: SideSetup, source: SourceText): SideResult {
  const outcome = outcomeView(machine, machine.finish());
  const countsByOpcode: Record<string, number> = {};
  for (const { opcode, count } of instructionCounts(machine)) {
    countsByOpcode[opcode] = (countsByOpcode[opcode] ?? 0) + count;
  }
  const { stdout, stderr } = inspect(machine);
  const { sourceOffset } = outcome.at;
  return {
    label: side.label,
    outcome,
    line: sourceOffset >= 0 && side.source === undefined ? source.lineOf(sourceOffset) : undefined,
    output: stdout + stderr,
    steps: machine.steps,
    countsByOpcode,
    calledOutside: machine.outside.events.some(
      ({ instruction }) => instruction.info.form === 'call',
    ),
  };
}

export class Runner implements DebuggerApi {
  private timelines: Timeline[] = [];

  run(setup: RunSetup): RunReport {
    let heading: Omit<RunReport, 'results'> = { parameters: [] };
    this.timelines = [];
    try {
      const functions = setup.sides.map((side) => functionOf(setup, side));
      const [first] = functions;
      heading = {
        function: new ValueLabels(first.module).of(first),
        parameters: parametersOf(first),
      };
      const limits = { ...DEFAULT_LIMITS, steps: setup.maxSteps };
      this.timelines = functions.map((fn, at) => {
        const scenario = setup.sides[at].scenario ?? scenarioOf(fn, setup.args);
        return new Timeline(() => new Machine(fn, scenario, { limits }));
      });
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      return { ...heading, results: [], error: error.message };
    }
    const source = new SourceText(setup.source);
    const results = this.timelines.map(({ machine }, at) =>
      resultOf(machine, setup.sides[at], source),
    );
    return { ...heading, results };
  }

  debug({ side, move, breakpoints, frame }: DebugRequest): DebugState | undefined {
    const timeline = this.timelines.at(side);
    if (!timeline) return undefined;
    const stops = instructionsAt(timeline.machine, breakpoints);
    timeline.move(move, (inst) => stops.has(inst));
    const snapshot = inspect(timeline.machine);
    return {
      snapshot,
      lines: codeLines(timeline.machine, snapshot.stack.at(frame) ?? snapshot.stack[0]),
    };
  }
}
