import type { Edit, LanguageApi } from '../language/protocol';
import LanguageWorker from '../language/language.worker?worker';
import { ignoreEnded, WorkerHandle } from './worker-handle';

/** Past this many, sending the whole text is quicker than replaying them. */
const MAX_EDITS = 50;

/** comlink's own `Remote` turns a promise of a union into a union of promises. */
type RemoteLanguage = {
  [Name in keyof LanguageApi]: (
    ...parameters: Parameters<LanguageApi[Name]>
  ) => Promise<ReturnType<LanguageApi[Name]>>;
};

export type Question<T> = (language: RemoteLanguage) => Promise<T>;

/**
 * Asks the language worker about a text that keeps changing. Typing only notes the edit. The worker
 * hears of it with the next question, and gets one question at a time, so none pile up there.
 */
export class LanguageClient {
  private readonly worker = new WorkerHandle<LanguageApi>(
    () => new LanguageWorker({ name: 'language' }),
    () => this.end(),
  );
  /** The changes since the worker's copy of the text. Absent if it needs the whole text. */
  private unsent: Edit[] | undefined;
  private version = 0;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly currentText: () => string) {}

  /** Without an `edit`, anything may have changed. */
  noteChange(edit?: Edit): void {
    this.version++;
    if (edit && this.unsent && this.unsent.length < MAX_EDITS) this.unsent.push(edit);
    else this.unsent = undefined;
  }

  /**
   * Gives nothing if the text changes before the answer comes, since its offsets would be wrong.
   */
  ask<T>(question: Question<T>, isCancelled: () => boolean): Promise<T | undefined> {
    const { version } = this;
    const isWanted = (): boolean => version === this.version && !isCancelled();
    const answer = this.turn.then(async () => {
      if (!isWanted()) return undefined;
      const result = await this.send(question).catch(ignoreEnded);
      return isWanted() ? result : undefined;
    });
    this.turn = answer.catch(() => undefined);
    return answer;
  }

  private send<T>(question: Question<T>): Promise<T> {
    const { unsent } = this;
    this.unsent = [];
    return this.worker.call((language) => {
      if (!unsent) void language.open(this.currentText());
      else if (unsent.length > 0) void language.change(unsent);
      return question(language);
    });
  }

  end(): void {
    this.worker.end();
    this.unsent = undefined;
  }
}
