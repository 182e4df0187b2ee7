/** Listens to a pass: to what it says through its context, and to the edits that it makes. */
import type { IRFunction } from '../core/ir/function';
import type { GlobalValue } from '../core/ir/globals';
import { enclosingFunction } from '../core/ir/listeners';
import type { EditKind, EditListener, EditSubject } from '../core/ir/listeners';
import type { Module } from '../core/ir/module';
import { isGlobal, isLocal, type Value } from '../core/ir/values';
import { spendFuel, withFuel } from '../core/support/fuel';
import { invariant } from '../core/support/invariant';
import { ValueLabels } from '../core/syntax/value-labels';
import { verifyFunction } from '../core/verify';
import type { PassContext } from '../passes/pass';
import type { Reason } from '../passes/reason';
import { ledgersOf, phrasesOf, sentenceOf, type RecordedEdit, type Remark } from './remarks';
import type { Step } from './tree';

export interface JournalSettings {
  /** Whether to put reasons into words and keep them. */
  readonly explain: boolean;
  /** Whether it is an error to edit outside `cx.rewrite`. */
  readonly checksEdits: boolean;
  /** Whether it is an error to leave invalid IR after a rewrite. */
  readonly checksRewrites: boolean;
  /** Ends the pass once it has made this many rewrites. Stepping replays a pass with this. */
  readonly stopAfter: number | undefined;
  /** Is told which rewrite is about to be made, counted from 1. Says if it looked at the IR. */
  readonly beforeRewrite: (number: number) => boolean;
}

/** Unwinds a pass that has made as many rewrites as it was allowed. */
export class Stopped extends Error {}

const REMEMBERED_REWRITES = 3;

/** Far more than a pass spends on a step of its walk, so that a cycle of rewrites ends soon. */
const FUEL_PER_REWRITE = 100;

/** The rewrite under way. */
interface Rewrite {
  readonly edits: RecordedEdit[];
  readonly functions: IRFunction[];
}

export class Journal implements EditListener {
  remarks: Remark[] = [];
  rewrites = 0;
  readonly editedGlobals = new Set<GlobalValue>();
  private lastEdited: GlobalValue | undefined;
  private knownLabels: ValueLabels | undefined;
  private readonly recent: Reason[] = [];
  /** A pass that runs to a fixed point meets the same near miss in every round. */
  private said: Set<string> | undefined;
  private open: Rewrite | undefined;

  /** `fn` is absent for a pass that works on several functions. */
  constructor(
    private readonly module: Module,
    private readonly fn: IRFunction | undefined,
    private readonly settings: JournalSettings,
  ) {}

  contextFor({ options, given }: Pick<Step, 'options' | 'given'>): PassContext {
    return {
      options,
      given,
      isQuiet: !this.settings.explain,
      rewrite: (reason, edit) => this.rewrite(reason, edit),
      missed: (reason) => this.settings.explain && this.say('missed', reason),
      // Notes are few, and are shown even when nobody asked for explanations.
      note: (reason) => this.say('note', reason),
      print: (text) => {
        const functionId = this.fn?.id ?? 0;
        this.remarks.push({ kind: 'output', functionId, phrases: [{ text }], edits: [] });
      },
    };
  }

  edited(kind: EditKind, subject: EditSubject, replacement?: Value): void {
    const { open, settings } = this;
    invariant(open || !settings.checksEdits, 'every edit is inside cx.rewrite');
    const owner = isGlobal(subject) ? subject : enclosingFunction(subject);
    if (owner && owner !== this.lastEdited) this.editedGlobals.add((this.lastEdited = owner));
    if (!open || (!settings.explain && !settings.checksRewrites)) return;
    open.edits.push({
      kind: kind === 'described' ? 'changed' : kind,
      valueId: subject.id,
      replacementId: replacement?.id,
    });
    if (owner?.kind === 'function' && owner !== open.functions.at(-1)) open.functions.push(owner);
  }

  copied(original: Value, copy: Value): void {
    if (!this.settings.explain) return;
    this.open?.edits.push({ kind: 'copied', valueId: original.id, replacementId: copy.id });
  }

