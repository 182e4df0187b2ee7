/** Listens to one pass: to what it says through its context, and to the edits that it makes. */
import type { IRFunction } from '../core/ir/function';
import type { Module } from '../core/ir/module';
import type { EditKind, EditListener, EditSubject } from '../core/ir/listeners';
import type { Value } from '../core/ir/values';
import { spendFuel, withFuel } from '../core/support/fuel';
import { invariant } from '../core/support/invariant';
import { ValueLabels } from '../core/syntax/value-labels';
import { verifyFunction } from '../core/verify';
import type { OptionValues, PassContext } from '../passes/pass';
import type { Reason } from '../passes/reason';
import { phrasesOf, sentenceOf, type RecordedEdit, type Remark } from './remarks';

export interface JournalSettings {
  /** Whether to put reasons into words and keep them. */
  readonly explain?: boolean;
  /** Whether it is an error to edit outside `cx.rewrite`, or to leave invalid IR after one. */
  readonly strict?: boolean;
  /** Ends the pass once it has made this many rewrites. Stepping replays a pass with this. */
  readonly stopAfter?: number;
  /** Called just before the last rewrite that `stopAfter` allows. */
  readonly beforeLast?: () => void;
}

/** Unwinds a pass that has made as many rewrites as it was allowed. */
export class Stopped extends Error {}

const REMEMBERED_REWRITES = 3;

/** Far more than a pass spends on a step of its walk, so that a cycle of rewrites ends soon. */
const FUEL_PER_REWRITE = 100;

export class Journal implements EditListener {
  readonly remarks: Remark[] = [];
  private labels: ValueLabels;
  private rewrites = 0;
  private readonly recent: Reason[] = [];
  /** A pass that runs to a fixed point meets the same near miss in every round. */
  private readonly said = new Set<string>();
  /** The edits of the rewrite under way. */
  private edits: RecordedEdit[] | undefined;

  constructor(
    private readonly module: Module,
    private readonly settings: JournalSettings,
    /** Nothing has tested a user's pass, so its edits are always checked to be inside rewrites. */
    private readonly isUsers = false,
  ) {
    this.labels = new ValueLabels(module);
  }

  /** Without a function, for work on the module as a whole. */
  contextFor(fn: IRFunction | undefined, options: OptionValues): PassContext {
    return {
      options,
      isQuiet: !this.settings.explain,
      rewrite: (reason, edit) => this.rewrite(fn, reason, edit),
      missed: (reason) => this.record('missed', fn, reason),
      note: (reason) => this.record('note', fn, reason),
      print: (text) => {
        const functionId = fn?.id ?? 0;
        this.remarks.push({ kind: 'output', functionId, phrases: [{ text }], edits: [] });
      },
    };
  }

  edited(kind: EditKind, subject: EditSubject, replacement?: Value): void {
    const isChecked = this.settings.strict || this.isUsers;
    invariant(this.edits || !isChecked, 'every edit is inside cx.rewrite');
    if (!this.settings.explain) return;
    this.edits?.push({ kind, valueId: subject.id, replacementId: replacement?.id });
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

  private rewrite<T>(fn: IRFunction | undefined, reason: Reason, edit: () => T): T {
    // A rewrite made as part of another belongs to that one.
    if (this.edits) return edit();
    // A user's pass may have caught the first.
    if (this.hasStopped) throw new Stopped();
    spendFuel(FUEL_PER_REWRITE);
    this.recent[this.rewrites % REMEMBERED_REWRITES] = reason;
    const isLast = ++this.rewrites === this.settings.stopAfter;
    if (isLast) {
      // The reader will see the function as it is now, so number its values as they are now.
      this.labels = new ValueLabels(this.module);
      this.settings.beforeLast?.();
    }
    this.edits = [];
    this.record('rewrite', fn, reason, this.edits);
    let result: T;
    try {
      result = edit();
    } finally {
      this.edits = undefined;
    }
    if (this.settings.strict && fn) this.requireValid(fn);
    if (isLast) throw new Stopped();
    return result;
  }

  private requireValid(fn: IRFunction): void {
    const [problem] = withFuel(Infinity, () => verifyFunction(fn));
    if (!problem) return;
    invariant(false, `the IR is valid after "${this.lastRewrites().at(-1)}": ${problem.message}`);
  }

  private record(
    kind: Remark['kind'],
    fn: IRFunction | undefined,
    reason: Reason,
    edits: readonly RecordedEdit[] = [],
  ): void {
    // Notes are few, and are shown even when nobody asked for explanations.
    if (!this.settings.explain && kind !== 'note') return;
    if (fn) this.labels.numbersOf(fn);
    const functionId = fn?.id ?? 0;
    const phrases = phrasesOf(reason, this.labels);
    if (kind !== 'rewrite') {
      const key = `${functionId} ${sentenceOf(phrases)}`;
      if (this.said.has(key)) return;
      this.said.add(key);
    }
    this.remarks.push({ kind, functionId, phrases, edits });
  }
}
