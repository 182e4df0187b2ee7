/** Results that took long to get, kept through a reload. Each browser tab has its own. */
import { createStore, delMany, get, keys, set, type UseStore } from 'idb-keyval';
import * as v from 'valibot';
import { IS_EMBEDDED } from '../embedding';
import { reportStorageFailure, tabStorage } from './storage';

/** How many tabs' records are kept. The keys are times, so the oldest come first. */
const MAX_RECORDS = 8;

export class TabRecord<Value> {
  private readonly database: UseStore;
  private ownKey: number | undefined;

  constructor(
    private readonly name: string,
    private readonly schema: v.GenericSchema<unknown, Value>,
  ) {
    this.database = createStore(`${name}s`, 'runs');
  }

  /** What this tab had before a reload. With `orNewest`, a new tab gets the newest of any. */
  async read(orNewest = false): Promise<Value | undefined> {
    if (IS_EMBEDDED) return undefined;
    try {
      const own = Number(tabStorage.getItem(this.name));
      const key = own || (orNewest && (await keys(this.database)).at(-1));
      const parsed = v.safeParse(this.schema, key && (await get(key, this.database)));
      return parsed.success ? parsed.output : undefined;
    } catch (error) {
      return reportStorageFailure(error);
    }
  }

  save(value: Value): void {
    if (!IS_EMBEDDED) this.write(value).catch(reportStorageFailure);
  }

  private async write(value: Value): Promise<void> {
    const isNew = this.ownKey === undefined;
    const key = (this.ownKey ??= Date.now());
    await set(key, value, this.database);
    tabStorage.setItem(this.name, String(key));
    if (isNew) await delMany((await keys(this.database)).slice(0, -MAX_RECORDS), this.database);
  }
}
