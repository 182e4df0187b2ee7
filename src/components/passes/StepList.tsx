import './step-list.css';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { useMemo, useState, type KeyboardEvent, type ReactNode } from 'react';
import { nameIn } from '../../pipeline/syntax';
import { levelOf } from '../../state/clang/made';
import { useResults } from '../../state/results';
import { showComparison, showPlace, useChosenPlace, useView } from '../../state/view';
import { walkRun } from '../../state/walk';
import { useWork } from '../../state/work';
import { isEventful, rowAt, type Outline, type OutlineRow } from '../../workers/engine/protocol';
import { StepMark } from '../check/StepBadge';
import { Counts } from '../controls/Counts';
import { Demangled } from '../controls/Demangled';
import { matcherOf, SearchList } from '../controls/SearchList';
import { SizeChart } from './SizeChart';

type Item = OutlineRow | 'All' | 'Comparison';

const STATUS_WORDS = {
  idle: 'no change',
  'not run': 'not run',
  'not shown': 'not shown',
  failed: 'failed',
};

export function RowOutcome({ row }: { readonly row: OutlineRow }): ReactNode {
  const isRunning = useResults((results) => results.isRunning);
  const { status, added, removed } = row;
  if (status === 'waiting')
    return <span className="counts muted">{isRunning ? '…' : 'not run'}</span>;
  if (status !== 'changed' && status !== 'uncertain') {
    return (
      <span className={`counts ${status === 'failed' ? 'failed' : 'muted'}`}>
        {STATUS_WORDS[status]}
      </span>
    );
  }
  return added + removed > 0 ? <Counts {...row} /> : <span className="counts muted">changed</span>;
}

function RowName({ row }: { readonly row: OutlineRow }): ReactNode {
  const { pass, alias, unit, why, status } = row;
  const doubt = status === 'uncertain' && 'The log cannot tell which pass made this change.';
  const title = [pass, alias !== pass && alias, unit, why, doubt].filter(Boolean).join('\n');
  // The parameters of a level's passes are not the user's own, and are left to the tooltip.
  const isLevel = useWork(({ work }) => levelOf(work.pipeline) !== undefined);
  const detail = [unit, why && `· ${why}`].filter(Boolean).join(' ');
  return (
    <span className={`name ${isEventful(row) ? '' : 'muted'}`} title={title}>
      {doubt ? <i>{pass}</i> : nameIn(pass)}
      {!doubt && !isLevel && <span className="muted">{pass.slice(nameIn(pass).length)}</span>}
      {detail && (
        <span className="detail">
          {' '}
          <Demangled>{detail}</Demangled>
        </span>
      )}
    </span>
  );
}

/** `87 changed nothing`, and how many of the others there are. */
function foldLabel(rows: readonly OutlineRow[]): string {
  const idle = rows.filter(({ status }) => status === 'idle').length;
  const rest = rows.every(({ status }) => status !== 'not shown') ? 'not run' : 'not shown';
  const parts = [
    idle > 0 && `${idle} changed nothing`,
    rows.length > idle && `${rows.length - idle} ${rest}`,
  ];
  return parts.filter(Boolean).join(', ');
}

function walkSideways(event: KeyboardEvent): void {
  if (event.key !== 'ArrowLeft' && event.key !== 'ArrowRight') return;
  event.preventDefault();
  walkRun(event.key === 'ArrowLeft' ? -1 : 1);
}

interface Props {
  readonly outline: Outline;
  /** Called when a row has been clicked, or chosen with Enter. */
  readonly onDone?: () => void;
}

/** The steps of the chosen function, with the idle ones folded away. */
export function StepList({ outline, onDone }: Props): ReactNode {
  const { rows } = outline;
  const [search, setSearch] = useState('');
  const [showsIdle, setShowsIdle] = useState(false);
  const isComparing = useWork(({ work }) => work.compare !== undefined);
  const showsComparison = useView(({ request }) => request?.compare);
  const place = useChosenPlace();
  const row: OutlineRow | undefined = rows[rowAt(rows, place)];

  const items = useMemo((): Item[] => {
    if (search.trim() === '') {
      const shown = rows.filter((own) => showsIdle || isEventful(own) || own === row);
      return [...(isComparing ? (['Comparison'] as const) : []), 'All', ...shown];
    }
    const matches = matcherOf(search);
    const found = rows.filter(({ pass, alias = '', unit = '' }) =>
      matches(`${pass} ${alias} ${unit}`),
    );
    return [...found.filter(isEventful), ...found.filter((own) => !isEventful(own))];
  }, [rows, search, showsIdle, isComparing, row]);
  const whole = showsComparison ? 'Comparison' : 'All';
  const current = items.indexOf(
    row ?? (place.step ? rows.find(({ step }) => step === place.step) : undefined) ?? whole,
  );
  const show = (index: number): void => {
    const item = items[index];
    if (item === 'Comparison') showComparison();
    else showPlace(item === 'All' ? {} : item);
  };
  const folded = rows.filter((own) => !isEventful(own));
  const Chevron = showsIdle ? ChevronDown : ChevronRight;

  return (
    <nav className="step-list" aria-label="Steps">
      <SearchList
        label="Passes"
        placeholder="Find a pass"
        whenEmpty="No pass here has such a name."
        search={search}
        onSearch={setSearch}
        items={items}
        current={current}
        onMove={show}
        onChoose={(index) => {
          show(index);
          onDone?.();
        }}
        onKey={walkSideways}
        above={<SizeChart outline={outline} current={row} />}
      >
        {(item) =>
          typeof item === 'string' ? (
            <span className="name">{item}</span>
          ) : (
            <>
              <RowName row={item} />
              <StepMark row={item} subject={outline.function} />
              <RowOutcome row={item} />
            </>
          )
        }
      </SearchList>
      {folded.length > 0 && search.trim() === '' && (
        <button
          type="button"
          className="idle-steps"
          aria-expanded={showsIdle}
          onClick={() => setShowsIdle(!showsIdle)}
        >
          <Chevron aria-hidden />
          {foldLabel(folded)}
        </button>
      )}
    </nav>
  );
}
