import { notify } from './notices';
import { replaceWork } from './work';

/** A file of `public/samples/`. Its first comment line is its title, and the next ones its hint. */
export interface Sample {
  readonly file: string;
  readonly title: string;
  readonly hint: string;
}

/** Filled in by `vite.config.ts`, in the order of the files' names. */
declare const BUILT_IN_SAMPLES: readonly Sample[];
export const SAMPLES = BUILT_IN_SAMPLES;

export async function openSample({ file, title }: Sample, announce = true): Promise<void> {
  const response = await fetch(`samples/${file}`).catch(() => undefined);
  if (!response?.ok) {
    notify({
      tone: 'error',
      message: `The sample “${title}” could not be loaded. Are you offline?`,
    });
    return;
  }
  replaceWork({ source: await response.text() }, announce ? `Opened “${title}”.` : undefined);
}
