/**
 * Lets the editor's Undo and Redo move between pieces of work, and not only between their texts.
 * Monaco numbers the states of a text, and comes back to a state's number when it undoes or redoes.
 */
import type { OpenWork } from '../state/work';
import type { monaco } from './monaco';

/** A step of the editor's history in which other work was opened. */
interface Opening {
  before: OpenWork;
  /** Known once the step has been undone. */
  after?: OpenWork;
}

export class WorkHistory {
  /** By the state that each step starts from. */
  private readonly openings = new Map<number, Opening>();
  private state: number;
  private stateAfterOpening: number | undefined;

  constructor(private readonly model: monaco.editor.ITextModel) {
    this.state = model.getAlternativeVersionId();
  }

  /** Whether opening the work is what Undo would take back. */
  get isJustOpened(): boolean {
    return this.state === this.stateAfterOpening;
  }

  /** Notes an edit. With `replaced`, it put other work in the place of that. */
  edited(replaced?: OpenWork): void {
    if (replaced) this.openings.set(this.state, { before: replaced });
    else this.openings.delete(this.state);
    this.state = this.model.getAlternativeVersionId();
    if (replaced) this.stateAfterOpening = this.state;
  }

  /** Gives the work to go back to, if the step that was undone had opened `current`. */
  undone(current: OpenWork): OpenWork | undefined {
    this.state = this.model.getAlternativeVersionId();
    const opening = this.openings.get(this.state);
    if (opening) opening.after = current;
    return opening?.before;
  }

  redone(current: OpenWork): OpenWork | undefined {
    const opening = this.openings.get(this.state);
    this.state = this.model.getAlternativeVersionId();
    if (opening) opening.before = current;
    return opening?.after;
  }
}
