import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { counted } from '../../core/support/words';
import { useResults } from '../../state/results';
import { showStep } from '../../state/view';
import { WHOLE_MODULE, type RemarkView, type View, type ViewRequest } from '../../workers/protocol';
import { Button } from '../controls/Button';
import { Remark } from './Remark';

/** How many reasons are listed at first, and how many more at each click. */
const PAGE = 200;

interface Props {
  readonly view: View;
  readonly request: ViewRequest;
}

function summaryOf(remarks: readonly RemarkView[]): string {
  const count = (kind: RemarkView['kind']): number => remarks.filter((r) => r.kind === kind).length;
  const misses =
    count('missed') > 0 ? `, ${counted(count('missed'), 'near miss', 'near misses')}` : '';
  return counted(count('rewrite'), 'rewrite') + misses;
}

/** Steps through the rewrites. With `showsReason`, it also says why the current one was made. */
export function RewriteBar(props: Props & { readonly showsReason?: boolean }): ReactNode {
  const { view, request, showsReason } = props;
  const { remarks } = view;
  const rewrites = remarks.filter(({ kind }) => kind === 'rewrite');
  const position = rewrites.findIndex(({ rewrite }) => rewrite === request.rewrite);
  const current = rewrites[position];
  const goTo = (index: number): void => showStep(rewrites[index].step, rewrites[index].rewrite);
  return (
    <div className="bar">
      <Button
        label="Previous rewrite"
        icon={ChevronLeft}
        showLabel="never"
        variant="outlined"
        disabled={position < 1}
        onClick={() => goTo(position - 1)}
      />
      <Button
        label="Next rewrite"
        icon={ChevronRight}
        showLabel="never"
        variant="outlined"
        disabled={position + 1 >= rewrites.length}
        onClick={() => goTo(position + 1)}
      />
      <h3 aria-live="polite">
        {current ? `Rewrite ${position + 1} of ${rewrites.length}` : summaryOf(remarks)}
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
  const [length, setLength] = useState(PAGE);
  const { remarks } = view;
  if (remarks.length === 0) return null;

  const rewrites = remarks.filter(({ kind }) => kind === 'rewrite');
  const numbers = new Map(rewrites.map((remark, index) => [remark, index + 1]));
  const current = rewrites.find(({ rewrite }) => rewrite === request.rewrite);
  const start = current ? Math.max(0, remarks.indexOf(current) - length + 1) : 0;
  const hasManyFunctions = view.function === WHOLE_MODULE && view.functions.length > 1;
  const placeOf = (remark: RemarkView): string => {
    const pass = !request.step && steps.length > 1 && steps[remark.step - 1]?.name;
    return [pass, hasManyFunctions && remark.function].filter(Boolean).join(' · ');
  };

  return (
    <section className="reasons" aria-label="Reasons">
      <RewriteBar view={view} request={request} />
      <ol>
        {remarks.slice(start, start + length).map((remark, index) => (
          <Remark
            key={start + index}
            remark={remark}
            label={String(numbers.get(remark))}
            place={placeOf(remark)}
            isCurrent={remark === current}
          />
        ))}
        {start + length < remarks.length && (
          <li className="remark">
            <Button label="Show more" variant="outlined" onClick={() => setLength(length + PAGE)} />
          </li>
        )}
      </ol>
    </section>
  );
}
