import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Choice } from '../../link/reduce-fields';
import { passNames, useReduction } from '../../state/reduce/reduction';
import { STATEMENTS } from '../../state/reduce/statements';
import { useResults } from '../../state/results';
import { updateWork } from '../../state/work';
import { Button } from '../controls/Button';
import { Menu, MenuItem } from '../controls/Menu';

const DEFINED: Choice = { kind: 'stays-defined' };

function offers(pass: string): readonly (readonly [label: string, ...added: Choice[]])[] {
  return [
    ['It contains a text', { kind: 'contains', side: 'input', text: '' }],
    ['It matches FileCheck lines', { kind: 'matches', side: 'input', checks: '' }],
    ['A pass changes it', { kind: 'changes', pass }],
    ['A pass makes a certain rewrite', { kind: 'rewrites', pass, reason: '' }],
    ['The pipeline crashes, hangs or gives invalid IR', { kind: 'fails' }],
    ['The pipeline miscompiles it', { kind: 'miscompiles' }, DEFINED],
    ['Its RUN line fails', { kind: 'run-line-fails' }],
    ['It gains no undefined behaviour', DEFINED],
  ];
}

export function isBlank(choice: Choice): boolean {
  return choice.kind === 'contains' && choice.text === '';
}

interface RowProps {
  readonly choice: Choice;
  readonly passes: readonly string[];
  readonly onChange: (choice: Choice) => void;
}

function Subject({ choice, passes, onChange }: RowProps): ReactNode {
  if ('side' in choice) {
    return (
      <select
        className="field"
        aria-label="Where to look"
        value={choice.side}
        onChange={({ target }) =>
          onChange({ ...choice, side: target.value === 'input' ? 'input' : 'output' })
        }
      >
        <option value="input">The input</option>
        <option value="output">The output</option>
      </select>
    );
  }
  if (!('pass' in choice)) return <span>{STATEMENTS[choice.kind]}</span>;
  return (
    <select
      className="field code"
      aria-label="Pass"
      value={choice.pass}
      onChange={({ target }) => onChange({ ...choice, pass: target.value })}
    >
      {[...new Set([...passes, choice.pass])].map((pass) => (
        <option key={pass}>{pass}</option>
      ))}
    </select>
  );
}

function Predicate({ choice, onChange }: RowProps): ReactNode {
  const field = { className: 'field code wide', spellCheck: false };
  switch (choice.kind) {
    case 'contains':
      return (
        <>
          contains
          <input
            {...field}
            aria-label="Text to keep"
            placeholder="type a text, such as sdiv i32"
            value={choice.text}
            onChange={({ target }) => onChange({ ...choice, text: target.value })}
          />
        </>
      );
    case 'matches':
      return (
        <>
          matches
          <textarea
            {...field}
            aria-label="FileCheck lines"
            placeholder="the file’s INTERESTING or CHECK lines"
            rows={Math.min(6, choice.checks.split('\n').length)}
            value={choice.checks}
            onChange={({ target }) => onChange({ ...choice, checks: target.value })}
          />
        </>
      );
    case 'rewrites':
      return (
        <>
          says
          <input
            {...field}
            aria-label="Words of the reason"
            placeholder="words of its reason; * is any text"
            value={choice.reason}
            onChange={({ target }) => onChange({ ...choice, reason: target.value })}
          />
        </>
      );
    default:
      return choice.kind === 'changes' && 'changes it';
  }
}

function setChoices(keep: readonly Choice[]): void {
  updateWork({ keep });
  useReduction.setState({ error: undefined });
}

/** The list of what must stay true. `children` are the buttons that end its last row. */
export function Conditions({
  choices,
  children,
}: {
  readonly choices: readonly Choice[];
  readonly children: ReactNode;
}): ReactNode {
  const passes = passNames(useResults((results) => results.steps));
  const tidiesNames = useReduction((state) => state.tidiesNames);
  const add = (added: readonly Choice[]): void => {
    const isReplaced = (old: Choice): boolean =>
      isBlank(old) || (old.kind in STATEMENTS && added.some(({ kind }) => kind === old.kind));
    setChoices([...choices.filter((old) => !isReplaced(old)), ...added]);
  };
  return (
    <section className="conditions" aria-label="What to keep">
      <h3>Make the module smaller, as long as</h3>
      <ul>
        {choices.map((choice, index) => {
          const onChange = (changed: Choice): void => setChoices(choices.with(index, changed));
          return (
            <li key={index}>
              <div>
                <Subject choice={choice} passes={passes} onChange={onChange} />
                <Predicate choice={choice} passes={passes} onChange={onChange} />
              </div>
              <Button
                label="Remove condition"
                icon={X}
                showLabel="never"
                onClick={() => setChoices(choices.toSpliced(index, 1))}
              />
            </li>
          );
        })}
      </ul>
      <div className="reduce-row">
        <Menu trigger={<Button label="Add condition" icon={Plus} variant="outlined" />}>
          {offers(passes[0] ?? '').map(([label, ...added]) => {
            const lacksPass = passes.length === 0 && 'pass' in added[0];
            return (
              <MenuItem
                key={label}
                label={label}
                onSelect={lacksPass ? undefined : () => add(added)}
              />
            );
          })}
        </Menu>
        <label>
          <input
            type="checkbox"
            checked={tidiesNames}
            onChange={({ target }) => useReduction.setState({ tidiesNames: target.checked })}
          />
          Tidy names
        </label>
        <span className="spacer" />
        {children}
      </div>
    </section>
  );
}
