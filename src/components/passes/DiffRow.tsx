import { diffArrays, type ArrayChange } from 'diff';
import { Tooltip } from 'radix-ui';
import { memo, type ReactNode } from 'react';
import { displayTokens, type Token } from '../../editor/tokens';
import { useDemangled } from '../../state/names';
import { followValue } from '../../state/view';
import type { LineRow, ValueName } from '../../workers/engine/protocol';
import { Demangled } from '../controls/Demangled';
import { useTie } from '../controls/use-tie';

type Side = ValueName['side'];

/** The tokens of a changed line that the other side does not have. */
function differingTokens(own: readonly Token[], other: readonly Token[]): Set<Token> {
  const changesBy = (textOf: (token: Token) => string): ArrayChange<Token>[] =>
    diffArrays([...other], [...own], { comparator: (a, b) => textOf(a) === textOf(b) });
  // Another `!7` or `#0` is most likely renumbering, unless nothing else differs.
  let changes = changesBy(({ text }) => text.replace(/^([!#])\d+$/, '$1'));
  if (changes.length === 1) changes = changesBy(({ text }) => text);
  return new Set(changes.flatMap(({ added, value }) => (added ? value : [])));
}

function valueNameOf({ kind, text }: Token): string | undefined {
  if (kind === 'label') return `%${text.slice(0, -1)}`;
  return kind === 'local' ? text : undefined;
}

/** The IR keeps its mangled names. The pointer finds what they stand for. */
function GlobalName({ name }: { readonly name: string }): ReactNode {
  const demangled = useDemangled(name);
  return demangled === name ? name : <span title={demangled}>{name}</span>;
}

function DiffCell({ row, side }: { readonly row: LineRow; readonly side: Side }): ReactNode {
  const cell = row[side];
  const tie = useTie(cell?.sourceLine);
  if (!cell) return <div className="diff-cell absent" />;
  const tokens = displayTokens(cell.text);
  const other = row.kind === 'changed' ? row[side === 'before' ? 'after' : 'before'] : undefined;
  const differing = other && differingTokens(tokens, displayTokens(other.text));
  const [tone, sign] = side === 'before' ? ['removed', '−'] : ['added', '+'];
  const isChange = row.kind !== 'same';
  return (
    <div className={`diff-cell ${side} ${isChange ? tone : ''}`} {...tie}>
      <span className="number">
        {cell.number}
        {side === 'after' && cell.ids.length > 0 && (
          // It is one of thousands. The keyboard follows a value from the reasons.
          <button
            type="button"
            className="why"
            tabIndex={-1}
            aria-label="Why is this still here?"
            title="Why is this still here?"
            onClick={() => void followValue(cell.ids[0])}
          />
        )}
      </span>
      <span className="sign">{isChange && sign}</span>
      <span className="text">
        {tokens.map((token) => {
          const name = valueNameOf(token);
          return (
            // The keyboard reaches the same through the values named in the reasons.
            <span
              key={token.start}
              role="presentation"
              className={`syntax-${token.kind} ${differing?.has(token) ? 'differs' : ''}`}
              data-value={name}
              onClick={() =>
                name && void followValue({ side, name, section: row.section, part: row.part })
              }
            >
              {token.kind === 'global' ? <GlobalName name={token.text} /> : token.text}
            </span>
          );
        })}
      </span>
    </div>
  );
}

interface Props {
  readonly row: LineRow;
  readonly isSplit: boolean;
  readonly isSpotlit: boolean;
}

export const DiffRow = memo(function DiffRow({ row, isSplit, isSpotlit }: Props): ReactNode {
  const content = (
    <div className={`diff-row ${isSplit ? 'split' : ''} ${isSpotlit ? 'spotlit' : ''}`}>
      {(isSplit || (row.before && row.kind !== 'same')) && <DiffCell row={row} side="before" />}
      {(isSplit || row.after) && <DiffCell row={row} side="after" />}
    </div>
  );
  if (row.causes.length === 0) return content;
  return (
    <Tooltip.Root>
      <Tooltip.Trigger asChild>{content}</Tooltip.Trigger>
      <Tooltip.Portal>
        <Tooltip.Content className="tooltip" side="bottom" sideOffset={2} collisionPadding={8}>
          {row.causes.map((cause, index) => (
            <p key={index}>
              <Demangled>{cause}</Demangled>
            </p>
          ))}
        </Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip.Root>
  );
});
