/** Gives the text of `-passes=` its meaning: finds each pass, and puts it in the adaptors it needs. */
import { didYouMean } from '../core/support/nearest-names';
import { PASSES } from '../passes';
import { housekeepingPass } from '../passes/inspection/housekeeping';
import { OMITTED_PASSES, type Omission } from '../passes/omitted';
import { LEVELS, UNIT_KINDS, type Level, type Pass, type UnitKind } from '../passes/pass';
import { LLVM_PASSES } from './llvm-passes.generated';
import { levelNamed, presetOf } from './presets';
import { readOptions, type FlagValues } from './parameters';
import {
  keepPasses,
  MalformedPipeline,
  nameIn,
  parseElements,
  passesIn,
  textOfElements,
  type Element,
} from './syntax';
import { stepsIn, type Adaptor, type Pipeline, type PipelineNode, type Step } from './tree';

interface PipelineError {
  readonly error: string;
  /** If all that is wrong is that irlab lacks some of LLVM's passes: the pipeline without them. */
  readonly rest?: string;
}

/** `plugins` are the user's own passes, which may be named beside the built-in ones. */
export function parsePipeline(
  text: string,
  flags: FlagValues = new Map(),
  plugins: readonly Pass[] = [],
  disabled: ReadonlySet<string> = new Set(),
): Pipeline | PipelineError {
  try {
    const written = parseElements(text);
    const resolver = new Resolver([...plugins, ...PASSES], flags);
    // Only a preset that has been written out has the minor ones among the omitted passes.
    const omissionOf = ({ head }: Element): Omission | undefined =>
      resolver.find(head, 'module')?.omission;
    const isPreset =
      passesIn(written).some((element) => omissionOf(element)?.isMajor === false) &&
      passesIn(written).length > 1;
    const elements = keepPasses(written, (element) =>
      resolver.has(element, isPreset || disabled.has(nameIn(element.head))),
    );
    const nodes = withFinishes(resolver.outermost(elements));
    if (resolver.lacking.size === 0) return { nodes, steps: stepsIn(nodes), disabled };
    const error = `irlab does not have LLVM's ${[...resolver.lacking].join(', ')}`;
    return { error, rest: textOfElements(elements) };
  } catch (error) {
    if (error instanceof MalformedPipeline) return { error: error.message };
    throw error;
  }
}

/** It is written like an adaptor, and taken as one step. */
const WRAPPED_COROUTINES = 'coro-cond';

const ADAPTOR_NAMES = { module: 'module', scc: 'cgscc', function: 'function', loop: 'loop' };
const UNIT_WORDS = { module: 'module', scc: 'call-graph', function: 'function', loop: 'loop' };
const ADAPTOR_UNITS = new Map<string, UnitKind>([
  ...UNIT_KINDS.map((unit) => [ADAPTOR_NAMES[unit], unit] as const),
  ['devirt', 'scc'],
  ['loop-mssa', 'loop'],
]);

function isLarger(a: UnitKind, b: UnitKind): boolean {
  return UNIT_KINDS.indexOf(a) < UNIT_KINDS.indexOf(b);
}

/** Nodes that run on `inner`, inside the adaptors that make them run on `outer`. */
function adapted(nodes: PipelineNode[], inner: UnitKind, outer: UnitKind): PipelineNode[] {
  if (inner === outer) return nodes;
  const adaptor: Adaptor = {
    kind: 'adaptor',
    unit: inner,
    head: ADAPTOR_NAMES[inner],
    children: nodes,
  };
  return inner === 'loop' ? adapted([adaptor], 'function', outer) : [adaptor];
}

class Resolver {
  readonly lacking = new Set<string>();
  private stepCount = 0;
  /** The names of the passes so far. */
  private readonly earlier = new Set<string>();
  /** Set while a preset is being read. */
  private level: Level | undefined;

  constructor(
    private readonly passes: readonly Pass[],
    private readonly flags: FlagValues,
  ) {}

  /** False for a pass that only LLVM has. */
  has({ head }: Element, mayBeOmitted: boolean): boolean {
    const pass = this.find(head, 'module');
    if (levelNamed(head) || (pass && (!pass.omission || mayBeOmitted))) return true;
    const name = nameIn(head);
    if (name === 'default') {
      throw new MalformedPipeline(
        `'${head}' needs a level, as in 'default<O2>': one of ${LEVELS.join(', ')}`,
      );
    }
    if (ADAPTOR_UNITS.has(name)) throw new MalformedPipeline(`expected '(' after '${head}'`);
    if (/^(require|invalidate)$/.test(name)) {
      throw new MalformedPipeline(`'${head}' names no analysis of LLVM's`);
    }
    if (!LLVM_PASSES.includes(name)) {
      const names = this.passes.map((pass) => pass.name);
      const hint = didYouMean(name, names) || "; 'irlab opt --help' and the picker list the passes";
      throw new MalformedPipeline(`unknown pass '${name}'${hint}`);
    }
    this.lacking.add(head);
    return false;
  }

  /**
   * The first pass decides what the pipeline runs on: `sroa,gvn` means `function(sroa,gvn)`. `opt`
   * refuses a larger pass further on. Here that one starts anew, and decides for those after it.
   */
  outermost(elements: readonly Element[]): PipelineNode[] {
    const runs: { unit: UnitKind; elements: Element[] }[] = [];
    for (const element of elements) {
      const last = runs.at(-1);
      const unit = this.homeOf(element, last?.unit ?? 'module');
      if (last && !isLarger(unit, last.unit)) last.elements.push(element);
      else runs.push({ unit, elements: [element] });
    }
    return runs.flatMap((run) => adapted(this.list(run.elements, run.unit), run.unit, 'module'));
  }