  get hasStopped(): boolean {
    return this.rewrites === this.settings.stopAfter;
  }

  /** The reasons of the last few rewrites, which show what a pass that hangs is going round in. */
  lastRewrites(): string[] {
    const oldest = this.rewrites % REMEMBERED_REWRITES;
    const inOrder = [...this.recent.slice(oldest), ...this.recent.slice(0, oldest)];
    return inOrder.map((reason) => sentenceOf(phrasesOf(reason, this.labels)));
  }

  private get labels(): ValueLabels {
    this.knownLabels ??= new ValueLabels(this.module);
    // The numbers must be those from before the first rewrite, whichever reason first needs them.
    if (this.fn && this.settings.explain) this.knownLabels.numbersOf(this.fn);
    return this.knownLabels;
  }

  private rewrite<T>(reason: Reason, edit: () => T): T {
    // A rewrite made as part of another belongs to that one.
    if (this.open) return edit();
    // A user's pass may have caught the first.
    if (this.hasStopped) throw new Stopped();
    const { explain, checksRewrites, beforeRewrite } = this.settings;
    spendFuel(FUEL_PER_REWRITE);
    this.recent[this.rewrites % REMEMBERED_REWRITES] = reason;
    // The reader will see the function as it is now, so number its values as they are now.
    if (beforeRewrite(++this.rewrites)) this.knownLabels = undefined;
    const phrases = explain ? phrasesOf(reason, this.labels) : undefined;
    const mentioned = explain ? (this.fn ?? functionIn(reason)) : undefined;
    const ledgers = explain ? ledgersOf(reason, this.labels) : undefined;
    if (mentioned) this.labels.numbersOf(mentioned);
    const rewrite: Rewrite = (this.open = { edits: [], functions: [] });
    let result: T;
    try {
      result = edit();
    } finally {
      this.open = undefined;
      if (phrases) this.remarks.push({ ...this.remarkOf(rewrite, phrases, mentioned), ledgers });
    }
    if (checksRewrites) for (const fn of new Set(rewrite.functions)) this.requireValid(fn);
    if (this.hasStopped) throw new Stopped();
    return result;
  }

  private remarkOf(
    { edits, functions }: Rewrite,
    phrases: Remark['phrases'],
    mentioned: IRFunction | undefined,
  ): Remark {
    if (this.fn) return { kind: 'rewrite', functionId: this.fn.id, phrases, edits };
    // A declaration that was made on the way is not what the rewrite is about.
    const edited = new Set(functions.filter((fn) => !fn.isDeclaration || fn === mentioned));
    const main = mentioned && edited.has(mentioned) ? mentioned : [...edited].at(0);
    const otherFunctionIds = [...edited].flatMap((fn) => (fn === main ? [] : fn.id));
    return { kind: 'rewrite', functionId: main?.id ?? 0, otherFunctionIds, phrases, edits };
  }

  private requireValid(fn: IRFunction): void {
    const [problem] = fn.parent ? withFuel(Infinity, () => verifyFunction(fn)) : [];
    if (!problem) return;
    invariant(false, `the IR is valid after "${this.lastRewrites().at(-1)}": ${problem.message}`);
  }

  private say(kind: 'missed' | 'note', reason: Reason): void {
    const functionId = (this.fn ?? functionIn(reason))?.id ?? 0;
    const phrases = phrasesOf(reason, this.labels);
    const key = `${functionId} ${sentenceOf(phrases)}`;
    this.said ??= new Set();
    if (this.said.has(key)) return;
    this.said.add(key);
    const ledgers = ledgersOf(reason, this.labels);
    this.remarks.push({ kind, functionId, phrases, ledgers, edits: [] });
  }
}

function valuesIn({ mentions }: Reason): Value[] {
  return mentions.flatMap((mention) => {
    if (typeof mention !== 'object') return [];
    return 'words' in mention ? valuesIn(mention) : mention;
  });
}

/** The function that a sentence is about: that of its first local value, or the first it names. */
function functionIn(reason: Reason): IRFunction | undefined {
  const values = valuesIn(reason);
  const local = values.find(isLocal);
  return (local && enclosingFunction(local)) ?? values.find((value) => value.kind === 'function');
}
