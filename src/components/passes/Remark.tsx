import { ChevronDown, ChevronRight, CircleSlash, Shrink, TriangleAlert } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { reduceToRewrite } from '../../state/reduce/reduction';
import { followValue, showPlace, showValue } from '../../state/view';
import type { Phrase, RemarkView } from '../../workers/engine/protocol';
import { Button } from '../controls/Button';
import { Demangled } from '../controls/Demangled';
import { RuleLink } from '../pass-source/RuleLink';
import { Ledgers } from './Ledgers';
import { useTie } from '../controls/use-tie';

function scrollIntoSight(element: Element | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

function PhraseText({
  text,
  valueId,
  source,
  pass,
}: Phrase & { readonly pass: string }): ReactNode {
  if (source !== undefined) return <RuleLink pass={pass} text={text} source={source} />;
  if (valueId === undefined) return text;
  return (
    <button
      type="button"
      className="value-link"
      title="Show its line. With Shift, follow it through the pipeline."
      onClick={({ shiftKey }) => (shiftKey ? void followValue(valueId) : showValue(valueId))}
    >
      {text.startsWith('the ') ? (
        <Demangled>{text}</Demangled>
      ) : (
        <code>
          <Demangled>{text}</Demangled>
        </code>
      )}
    </button>
  );
}

function Marker({
  remark,
  label,
  canStep = true,
}: Pick<Props, 'remark' | 'label' | 'canStep'>): ReactNode {
  const { kind } = remark;
  if (kind === 'rewrite') {
    const title = 'Show only this rewrite';
    return (
      <button
        type="button"
        className="marker"
        title={title}
        disabled={!canStep}
        onClick={() => showPlace(remark)}
      >
        {label}
      </button>
    );
  }
  const Icon = kind === 'missed' ? CircleSlash : TriangleAlert;
  return (
    <span className="marker" title={kind === 'missed' ? 'A near miss' : 'A note'}>
      <Icon aria-label={kind === 'missed' ? 'Near miss' : 'Note'} />
    </span>
  );
}

interface Props {
  readonly remark: RemarkView;
  /** What the button of a rewrite says. */
  readonly label: string;
  /** The pass and function, where the view does not already say. */
  readonly place: string;
  readonly isCurrent?: boolean;
  readonly canStep?: boolean;
  readonly children?: ReactNode;
}

/** One reason, with its values linked to their lines. */
export function Remark({ remark, label, place, isCurrent, canStep, children }: Props): ReactNode {
  const item = useRef<HTMLLIElement>(null);
  const [isItemized, setItemized] = useState(false);
  const { ledgers, sourceLine } = remark;
  const tie = useTie(sourceLine);
  useEffect(() => {
    if (isCurrent) item.current?.scrollIntoView({ block: 'nearest' });
  }, [isCurrent]);
  if (remark.kind === 'output') {
    return (
      <li className="remark">
        <pre>{remark.phrases[0].text}</pre>
      </li>
    );
  }
  return (
    <>
      <li ref={item} className={`remark ${remark.kind}`} aria-current={isCurrent} {...tie}>
        <Marker remark={remark} label={label} canStep={canStep} />
        <p>
          {remark.phrases.map((phrase, index) => (
            <PhraseText key={index} {...phrase} pass={remark.pass} />
          ))}
          {sourceLine && <span className="place">line {sourceLine}</span>}
          {place && (
            <span className="place" title={place}>
              <Demangled>{place}</Demangled>
            </span>
          )}
        </p>
        {children}
        {ledgers && (
          <Button
            label="Account"
            icon={isItemized ? ChevronDown : ChevronRight}
            showLabel="wide"
            aria-expanded={isItemized}
            onClick={() => setItemized(!isItemized)}
          />
        )}
        {remark.kind === 'rewrite' && (
          <Button
            label="Reduce to this rewrite"
            icon={Shrink}
            showLabel="never"
            onClick={() => reduceToRewrite(remark)}
          />
        )}
      </li>
      {ledgers && isItemized && (
        <li ref={scrollIntoSight}>
          <Ledgers ledgers={ledgers} />
        </li>
      )}
    </>
  );
}
