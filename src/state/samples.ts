import { notify } from './notices';
import { replaceWork } from './work';
import type { Work } from '../link/work';

/** A file of `public/samples/`. Its first comment line is its title, and the next ones its hint. */
export interface Sample {
  readonly file: string;
  readonly title: string;
  readonly hint: string;
}

/** Filled in by `vite.config.ts`, in the order of the files' names. */
declare const BUILT_IN_SAMPLES: readonly Sample[];
export const SAMPLES = BUILT_IN_SAMPLES;

/** The files of `public/samples/lessons/`. Links hold a lesson's `name`, so it never changes. */
declare const BUILT_IN_LESSONS: readonly (Sample & { readonly name: string })[];
export const LESSONS = BUILT_IN_LESSONS;

/** Gives nothing, and says so, if it cannot be had. */
export async function fetchSample({ file, title }: Sample): Promise<string | undefined> {
  const response = await fetch(`samples/${file}`).catch(() => undefined);
  if (response?.ok) return response.text();
  notify({ tone: 'error', message: `“${title}” could not be loaded. Are you offline?` });
  return undefined;
}

export async function openSample(sample: Sample, announce = true): Promise<void> {
  const source = await fetchSample(sample);
  if (source === undefined) return;
  const { title } = sample;
  const announcement = announce ? `Opened “${title}”.` : undefined;
  const work: Work = sample.file.endsWith('.c')
    ? { source, language: 'c', pipeline: 'default<O2>' }
    : { source };
  replaceWork(work, announcement, { origin: { kind: 'sample', title } });
}