  /** The largest unit whose list the element can stand in without an adaptor being added. */
  private homeOf({ head, children }: Element, context: UnitKind): UnitKind {
    if (levelNamed(head) || head === WRAPPED_COROUTINES) return 'module';
    if (!children) return this.find(head, context)?.unit ?? context;
    const unit = adaptorUnit(head);
    if (nameIn(head) === 'devirt') return 'scc';
    if (unit === context || (unit === 'function' && context === 'scc')) return context;
    return unit === 'loop' ? 'function' : 'module';
  }

  private list(elements: readonly Element[], unit: UnitKind): PipelineNode[] {
    return elements.flatMap(({ head, children }) => {
      const level = levelNamed(head);
      if (level) return this.preset(level, unit);
      if (head === WRAPPED_COROUTINES)
        return this.step(head, unit, textOfElements([{ head, children }]));
      return children ? this.adaptor(head, children, unit) : this.step(head, unit);
    });
  }

  private preset(level: Level, outer: UnitKind): PipelineNode[] {
    if (outer !== 'module') {
      throw new MalformedPipeline(
        `default<${level}> works on a module, so it cannot be inside '${ADAPTOR_NAMES[outer]}(...)'`,
      );
    }
    this.level = level;
    const nodes = this.list(presetOf(level), 'module');
    this.level = undefined;
    return nodes;
  }

  private step(head: string, outer: UnitKind, text = head): PipelineNode[] {
    const pass = this.find(head, outer);
    if (!pass || isLarger(pass.unit, outer)) {
      const kind = `${pass ? UNIT_WORDS[pass.unit] : 'larger'} pass`;
      const place = `'${ADAPTOR_NAMES[outer]}(...)'`;
      throw new MalformedPipeline(
        `${pass?.name} is a ${kind} and not a ${UNIT_WORDS[outer]} pass, so it cannot be inside ${place}`,
      );
    }
    const parameters = pass.omission ? '' : head.slice(pass.name.length + 1, -1);
    const options = readOptions(pass, parameters, this.flags, this.level, this.earlier);
    this.earlier.add(pass.name);
    const step: Step = { kind: 'step', number: ++this.stepCount, pass, text, ...options };
    return adapted([step], pass.unit, outer);
  }

  private adaptor(head: string, elements: readonly Element[], outer: UnitKind): PipelineNode[] {
    const [name, unit] = [nameIn(head), adaptorUnit(head)];
    if (isLarger(unit, outer)) {
      throw new MalformedPipeline(`'${name}(...)' cannot be inside '${ADAPTOR_NAMES[outer]}(...)'`);
    }
    const settings = adaptorSettings(head, outer);
    const children = this.list(elements, unit);
    const adaptor: Adaptor = { kind: 'adaptor', unit, head, children, ...settings };
    if (name === 'devirt') return adapted([adaptor], 'scc', outer);
    if (unit === outer) return children;
    return unit === 'loop' ? adapted([adaptor], 'function', outer) : [adaptor];
  }

  /** The `<domtree>` of `print<domtree>` is part of its name. */
  find(head: string, context: UnitKind): Pass | undefined {
    const isNamed = ({ name }: Pass): boolean => head === name || head.startsWith(`${name}<`);
    return (
      housekeepingPass(head, context) ?? this.passes.find(isNamed) ?? OMITTED_PASSES.find(isNamed)
    );
  }
}

function adaptorUnit(head: string): UnitKind {
  const unit = ADAPTOR_UNITS.get(nameIn(head));
  if (unit) return unit;
  const names = [...ADAPTOR_UNITS.keys()].join(', ');
  throw new MalformedPipeline(`irlab has no '${nameIn(head)}(...)': passes nest in ${names}`);
}

function adaptorSettings(head: string, outer: UnitKind): Partial<Adaptor> {
  const name = nameIn(head);
  const written = head.slice(name.length + 1, -1);
  if (name === 'devirt') {
    if (/^\d+$/.test(written)) return { maxRepeats: Number(written) };
    throw new MalformedPipeline("devirt needs a number, as in 'devirt<4>(...)'");
  }
  const parameters = written.split(';').filter(Boolean);
  // `eager-inv` only frees LLVM's analyses early.
  const known = name === 'function' ? ['eager-inv', 'no-rerun'] : [];
  const odd = parameters.find((parameter) => !known.includes(parameter));
  if (odd)
    throw new MalformedPipeline(`${name} has no parameter '${odd}'${didYouMean(odd, known)}`);
  const skipsSimplified = parameters.includes('no-rerun');
  if (skipsSimplified && outer !== 'scc') {
    throw new MalformedPipeline("'no-rerun' has a meaning only inside 'cgscc(...)'");
  }
  return { skipsSimplified };
}

/** A user's `finish` runs once its pass has seen every function, and before the passes after it. */
function withFinishes(nodes: readonly PipelineNode[]): PipelineNode[] {
  const finishesIn = (node: PipelineNode): PipelineNode[] =>
    stepsIn([node]).flatMap((step) =>
      step.pass.userCode?.hasFinish ? { kind: 'finish', step } : [],
    );
  return nodes.flatMap((node) => {
    if (node.kind !== 'adaptor' || node.unit !== 'function') return [node, ...finishesIn(node)];
    const pieces: PipelineNode[] = [];
    let children: PipelineNode[] = [];
    for (const child of node.children) {
      if (children.length === 0) pieces.push({ ...node, children });
      children.push(child);
      const finishes = finishesIn(child);
      pieces.push(...finishes);
      if (finishes.length > 0) children = [];
    }
    return pieces;
  });
}
