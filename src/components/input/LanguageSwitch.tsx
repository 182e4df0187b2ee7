import type { ReactNode } from 'react';
import { pipelineForC, reviseWork, useWork } from '../../state/work';

const LANGUAGES = [
  [undefined, 'IR'],
  ['c', 'C'],
  ['c++', 'C++'],
] as const;

/** It says what the text is. The text itself stays. */
export function LanguageSwitch(): ReactNode {
  const language = useWork(({ work }) => work.language);
  return (
    <select
      className="field language-switch"
      aria-label="Language"
      value={language ?? 'IR'}
      onChange={({ target }) => chooseLanguage(LANGUAGES[target.selectedIndex][0])}
    >
      {LANGUAGES.map(([value, label]) => (
        <option key={label} value={value ?? label}>
          {label}
        </option>
      ))}
    </select>
  );
}

/** C with no pipeline would show no change at all. */
export function chooseLanguage(language: 'c' | 'c++' | undefined): void {
  const { work } = useWork.getState();
  reviseWork({ language, pipeline: language ? pipelineForC(work) : work.pipeline });
}
