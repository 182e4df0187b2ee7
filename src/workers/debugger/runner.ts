/** The Run tab's engine: runs a function before and after the pipeline, and debugs either run. */
import { sourceLineOf } from '../../core/ir/source-places';
import { split } from 'shlex';
import type { IRFunction } from '../../core/ir/function';
import { bytesOfText } from '../../core/support/bytes';
import { SourceText } from '../../core/support/diagnostic';
import { present } from '../../core/support/invariant';
import { typeText } from '../../core/syntax/print/types';
import { ValueLabels } from '../../core/syntax/value-labels';
import { inspect, instructionCounts, outcomeView } from '../../interpreter/inspect';
import { DEFAULT_LIMITS } from '../../interpreter/limits';
import { Machine } from '../../interpreter/machine';
import { commandLineScenario } from '../../interpreter/program';
import { defaultArgument, typedScenario } from '../../interpreter/typed-arguments';
import { NoModule } from '../../pipeline/places';
import { ToolError } from '../../tools/tool';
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
import { OpenedText, openText } from '../shared/stages';
import { listingOf, locate } from './breakpoints';
import { codeLines } from './code-lines';
import { Timeline } from './timeline';

/** Functions that are only declared return arbitrary values, the same in every run. */
const QUIET_WORLD = { seed: 1, writes: false };

const READS_INPUT = /^(__isoc\d+_)?v?scanf$|^(getchar(_unlocked)?|gets|read|stdin|__stdinp)$/;

/** `first` names the function of the first side, which a later one must have too. */
function functionOf(
  setup: RunSetup,
  side: SideSetup,
  text: OpenedText,
  first?: string,
): IRFunction {
  const { at } = side;
  const module = at ? text.modulesAt(setup, at.focus)[at.side === 'before' ? 0 : 1] : text.input();
  const labels = new ValueLabels(module);
  const named = (name?: string): IRFunction | undefined =>
    module.definitions.find((fn) => labels.of(fn) === name);
  const chosen = named(side.function) ?? named(first);
  if (first && !chosen) throw new ToolError(`${first} is no longer in the module.`);
  const fn = chosen ?? named('@main') ?? module.definitions.at(0);
  if (!fn) throw new ToolError('There is no function with a body to run.');
  return fn;
}

/** A `main` with pointers for its command line gets a real one. */
function commandLineOf(fn: IRFunction, words: string[] = []): Scenario | undefined {
  return fn.name === 'main' && fn.args.length > 1
    ? commandLineScenario(fn, ['program', ...words])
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

function wordsOf(argv: string): string[] {
  try {
    return split(argv);
  } catch {
    throw new ToolError('The command line has a quote that is not closed.');
  }
}

function scenarioOf(fn: IRFunction, { args, argv, stdin }: RunSetup): Scenario {
  const scenario =
    (commandLineOf(fn) && commandLineOf(fn, wordsOf(argv))) ?? typedScenario(fn, args);
  if ('error' in scenario) throw new ToolError(scenario.error);
  return { ...scenario, world: QUIET_WORLD, process: { stdin: bytesOfText(stdin) } };
}

function headingOf(fn: IRFunction): Omit<RunReport, 'results'> {
  return {
    function: new ValueLabels(fn.module).of(fn),
    parameters: parametersOf(fn),
    takesCommandLine: commandLineOf(fn) !== undefined,
    readsInput: fn.module.globals.some(({ name }) => READS_INPUT.test(name)),
  };
}

/** The line of the editor where the machine stands. */
function lineIn({ isCompiled, source }: OpenedText, { instruction }: Machine): number | undefined {
  if (isCompiled) return sourceLineOf(instruction);
  return instruction.sourceOffset >= 0 ? source.lineOf(instruction.sourceOffset) : undefined;
}

/** `text` is the user's, if the function was read from that. */
function resultOf(machine: Machine, side: SideSetup, text?: OpenedText): SideResult {
  const outcome = outcomeView(machine, machine.finish());
  const countsByOpcode: Record<string, number> = {};
  for (const { opcode, count } of instructionCounts(machine)) {
    countsByOpcode[opcode] = (countsByOpcode[opcode] ?? 0) + count;
  }
  const { stdout, stderr } = inspect(machine);
  return {
    label: side.label,
    outcome,
    line: text && lineIn(text, machine),
    output: stdout + stderr,
    steps: machine.steps,
    countsByOpcode,
    madeUp: [...machine.outside.madeUp],
  };
}

export class Runner implements DebuggerApi {
  private runs: { timeline: Timeline; source: SourceText }[] = [];

  run(setup: RunSetup): RunReport {
    const limits = { ...DEFAULT_LIMITS, steps: setup.maxSteps };
    const results: SideResult[] = [];
    let heading: Omit<RunReport, 'results'> = { parameters: [] };
    this.runs = [];
    for (const side of setup.sides) {
      const text = side.source === undefined ? openText(setup.source) : new OpenedText(side.source);
      const source = text.log ? new SourceText('') : text.source;
      try {
        const fn = functionOf(setup, side, text, heading.function);
        if (results.length === 0) heading = headingOf(fn);
        const scenario = side.scenario ?? scenarioOf(fn, setup);
        const timeline = new Timeline(() => new Machine(fn, scenario, { limits }));
        this.runs.push({ timeline, source });
        results.push(
          resultOf(timeline.machine, side, (side.source ?? text.log) ? undefined : text),
        );
      } catch (error) {
        if (!(error instanceof ToolError || error instanceof NoModule)) throw error;
        const subject = results.length > 0 ? 'The second run could not start: ' : '';
        return { ...heading, results, error: subject + error.message };
      }
    }
    return { ...heading, results };
  }

  debug({ side, move, breakpoints, frame }: DebugRequest): DebugState | undefined {
    const run = this.runs.at(side);
    if (!run) return undefined;
    const { timeline, source } = run;
    const located = breakpoints.map((breakpoint) => locate(breakpoint, timeline.machine, source));
    const stops = new Set(located.map((found) => found?.instruction));
    timeline.move(move, (inst) => stops.has(inst));
    const { machine } = timeline;
    const snapshot = inspect(machine);
    const view = snapshot.stack.at(frame) ?? snapshot.stack[0];
    const named = machine.module.definitions.find(
      (f) => machine.labels.of(f) === view.functionName,
    );
    const fn = present(named, 'the function of a frame');
    return {
      snapshot,
      lines: codeLines(machine, fn, view),
      shown: { function: view.functionName, listing: listingOf(fn, source) },
      indexes: located.map((found) => found?.index),
    };
  }
}
