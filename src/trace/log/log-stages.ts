/** The IR of a log as live modules, for Check, Graph and Run. */
import type { ModuleChange } from '../../check/steps';
import type { Module } from '../../core/ir/module';
import { firstErrorIn, SourceText } from '../../core/support/diagnostic';
import { ValueLabels } from '../../core/syntax/value-labels';
import { loadModule } from '../../core/verify/load';
import { withIdsOf } from '../../diff/share-ids';
import { danglingComdats, danglingMetadata } from '../../paste/dangling';
import { missingDeclarations } from '../../paste/declarations';
import { applyAll } from '../../paste/mender';
import { NoModule, type Modules, type Place, type Stages } from '../../pipeline/places';
import type { Edit, Run } from '../recording';
import { assemble } from './assemble';
import { ABOVE, type TextSnapshot } from './dump-text';
import type { LogTrace } from './log-trace';
import { JUST_BEFORE } from './reader';

const ADVICE = 'A log made with -print-module-scope has a whole module after each pass.';
const EXCERPT = `The log does not have the whole function here. ${ADVICE}`;
const HEADLESS = `A quiet log of diffs has no line that starts a function. ${ADVICE}`;
const INCOMPLETE = "a dump of one function lacks the module's metadata, attributes and new globals";

/** Metadata other than debug info and hints for loops, or the attributes of a call. */
const LEFT_OUT =
  /^ +(?!.*@llvm\.(?:lifetime|dbg)).*(?:\) #\d|, !(?!dbg |llvm\.loop |DIAssignID )[\w.]+ !\d)/m;

export type ChangeFilter = (name: string, step: ModuleChange['step']) => boolean;

interface Loaded {
  readonly module: Module;
  /** Whether something that it uses had to be declared by guesswork. */
  readonly hasGuesses: boolean;
}

export class LogStages implements Stages {
  /** The module after one change is most often that before the next. */
  private last: { readonly text: string; readonly loaded: Loaded } | undefined;

  /** `log` has been recorded. */
  constructor(private readonly log: LogTrace) {}

  modulesAt(place: Place): Modules {
    const { invocation } = this.log.resolve(place);
    const run = invocation === undefined ? undefined : this.log.recording.runAt(invocation);
    if (run?.edits.some(({ isExcerpt }) => isExcerpt)) throw new NoModule(EXCERPT);
    const [before, after] = run ? this.around(run) : this.between(0, Infinity);
    return [before.module, withIdsOf(before.module, after.module)];
  }

  input(): Module {
    return this.between(0, 0)[0].module;
  }

  /** Each change of a function that the log shows in full. One that is not wanted is not parsed. */
  *changes(isWanted: ChangeFilter = () => true): Generator<ModuleChange> {
    const { runs } = this.log.recording;
    for (const [index, run] of runs.entries()) {
      const all = run.edits.filter(
        ({ before, after }) => before?.isDefinition && after?.isDefinition,
      );
      const text = all.some(({ isMixed }) => isMixed) ? `${run.pass} or an earlier pass` : run.pass;
      const step = { number: run.step, text, invocation: run.invocation };
      const edits = all.filter(({ name }) => isWanted(name, step));
      if (edits.length === 0) continue;
      yield { step, share: (index + 1) / runs.length, functions: this.functionsOf(run, edits) };
    }
  }

  private functionsOf(run: Run, edits: readonly Edit<TextSnapshot>[]): ModuleChange['functions'] {
    let sides: [Loaded, Loaded];
    try {
      sides = this.around(run);
    } catch (error) {
      if (!(error instanceof NoModule)) throw error;
      return edits.map(({ name }) => ({ name, problem: error.message }));
    }
    const isWhole = this.hasWholeTexts(run.invocation - JUST_BEFORE, run.invocation);
    const isGuessed =
      sides.some(({ hasGuesses }) => hasGuesses) || !this.log.recording.latest(ABOVE);
    const [sources, targets] = sides.map(({ module }) => {
      const labels = new ValueLabels(module);
      return new Map(module.definitions.map((fn) => [labels.of(fn), fn]));
    });
    return edits.flatMap(({ name, before, after }) => {
      const [source, target] = [sources.get(name), targets.get(name)];
      const isBare = after?.head !== undefined;
      const lacks =
        isGuessed || isBare || [before, after].some((side) => LEFT_OUT.test(side?.text ?? ''));
      const gap = !isWhole && lacks ? INCOMPLETE : undefined;
      return source && target ? { name, source, target, gap } : [];
    });
  }

  private around({ invocation, edits }: Run): [Loaded, Loaded] {
    return this.between(edits.length > 0 ? invocation - JUST_BEFORE : invocation, invocation);
  }

  private hasWholeTexts(...times: number[]): boolean {
    return times.every((time) => this.log.wholeTextAt(time) !== undefined);
  }

  /** If either side lacks its metadata, both go without, so that they can be compared. */
  private between(from: number, to: number): [Loaded, Loaded] {
    const { log } = this;
    const isWhole = this.hasWholeTexts(from, to);
    if ([...log.recording.stateAt(to).values()].some(({ head }) => head === ''))
      throw new NoModule(HEADLESS);
    const at = (time: number): Loaded =>
      this.load(
        (isWhole && log.wholeTextAt(time)) || assemble(log.recording.stateAt(time)),
        isWhole,
      );
    return [at(from), at(to)];
  }

  private load(text: string, isWhole: boolean): Loaded {
    if (this.last?.text === text) return this.last.loaded;
    const bare = isWhole
      ? text
      : applyAll({ text, repairs: [] }, [danglingMetadata, danglingComdats]).text;
    const whole = (!isWhole && missingDeclarations(bare)?.text) || bare;
    const { module, diagnostics } = loadModule(new SourceText(whole), '');
    if (!module) {
      const cause = `The IR of the log does not load here: ${firstErrorIn(diagnostics)?.message}.`;
      throw new NoModule(isWhole ? cause : `${cause} ${ADVICE}`);
    }
    const own = new Set(whole === bare ? [] : bare.split('\n'));
    const added = whole === bare ? [] : whole.split('\n').filter((line) => line && !own.has(line));
    const loaded = { module, hasGuesses: added.some((line) => !line.includes(' @llvm.')) };
    this.last = { text, loaded };
    return loaded;
  }
}
