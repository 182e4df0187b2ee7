import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../../core/support/words';
import { useResults } from '../../state/results';
import { showMoreReasons, showStep } from '../../state/view';
import {
  WHOLE_MODULE,
  type RemarkView,
  type View,
  type ViewRequest,
} from '../../workers/engine/protocol';
import { Button } from '../controls/Button';
import { Remark } from './Remark';

interface Props {
  readonly view: View;
  readonly request: ViewRequest;
}

function summaryOf({ rewriteCount, missCount }: View['reasons']): string {
  const misses = missCount > 0 ? `, ${counted(missCount, 'near miss', 'near misses')}` : '';
  return counted(rewriteCount, 'rewrite') + misses;
}

/** Steps through the rewrites. With `showsReason`, it also says why the current one was made. */
export function RewriteBar(props: Props & { readonly showsReason?: boolean }): ReactNode {
  const { view, request, showsReason } = props;
  const { current, previous, next, rewriteCount } = view.reasons;
  // A first look numbers the rewrites of its function alone, so there they cannot be stepped yet.
  const canStep = !view.isFirstLook;
  return (
    <div className="bar">
      <Button
        label="Previous rewrite"
        icon={ChevronLeft}
        showLabel="never"
        variant="outlined"
        disabled={!previous || !canStep}
        onClick={() => showStep(previous?.step, previous?.rewrite)}
      />
      <Button
        label="Next rewrite"
        icon={ChevronRight}
        showLabel="never"
        variant="outlined"
        disabled={!next || !canStep}
        onClick={() => showStep(next?.step, next?.rewrite)}
      />
      <h3 aria-live="polite">
        {current ? `Rewrite ${current.number} of ${rewriteCount}` : summaryOf(view.reasons)}
      </h3>
      {showsReason && current ? (
        <p className="reason">{current.phrases.map(({ text }) => text).join('')}</p>
      ) : (
        <span className="spacer" />
      )}
      {current && <Button label="Show the whole pass" onClick={() => showStep(request.step)} />}
    </div>
  );
}

/** The reasons for what the diff shows, and the controls that step through the rewrites. */
export function Reasons({ view, request }: Props): ReactNode {
  const steps = useResults((results) => results.steps);
  const { listed, current, hasMore } = view.reasons;
  if (listed.length === 0) return null;

  const hasManyFunctions = view.function === WHOLE_MODULE && view.functions.length > 1;
  const placeOf = (remark: RemarkView): string => {
    const pass = !request.step && steps.length > 1 && steps[remark.step - 1]?.name;
    return [pass, hasManyFunctions && remark.function].filter(Boolean).join(' · ');
  };

  return (
    <section className="reasons" aria-label="Reasons">
      <RewriteBar view={view} request={request} />
      <ol>
        {listed.map((remark, index) => (
          <Remark
            key={remark.number ?? `remark ${index}`}
            remark={remark}
            label={String(remark.number)}
            place={placeOf(remark)}
            isCurrent={current !== undefined && remark.number === current.number}
            canStep={!view.isFirstLook}
          />
        ))}
        {hasMore && (
          <li className="remark">
            <Button label="Show more" variant="outlined" onClick={showMoreReasons} />
          </li>
        )}
      </ol>
    </section>
  );
}
