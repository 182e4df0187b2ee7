import type { ReactNode } from 'react';
import { findLine } from '../../core/support/find-line';
import { namesIn, userPassNames } from '../../state/my-pass/report';
import { goToPassLine } from '../../state/my-pass/user-pass';
import { useResults } from '../../state/results';
import { useWork } from '../../state/work';
import { SourceDialog } from './SourceDialog';

interface Props {
  /** As it stands in the pipeline. */
  readonly pass: string;
  readonly text: string;
  /** Its first line, as it is written. */
  readonly source: string;
}

/** A rule in a reason. It leads to its line, in the source of a built-in pass or in My pass. */
export function RuleLink({ pass, text, source }: Props): ReactNode {
  const [name] = namesIn(pass);
  const isOwn = useResults(({ catalog }) => userPassNames(catalog).includes(name));
  const goToOwn = (): void =>
    goToPassLine(findLine(useWork.getState().work.pass ?? '', source) ?? 1);
  const link = (
    <button
      type="button"
      className="value-link rule-link"
      title="Show the rule in the source of the pass"
      onClick={isOwn ? goToOwn : undefined}
    >
      <code>{text}</code>
    </button>
  );
  if (isOwn) return link;
  return (
    <SourceDialog pass={name} line={source}>
      {link}
    </SourceDialog>
  );
}
