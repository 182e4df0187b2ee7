/* oxlint-disable jsx-a11y/prefer-tag-over-role -- a <select> cannot leave out the rows that are off screen */
import './search-list.css';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useId, useRef, type KeyboardEvent, type ReactNode } from 'react';

const ROW_HEIGHT = 26;
const PAGE = 10;

/** How far each key moves. Home and End are left to a field that has text. */
const MOVES: Readonly<Record<string, number>> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: PAGE,
  PageUp: -PAGE,
  Home: -Infinity,
  End: Infinity,
};

interface Props<Item> {
  /** What a screen reader calls the list. */
  readonly label: string;
  readonly placeholder: string;
  readonly search: string;
  readonly onSearch: (search: string) => void;
  /** Those that match the search. Only those on screen are in the page. */
  readonly items: readonly Item[];
  /** An index, or -1. */
  readonly current: number;
  /** The arrow keys have gone to an item. */
  readonly onMove: (index: number) => void;
  /** It has been clicked, or Enter was pressed. */
  readonly onChoose: (index: number) => void;
  /** Gets the keys that the list has no use for. */
  readonly onKey?: (event: KeyboardEvent) => void;
  readonly children: (item: Item) => ReactNode;
  /** Between the field and the list. */
  readonly above?: ReactNode;
  readonly whenEmpty: string;
}

/** A long list under a search field. Its keys work in both. */
export function SearchList<Item>(props: Props<Item>): ReactNode {
  const { label, placeholder, search, items, current, onChoose } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  });
  useEffect(() => virtualizer.scrollToIndex(Math.max(current, 0)), [current, search, virtualizer]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, target, altKey, ctrlKey, metaKey } = event;
    const isEditing = target instanceof HTMLInputElement && search !== '';
    if (altKey || ctrlKey || metaKey || (isEditing && /^(Home|End|Arrow(Left|Right))$/.test(key)))
      return;
    if (items.length === 0 || !(key in MOVES || key === 'Enter')) return props.onKey?.(event);
    event.preventDefault();
    if (key === 'Enter') onChoose(Math.max(current, 0));
    else props.onMove(Math.min(Math.max(current + MOVES[key], 0), items.length - 1));
  };
  const shown = virtualizer.getVirtualItems();
  const active = shown.some(({ index }) => index === current) ? `${id}-${current}` : undefined;

  return (
    <>
      <input
        className="field search-list-field"
        type="search"
        role="combobox"
        aria-expanded
        aria-controls={id}
        aria-activedescendant={active}
        aria-label={placeholder}
        placeholder={placeholder}
        spellCheck={false}
        autoCapitalize="off"
        value={search}
        onChange={({ target }) => props.onSearch(target.value)}
        onKeyDown={onKeyDown}
      />
      {props.above}
      {items.length === 0 && <p className="search-list-empty muted">{props.whenEmpty}</p>}
      <div
        ref={scroller}
        id={id}
        className="search-list"
        role="listbox"
        aria-label={label}
        aria-activedescendant={active}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div role="presentation" style={{ height: virtualizer.getTotalSize() }}>
          {shown.map(({ index, start }) => (
            // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus -- the list has the focus, and the keys
            <div
              key={index}
              id={`${id}-${index}`}
              role="option"
              aria-selected={index === current}
              aria-posinset={index + 1}
              aria-setsize={items.length}
              style={{ height: ROW_HEIGHT, translate: `0 ${start}px` }}
              onClick={() => onChoose(index)}
            >
              {props.children(items[index])}
            </div>
          ))}
        </div>
      </div>
    </>
  );
}

/** Whether a text has all the words of a search, in any case. */
export function matcherOf(search: string): (text: string) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}
