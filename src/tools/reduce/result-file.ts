/** Where the best result so far is kept, so that ending the run at any moment leaves it whole. */
import { isSearch, type Plan } from '../../reduce/protocol';
import type { Host } from '../tool';

/** A search of the text takes less time than writing it, so its gains are written in batches. */
const MILLISECONDS_PER_BATCH = 100;

export class ResultFile {
  private readonly pause: number;
  private written: string | undefined;
  private writtenAt = -Infinity;

  constructor(
    private readonly path: string,
    { conditions }: Plan,
    private readonly host: Host,
  ) {
    this.pause = conditions.every(isSearch) ? MILLISECONDS_PER_BATCH : 0;
  }

  /** Call at every step, since a text that has to wait is written by a later call. */
  async offer(text: string): Promise<void> {
    if (this.pause === 0 || Date.now() - this.writtenAt >= this.pause) await this.write(text);
  }

  async write(text: string): Promise<void> {
    const { path, host } = this;
    if (path === '-' || text === this.written) return;
    await host.writeFile(path, text);
    this.written = text;
    this.writtenAt = Date.now();
  }
}
