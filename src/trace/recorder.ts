/** Listens to a pipeline's invocations, and keeps a snapshot of whatever each of them changed. */
import type { GlobalValue } from '../core/ir/globals';
import type { Module } from '../core/ir/module';
import { nameText } from '../core/syntax/names';
import { ValueLabels } from '../core/syntax/value-labels';
import { writerById } from '../diff/piece';
import {
  countBetween,
  FRAME,
  FrameSnapshot,
  GlobalSnapshot,
  type Identity,
  type ModuleSnapshot,
} from '../diff/snapshot';
import type { Call, Change, Invocation, Unit } from '../pipeline/invocation';
import type { Remark } from '../pipeline/remarks';
import { stepsIn, stepsWithModuleAfter, type Pipeline } from '../pipeline/tree';
import { Recording, type Edit, type Entry, type Run } from './recording';
import { Backdater } from './backdater';

const SKIPPED: Readonly<Record<NonNullable<Call['skipped']>, string>> = {
  omitted: 'irlab does not have it',
  optnone: 'the function is optnone',
  disabled: '-opt-disable names it',
  'past the limit': 'it is past -opt-bisect-limit',
};

const NONE: readonly never[] = [];

export class Recorder {
  readonly recording: Recording<ModuleSnapshot>;
  private readonly stepsAlone: ReadonlySet<number>;
  private readonly stepsOverSccs: ReadonlySet<number>;
  /** By the id of the global. */
  private readonly identities = new Map<number, Identity>();
  /** Those of the invocations of a change that is still being made. */
  private pending: Remark[] | undefined;
  private loop: string | undefined;
  private labels: ValueLabels | undefined;
  private readonly backdater: Backdater;

  /** `input` holds the snapshots of the module, or of the one that it is a copy of. */
  constructor(
    private readonly module: Module,
    input: readonly ModuleSnapshot[],
    pipeline: Pipeline,
  ) {
    this.stepsAlone = stepsWithModuleAfter(pipeline);
    const overSccs = pipeline.nodes.filter(
      (node) => node.kind === 'adaptor' && node.unit === 'scc',
    );
    this.stepsOverSccs = new Set(stepsIn(overSccs).map(({ number }) => number));
    this.recording = new Recording(input);
    this.backdater = new Backdater(this.recording);
    for (const part of input) if (part.kind !== 'frame') this.identities.set(part.id, part);
  }

  /** Whether the recording has all that has been done to the module. */
  get isUpToDate(): boolean {
    return this.pending === undefined;
  }

  /** A loop is named before its pass runs, which may delete it. */
  before({ unit, step }: Call): void {
    this.loop = undefined;
    if (unit.kind !== 'loop' || this.stepsAlone.has(step.number)) return;
    this.loop = (this.labels ??= new ValueLabels(this.module)).of(unit.loop.header);
  }

  after(invocation: Invocation): void {
    const { change, hasRewritten, remarks } = invocation;
    if (hasRewritten) this.labels = undefined;
    if (!change && !hasRewritten && !this.pending) return this.add(invocation, remarks);
    this.pending ??= [];
    for (const remark of remarks) this.pending.push(remark);
    if (change) this.add(change.first, this.pending, change);
    if (change) this.pending = undefined;
  }

  private add(call: Call, remarks: readonly Remark[], change?: Change): void {
    const { step, unit, skipped } = call;
    const edits = change ? this.editsOf(change) : NONE;
    const pass = change?.pass ?? call.pass;
    const entries: Entry[] = [];
    const run: Run<ModuleSnapshot> = {
      invocation: call.number,
      step: step.number,
      pass: pass === step.pass ? step.text : pass.name,
      names: this.namesIn(unit),
      loop: this.loop,
      skipped: skipped && SKIPPED[skipped],
      edits,
      entries: remarks.length > 0 ? entries : NONE,
    };
    let rewrites = change?.rewritesBefore ?? 0;
    for (const remark of remarks) {
      entries.push(this.entryOf(remark, run, remark.kind === 'rewrite' ? ++rewrites : undefined));
    }
    this.recording.apply(run);
    if (change && this.stepsAlone.has(step.number)) this.backdater.note(run);
  }

