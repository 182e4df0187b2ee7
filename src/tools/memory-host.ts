import { ToolError, type Host } from './tool';

/** A host whose files and streams are strings. Nothing that runs on it can reach a real file. */
export class MemoryHost implements Host {
  output = '';
  errors = '';

  constructor(
    private readonly input: string,
    readonly files: Map<string, string>,
  ) {}

  readStdin(): Promise<string> {
    return Promise.resolve(this.input);
  }

  readFile(path: string): Promise<string> {
    const text = this.files.get(path) ?? this.files.get(path.replace(/^\.\//, ''));
    if (text !== undefined) return Promise.resolve(text);
    return Promise.reject(new ToolError(`cannot read '${path}': there is no such file`));
  }

  writeFile(path: string, text: string): Promise<void> {
    this.files.set(path, text);
    return Promise.resolve();
  }

  filesIn(path: string): Promise<string[] | undefined> {
    const folder = path.replace(/\/?$/, '/').replace(/^\.\/$/, '');
    const inside = [...this.files.keys()].filter((file) => file.startsWith(folder));
    return Promise.resolve(
      inside.length > 0 ? inside.map((file) => file.slice(folder.length)) : undefined,
    );
  }

  stdout(text: string): void {
    this.output += text;
  }

  stderr(text: string): void {
    this.errors += text;
  }
}
