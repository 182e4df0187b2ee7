import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import { useRuleReviews, type ReviewedRule } from '../../state/my-pass/rule-reviews';
import { goToPassLine } from '../../state/my-pass/user-pass';
import { VerdictIcon } from '../check/VerdictIcon';

const WORDS = { counterexample: 'wrong', unknown: 'not proved', proved: 'proved' };

function summaryOf(rules: readonly ReviewedRule[]): string {
  const counts = [...Object.entries(WORDS), [undefined, 'to go']].map(([kind, word]) => {
    const count = rules.filter(({ review }) => review?.kind === kind).length;
    return count > 0 && `${count} ${word}`;
  });
  return counts.filter(Boolean).join(', ');
}

function Entry({ text, line, review }: ReviewedRule): ReactNode {
  return (
    <li className={review?.kind === 'counterexample' ? 'error' : undefined}>
      {review ? <VerdictIcon kind={review.kind} /> : <LoaderCircle aria-hidden className="muted" />}
      <div>
        <code>{text}</code> <span>{review?.sentence ?? 'Proving…'}</span>
      </div>
      {line !== undefined && (
        <button type="button" onClick={() => goToPassLine(line)}>{`Line ${line}`}</button>
      )}
    </li>
  );
}

/** What the prover makes of each rule of the pass. Those that are wrong come first. */
export function RuleReviews(): ReactNode {
  const rules = useRuleReviews((state) => state.rules);
  const isWrong = ({ review }: ReviewedRule): number => Number(review?.kind === 'counterexample');
  return (
    <section className="pass-console rule-reviews" aria-label="Rules">
      <div className="bar">
        <h3>Rules</h3>
        <output className="muted">{summaryOf(rules)}</output>
      </div>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls */}
      <ol tabIndex={0} aria-label="The verdict on each rule">
        {rules
          .toSorted((a, b) => isWrong(b) - isWrong(a))
          .map((rule, index) => (
            <Entry key={index} {...rule} />
          ))}
      </ol>
    </section>
  );
}
