/** One run of clang, on files that are in memory. */
import { commands, Exit, type Tree } from '@yowasp/clang';

export interface Outcome {
  /** `crashed` is a failed assertion, or a stack or memory that ran out. */
  readonly ending: 'succeeded' | 'refused' | 'crashed';
  readonly stdout: string;
  readonly stderr: string;
}

export async function invoke(
  args: readonly string[],
  files: Tree,
  program: 'clang' | 'clang++' = 'clang',
): Promise<Outcome> {
  const [out, errors]: BlobPart[][] = [[], []];
  const into =
    (chunks: BlobPart[]) =>
    (bytes: Uint8Array | null): void => {
      if (bytes) chunks.push(bytes.slice());
    };
  const textOf = (chunks: BlobPart[]): Promise<string> => new Blob(chunks).text();
  let ending: Outcome['ending'] = 'succeeded';
  try {
    await commands[program]([...args], files, {
      stdout: into(out),
      stderr: into(errors),
      fetchProgress: () => undefined,
    });
  } catch (error) {
    ending = error instanceof Exit ? 'refused' : 'crashed';
  }
  return { ending, stdout: await textOf(out), stderr: await textOf(errors) };
}
