/** Where candidates are made and judged: clone, apply, verify, test, all in memory. */
import { present } from '../core/support/invariant';
import { inChunks, type Delta, type Language } from './language';
import {
  PIPELINE_DELTA,
  type Chunk,
  type Fault,
  type Outcome,
  type Snapshot,
  type Tester,
} from './protocol';

export interface Candidate<Subject> extends Snapshot {
  /** Belongs to the test, which may change it. */
  readonly subject: Subject;
}

/** Says why a candidate is not interesting. It is put into words only if somebody asks. */
export type Objection = () => string;

export interface Test<Subject> {
  judge(candidate: Candidate<Subject>): Promise<Objection | undefined>;
  /** Whether the verdict depends on the text alone, and not on what was in memory. */
  readonly readsOnlyText: boolean;
  /** Whether it is safe and cheap to show it a candidate that has not been verified yet. */
  readonly takesUnverified: boolean;
}

const UNINTERESTING: Outcome = { kind: 'uninteresting' };

/** How many characters of refused candidates to remember. Different chunks often give one text. */
const MOST_REMEMBERED = 8_000_000;

export class Workbench<Subject> implements Tester {
  private current: Candidate<Subject> | undefined;
  private readonly refused = new Set<string>();
  private remembered = 0;

  constructor(
    private readonly language: Language<Subject>,
    private readonly test: Test<Subject>,
  ) {}

  private get baseline(): Candidate<Subject> {
    return present(this.current, 'the baseline');
  }

  async load({ text, pipeline }: Snapshot): Promise<void> {
    const read = this.current?.text === text ? this.current : this.language.read(text);
    if ('problem' in read) throw new Error(`a baseline does not load: ${read.problem}`);
    this.current = { text, pipeline, subject: read.subject };
  }

  async count(name: string): Promise<number | Fault> {
    const { subject, pipeline } = this.baseline;
    try {
      return name === PIPELINE_DELTA ? pipeline.length : this.delta(name).count(subject);
    } catch (error) {
      return faultOf(error);
    }
  }

  async attempt(name: string, chunks: readonly Chunk[]): Promise<Outcome> {
    let candidate: Candidate<Subject>;
    try {
      candidate = this.make(name, chunks);
    } catch (error) {
      return faultOf(error);
    }
    const { text, pipeline, subject } = candidate;
    if (name !== PIPELINE_DELTA && text === this.baseline.text) {
      return { kind: 'interesting', snapshot: { text, pipeline } };
    }
    const key = `${pipeline.join()}\n${text}`;
    if (this.refused.has(key)) return UNINTERESTING;

    const problem = this.test.takesUnverified ? undefined : this.language.problemWith(subject);
    if (problem) return { kind: 'invalid', detail: problem };
    if (!(await this.test.judge(candidate))) return this.confirm(candidate);
    // Another order of uses can change what a pass does, though the text is the same.
    if (this.test.readsOnlyText) this.remember(key);
    return UNINTERESTING;
  }

  async objectionToBaseline(): Promise<string | undefined> {
    const subject = this.language.clone(this.baseline.subject);
    return (await this.test.judge({ ...this.baseline, subject }))?.();
  }

  private delta(name: string): Delta<Subject> {
    const found = this.language.deltas.find((delta) => delta.name === name);
    return present(found, `the delta ${name}`);
  }

  private make(name: string, chunks: readonly Chunk[]): Candidate<Subject> {
    const { text, pipeline } = this.baseline;
    const subject = this.language.clone(this.baseline.subject);
    if (name === PIPELINE_DELTA) {
      const isDropped = inChunks(chunks, pipeline.length);
      return { text, subject, pipeline: pipeline.filter((step, at) => !isDropped(step, at)) };
    }
    this.delta(name).apply(subject, chunks);
    return { text: this.language.print(subject), subject, pipeline };
  }

  /** The user gets a text, so a winner counts only if it is still one when it is read back. */
  private async confirm(winner: Snapshot): Promise<Outcome> {
    const read = this.language.read(winner.text);
    if ('problem' in read) return { kind: 'invalid', detail: read.problem };
    const { subject } = read;
    const snapshot = { text: this.language.print(subject), pipeline: winner.pipeline };
    const isProven = this.test.readsOnlyText && snapshot.text === winner.text;
    if (!isProven && (await this.test.judge({ ...snapshot, subject }))) return UNINTERESTING;
    return { kind: 'interesting', snapshot };
  }

  private remember(key: string): void {
    this.remembered += key.length;
    if (this.remembered > MOST_REMEMBERED) {
      this.refused.clear();
      this.remembered = key.length;
    }
    this.refused.add(key);
  }
}

function faultOf(error: unknown): Fault {
  return { kind: 'threw', detail: error instanceof Error ? error.message : String(error) };
}
