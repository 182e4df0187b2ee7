/**
 * The names of one function or module. A name that is taken gets a number from a counter that all
 * the table's names share, so `%x` and `%y` may become `%x1` and `%y2`.
 */
export class SymbolTable<T> {
  /** A released name keeps its entry: a large `Map` is slow to re-add one key many times. */
  private readonly values = new Map<string, T | undefined>();
  /** The last number handed out. A copy of the function must carry it over. */
  lastSuffix = 0;

  constructor(private readonly separator: string) {}

  get(name: string): T | undefined {
    return this.values.get(name);
  }

  names(): Iterable<string> {
    return [...this.values.keys()].filter((name) => this.get(name));
  }

  /** Enters the value, and returns the name it got. */
  claim(wanted: string, value: T, maxLength = Infinity): string {
    if (wanted === '') return wanted;
    let [name, stem] = [wanted, wanted];
    while (name.length > maxLength || this.values.get(name)) {
      if (name.length > maxLength) stem = stem.slice(0, maxLength - name.length);
      name = `${stem}${this.separator}${++this.lastSuffix}`;
    }
    this.values.set(name, value);
    return name;
  }

  release(name: string): void {
    this.values.set(name, undefined);
  }
}
