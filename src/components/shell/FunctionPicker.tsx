import { ChevronDown } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { counted } from '../../core/support/words';
import { useDemangled, useDemangler } from '../../state/names';
import { shortened } from '../../state/short-names';
import { showFunction, useView } from '../../state/view';
import { useWork } from '../../state/work';
import { WHOLE_MODULE, type FunctionInfo, type View } from '../../workers/engine/protocol';
import { Counts } from '../controls/Counts';
import { Popup } from '../controls/Popup';
import { matcherOf, SearchList } from '../controls/SearchList';
import { useIsNarrow } from '../controls/use-media';
import { useShortcut } from '../controls/use-shortcut';
import { useSoleFunction } from './sole-function';

/** About as many characters as fit. */
const NAME_LENGTHS = { row: 46, button: 28 };

const WHOLE: FunctionInfo = { name: WHOLE_MODULE, added: 0, removed: 0, changeCount: 0 };

function labelOf(name: string): string {
  return name === WHOLE_MODULE ? 'Whole module' : name;
}

/** Those that the view changes, then those that other steps change, then the rest. */
function rankOf({ added, removed, changeCount }: FunctionInfo): number {
  if (added + removed > 0) return 0;
  return changeCount > 0 ? 1 : 2;
}

function Outcome({ item, view }: { readonly item: FunctionInfo; readonly view: View }): ReactNode {
  if (item === WHOLE)
    return <span className="counts muted">{counted(view.functions.length, 'function')}</span>;
  if (rankOf(item) === 0) return <Counts {...item} />;
  const elsewhere = view.place.step ? 'changed in other steps' : 'changed back';
  const otherwise = view.isFirstLook || !view.isComplete ? '' : 'no change';
  return <span className="counts muted">{item.changeCount > 0 ? elsewhere : otherwise}</span>;
}

interface Props {
  readonly view: View;
  readonly chosen: string;
  readonly offersModule: boolean;
  readonly onChoose: (name: string) => void;
}

function FunctionList({ view, chosen, offersModule, onChoose }: Props): ReactNode {
  const { functions } = view;
  const demangled = useDemangler(useMemo(() => functions.map(({ name }) => name), [functions]));
  const [search, setSearch] = useState('');
  const [pointed, setPointed] = useState(chosen);
  const items = useMemo(() => {
    const matches = matcherOf(search);
    const wanted = search.trim().replace(/^@/, '').toLowerCase();
    // A name that is typed in full wins.
    const isExact = ({ name }: FunctionInfo): number =>
      Number(
        demangled(name)
          .replace(/^@|\(.*/g, '')
          .toLowerCase() === wanted,
      );
    const found = functions
      .filter(({ name }) => matches(`${name} ${demangled(name)}`))
      .map((item) => ({ item, order: rankOf(item) - (wanted && isExact(item) ? 3 : 0) }))
      .sort((a, b) => a.order - b.order)
      .map(({ item }) => item);
    if (!offersModule || !matches(`${WHOLE_MODULE} ${labelOf(WHOLE_MODULE)}`)) return found;
    return wanted ? [...found, WHOLE] : [WHOLE, ...found];
  }, [functions, demangled, search, offersModule]);
  return (
    <SearchList
      label="Functions"
      placeholder="Find a function"
      whenEmpty="No function has such a name."
      search={search}
      onSearch={(text) => {
        setSearch(text);
        setPointed('');
      }}
      items={items}
      current={Math.max(
        items.findIndex(({ name }) => name === pointed),
        0,
      )}
      onMove={(index) => setPointed(items[index].name)}
      onChoose={(index) => onChoose(items[index].name)}
    >
      {(item) => (
        <>
          <code
            className="name"
            title={item === WHOLE ? undefined : `${demangled(item.name)}\n${item.name}`}
          >
            {shortened(demangled(labelOf(item.name)), NAME_LENGTHS.row)}
          </code>
          <Outcome item={item} view={view} />
        </>
      )}
    </SearchList>
  );
}

export function FunctionPicker(): ReactNode {
  const view = useView((state) => state.view);
  const sole = useSoleFunction(({ name }) => name);
  const wanted = useWork(({ work }) => work.function);
  const [isOpen, setOpen] = useState(false);
  useShortcut('@', () => setOpen(true));
  // A choice shows at once, and not only when the tab has caught up with it.
  const isKnown = view?.functions.some(({ name }) => name === wanted);
  const chosen = (isKnown ? wanted : undefined) ?? sole ?? view?.function ?? WHOLE_MODULE;
  const label = useDemangled(labelOf(chosen));
  // Where the tabs need the room, a choice between one function and its module is not worth it.
  const fewest = useIsNarrow() ? 2 : 1;
  if (!view || view.functions.length < fewest) return null;
  const trigger = (
    <button
      type="button"
      className="field code function-picker"
      aria-label={`Function: ${label}`}
      aria-keyshortcuts="@"
      title={`${label}\nPress @ to choose a function`}
    >
      <span>{shortened(label, NAME_LENGTHS.button)}</span>
      <ChevronDown aria-hidden />
    </button>
  );
  const choose = (name: string): void => {
    setOpen(false);
    showFunction(name);
  };
  return (
    <Popup
      trigger={trigger}
      label="Choose a function"
      className="with-list"
      isOpen={isOpen}
      onOpenChange={setOpen}
    >
      <FunctionList
        view={view}
        chosen={chosen}
        offersModule={sole === undefined}
        onChoose={choose}
      />
    </Popup>
  );
}