  private entryOf(remark: Remark, run: Run, rewrite: number | undefined): Entry {
    const { kind, phrases, ledgers, functionId, otherFunctionIds = NONE } = remark;
    const names = [functionId, ...otherFunctionIds].flatMap(
      (id) => this.identities.get(id)?.name ?? [],
    );
    const { step, pass } = run;
    const isInModuleOrder = this.stepsAlone.has(step) && !this.stepsOverSccs.has(step);
    const invocation = isInModuleOrder ? undefined : run.invocation;
    const view = {
      kind,
      phrases,
      ledgers,
      step,
      invocation,
      pass,
      rewrite,
      function: names[0] ?? '',
    };
    return { view, remark, names, run };
  }

  private namesIn(unit: Unit): string[] | undefined {
    if (unit.kind === 'module') return undefined;
    return (unit.kind === 'scc' ? unit.functions : [unit.fn]).map((fn) => this.identityOf(fn).name);
  }

  /** A module pass may rename a global or a type, which changes the text of all that mention it. */
  private editsOf({ first, edited }: Change): Edit<ModuleSnapshot>[] {
    const { module, recording } = this;
    const isWhole = first.unit.kind === 'module';
    const versions = new Map<string, ModuleSnapshot | undefined>();
    for (const { id, parent } of edited) {
      const erased = parent ? undefined : this.identities.get(id);
      if (erased) versions.set(erased.name, undefined);
    }
    if (isWhole) this.rankNewVariables(versions);
    const writer = writerById(module);
    for (const global of isWhole ? module.globals : edited.filter(({ parent }) => parent)) {
      const identity = this.identityOf(global, versions);
      const earlier = recording.latest(identity.name);
      const snapshot = new GlobalSnapshot(global, identity, writer);
      versions.set(identity.name, snapshot.detach(earlier?.kind === 'frame' ? undefined : earlier));
    }
    if (isWhole) {
      const [earlier, frame] = [recording.latest(FRAME), new FrameSnapshot(module)];
      if (!(earlier?.kind === 'frame' && earlier.equals(frame))) versions.set(FRAME, frame);
    }
    return [...versions].flatMap(([name, after]) => {
      const pair = { before: recording.latest(name), after };
      return pair.before === after ? [] : { name, ...pair, ...countBetween(pair) };
    });
  }

  /** The pieces of a variable that was split stand where it stood, between two older ones. */
  private rankNewVariables(newest: ReadonlyMap<string, ModuleSnapshot | undefined>): void {
    let low: number | undefined;
    let fresh: GlobalValue[] = [];
    for (const variable of this.module.variables) {
      const high = this.identities.get(variable.id)?.rank;
      if (high === undefined) {
        fresh.push(variable);
        continue;
      }
      const step = (high - (low ?? high - 1)) / (fresh.length + 1);
      for (const [index, piece] of fresh.entries()) {
        // Several without a name would be given the same one.
        if (piece.name === '') continue;
        const rank = high - step * (fresh.length - index);
        this.identities.set(piece.id, { ...this.identityOf(piece, newest), rank });
      }
      [low, fresh] = [high, []];
    }
  }

  /** A global that is made under the name of an erased one goes on with its history. */
  private identityOf(
    { id, name: symbol }: GlobalValue,
    newest: ReadonlyMap<string, ModuleSnapshot | undefined> = new Map(),
  ): Identity {
    const known = this.identities.get(id);
    if (known) return known;
    const isTaken = (name: string): boolean =>
      (newest.has(name) ? newest.get(name) : this.recording.latest(name)) !== undefined;
    const nameAt = (number: number): string =>
      symbol === '' ? `@${number}` : `@${nameText(number === 0 ? symbol : `${symbol}.${number}`)}`;
    let number = 0;
    while (isTaken(nameAt(number))) number++;
    const identity = { name: nameAt(number), rank: this.identities.size };
    this.identities.set(id, identity);
    return identity;
  }
}
