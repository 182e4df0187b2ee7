/** Where candidates are made and judged: clone, apply, verify, test, all in memory. */
import { keepPasses, parseElements, passesIn, textOfElements } from '../pipeline/syntax';
import { present } from '../core/support/invariant';
import { inChunks, type Delta, type Language } from './language';
import {
  keyOf,
  PIPELINE_DELTA,
  type Chunk,
  type Fault,
  type Outcome,
  type Snapshot,
  type Tester,
} from './protocol';

export interface Candidate<Subject> extends Snapshot {
  /** Belongs to the test, which may change it unless it reads only the text. */
  readonly subject: Subject;
}

/** Says why a candidate is not interesting. It is put into words only if somebody asks. */
export type Objection = () => string;

export interface Test<Subject> {
  judge(candidate: Candidate<Subject>): Promise<Objection | undefined>;
  /** Whether the verdict depends on the text alone, and not on what was in memory. */
  readonly readsOnlyText: boolean;
  /** Whether it is a mere search of the text. Its winners are read back when a delta ends. */
  readonly onlySearches: boolean;
}

const UNINTERESTING: Outcome = { kind: 'uninteresting' };

/** How many characters of refused candidates to remember. Different chunks often give one text. */
const MAX_REMEMBERED = 8_000_000;

export class Workbench<Subject> implements Tester {
  private readonly refused = new Set<string>();
  private remembered = 0;

  constructor(
    private readonly language: Language<Subject>,
    private readonly test: Test<Subject>,
    private baseline: Candidate<Subject>,
  ) {}

  async load({ text, pipeline }: Snapshot): Promise<string | undefined> {
    const read = this.baseline.text === text ? this.baseline : this.language.read(text);
    if ('problem' in read) return read.problem;
    this.baseline = { text, pipeline, subject: read.subject };
    return undefined;
  }

  async count(name: string): Promise<number | Fault> {
    const { subject, pipeline } = this.baseline;
    try {
      return name === PIPELINE_DELTA
        ? passesIn(parseElements(pipeline.join())).length
        : this.delta(name).count(subject);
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
    // A change that does not show in the text cannot spoil it, and need not be tried again.
    if (name !== PIPELINE_DELTA && text === this.baseline.text) {
      return { kind: 'interesting', snapshot: { text, pipeline } };
    }
    const key = keyOf(candidate);
    if (this.refused.has(key)) return UNINTERESTING;

    // A search of the text costs less than verifying, and most candidates fail it.
    const { onlySearches, readsOnlyText } = this.test;
    if (onlySearches && (await this.test.judge(candidate))) return this.refuse(key);
    const problem = this.language.problemWith(subject);
    if (problem) return { kind: 'invalid', detail: problem };
    if (onlySearches) return { kind: 'interesting', snapshot: { text, pipeline } };
    if (!(await this.test.judge(candidate))) return this.confirm(candidate);
    // Another order of uses can change what a pass does, though the text is the same.
    return readsOnlyText ? this.refuse(key) : UNINTERESTING;
  }

  async objectionToBaseline(): Promise<string | undefined> {
    const { subject: own } = this.baseline;
    const subject = this.test.readsOnlyText ? own : this.language.clone(own);
    return (await this.test.judge({ ...this.baseline, subject }))?.();
  }

  private delta(name: string): Delta<Subject> {
    const found = this.language.deltas.find((delta) => delta.name === name);
    return present(found, `the delta ${name}`);
  }

  private make(name: string, chunks: readonly Chunk[]): Candidate<Subject> {
    const { text, pipeline, subject } = this.baseline;
    const { clone } = this.language;
    if (name === PIPELINE_DELTA) {
      const elements = parseElements(pipeline.join());
      const passes = passesIn(elements);
      const dropped = new Set(passes.filter(inChunks(chunks, passes.length)));
      const kept = keepPasses(elements, (pass) => !dropped.has(pass));
      const shorter = kept.map((element) => textOfElements([element]));
      return { text, subject: clone(subject), pipeline: shorter };
    }
    const changed = this.delta(name).applied(subject, chunks, clone);
    return { text: this.language.print(changed), subject: changed, pipeline };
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

  private refuse(key: string): Outcome {
    this.remembered += key.length;
    if (this.remembered > MAX_REMEMBERED) {
      this.refused.clear();
      this.remembered = key.length;
    }
    this.refused.add(key);
    return UNINTERESTING;
  }
}

function faultOf(error: unknown): Fault {
  return { kind: 'threw', detail: error instanceof Error ? error.message : String(error) };
}
