/** Which analyses answer alias questions, as `opt -aa-pipeline=` chooses. */
import type { AliasAnalysisName, Module } from '../../ir/module';
import { didYouMean } from '../../support/nearest-names';
import { BASIC } from './basic';
import { GLOBALS } from './globals';
import type { AliasProvider } from './provider';
import { SCOPED_NOALIAS } from './scopes';
import { TYPE_BASED } from './tbaa';

const PROVIDERS: Readonly<Record<AliasAnalysisName, AliasProvider>> = {
  'basic-aa': BASIC,
  'scoped-noalias-aa': SCOPED_NOALIAS,
  tbaa: TYPE_BASED,
  'globals-aa': GLOBALS,
};

const DEFAULT_PIPELINE = Object.keys(PROVIDERS) as readonly AliasAnalysisName[];
const DEFAULT_PROVIDERS = Object.values(PROVIDERS);

/** `default`, or names with commas between them, or nothing. The result is for `Module`. */
export function parseAliasPipeline(
  text: string,
): { readonly names: readonly AliasAnalysisName[] } | { readonly error: string } {
  if (text === 'default') return { names: DEFAULT_PIPELINE };
  const names: AliasAnalysisName[] = [];
  for (const word of text === '' ? [] : text.split(',')) {
    const name = DEFAULT_PIPELINE.find((known) => known === word);
    if (!name) {
      const advice = didYouMean(word, DEFAULT_PIPELINE);
      return { error: `'${word}' is not an alias analysis that irlab has${advice}` };
    }
    names.push(name);
  }
  return { names };
}

/** In the order in which they are asked. */
export function providersFor({ aliasAnalyses }: Module): readonly AliasProvider[] {
  return aliasAnalyses?.map((name) => PROVIDERS[name]) ?? DEFAULT_PROVIDERS;
}
