import { useCombobox } from 'downshift';
import { useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import { useResults } from '../../state/results';
import type { Catalog } from '../../workers/engine/protocol';
import type { Completion } from './completions';

interface Props {
  /** What stands in front of the field, and what a screen reader calls it. */
  readonly prefix: string;
  readonly name: string;
  readonly placeholder: string;
  readonly value: string;
  readonly isInvalid?: boolean;
  readonly onChange: (value: string) => void;
  readonly complete: (catalog: Catalog, value: string, cursor: number) => Completion[];
}

/** A one-line field that offers completions for the word at the cursor. */
export function CompletingField(props: Props): ReactNode {
  const { prefix, name, placeholder, value, isInvalid, onChange, complete } = props;
  const catalog = useResults((results) => results.catalog);
  const input = useRef<HTMLInputElement>(null);
  const chosen = useRef<Completion>(null);
  const [cursor, setCursor] = useState(0);
  const items = catalog ? complete(catalog, value, cursor) : [];

  useLayoutEffect(() => {
    if (chosen.current)
      input.current?.setSelectionRange(chosen.current.cursor, chosen.current.cursor);
    chosen.current = null;
  }, [value]);

  const { isOpen, getLabelProps, getInputProps, getMenuProps, getItemProps } = useCombobox({
    items,
    inputValue: value,
    selectedItem: null,
    defaultHighlightedIndex: 0,
    itemToString: (item) => item?.text ?? '',
    // Leaving the field must not take the highlighted completion.
    stateReducer: (state, { type, changes }) =>
      type === useCombobox.stateChangeTypes.InputBlur ? { ...state, isOpen: false } : changes,
    onSelectedItemChange: ({ selectedItem }) => {
      if (!selectedItem) return;
      chosen.current = selectedItem;
      setCursor(selectedItem.cursor);
      onChange(selectedItem.value);
    },
  });

  return (
    <div className="completing-field">
      <label {...getLabelProps()}>{prefix}</label>
      <input
        className="field code"
        placeholder={placeholder}
        spellCheck={false}
        autoCapitalize="off"
        aria-invalid={isInvalid}
        {...getInputProps({
          ref: input,
          'aria-label': name,
          onChange: ({ currentTarget }) => {
            setCursor(currentTarget.selectionStart ?? 0);
            onChange(currentTarget.value);
          },
          onSelect: ({ currentTarget }) => setCursor(currentTarget.selectionStart ?? 0),
        })}
      />
      <ul className="popup" {...getMenuProps({ 'aria-label': `Completions of ${name}` })}>
        {isOpen &&
          items.map((item, index) => (
            <li key={item.text} className="popup-item" {...getItemProps({ item, index })}>
              <code>{item.text}</code>
              <span className="detail">{item.summary}</span>
            </li>
          ))}
      </ul>
    </div>
  );
}
