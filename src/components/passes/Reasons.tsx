import { ChevronLeft, ChevronRight } from 'lucide-react';
import { memo, useDeferredValue, type ReactNode } from 'react';
import { counted } from '../../core/support/words';
import { useResults } from '../../state/results';
import { showMoreReasons, showPlace } from '../../state/view';
import { WHOLE_MODULE, type RemarkView, type View } from '../../workers/engine/protocol';
import { Button } from '../controls/Button';
import { Demangled } from '../controls/Demangled';
import { Remark } from './Remark';

interface Props {
  readonly view: View;
}

function summaryOf({ rewriteCount, missCount }: View['reasons']): string {
  const misses = missCount > 0 ? `, ${counted(missCount, 'near miss', 'near misses')}` : '';
  return counted(rewriteCount, 'rewrite') + misses;
}

/** Steps through the rewrites. With `showsReason`, it also says why the current one was made. */
export function RewriteBar(props: Props & { readonly showsReason?: boolean }): ReactNode {
  const { view, showsReason } = props;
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
        onClick={() => previous && showPlace(previous)}
      />
      <Button
        label="Next rewrite"
        icon={ChevronRight}
        showLabel="never"
        variant="outlined"
        disabled={!next || !canStep}
        onClick={() => next && showPlace(next)}
      />
      <h3 aria-live="polite">
        {current ? `Rewrite ${current.number} of ${rewriteCount}` : summaryOf(view.reasons)}
      </h3>
      {showsReason && current ? (
        <p className="reason">
          <Demangled>{current.phrases.map(({ text }) => text).join('')}</Demangled>
        </p>
      ) : (
        <span className="spacer" />
      )}
      {current && (
        <Button
          label="Show the whole pass"
          onClick={() => showPlace({ ...view.place, rewrite: undefined })}
        />
      )}
    </div>
  );
}

const ReasonList = memo(function ReasonList({ view }: Props): ReactNode {
  const hasManySteps = useResults(({ steps }) => steps.length > 1);
  const { listed, current, hasMore } = view.reasons;
  const hasManyFunctions = view.function === WHOLE_MODULE && view.functions.length > 1;
  const placeOf = (remark: RemarkView): string => {
    const pass = !view.place.step && hasManySteps && remark.pass;
    return [pass, hasManyFunctions && remark.function].filter(Boolean).join(' · ');
  };
  return (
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
  );
});

/** The reasons for what the diff shows, and the controls that step through the rewrites. */
export function Reasons({ view }: Props): ReactNode {
  // The diff does not wait for hundreds of reasons to be drawn.
  const drawn = useDeferredValue(view);
  if (view.reasons.listed.length === 0) return null;
  return (
    <section className="reasons" aria-label="Reasons">
      <RewriteBar view={view} />
      <ReasonList view={drawn} />
    </section>
  );
}
