import { Fragment, useState, type ReactNode } from 'react';
import { useResults } from '../../state/results';
import { editCommand, useWork } from '../../state/work';
import { USER_GROUP } from '../../workers/engine/protocol';
import { Button } from '../controls/Button';
import { ViewSource } from '../pass-source/ViewSource';
import { ChosenPasses } from './ChosenPasses';
import { byCloseness } from './completions';
import rates from './fidelity.generated.json';
import { splitPipeline } from './pipeline-text';

function setParts(parts: readonly string[]): void {
  editCommand({ pipeline: parts.join() });
}

const ON_PROGRAMS = new Map(Object.entries(rates.programs));
const ON_TESTS = new Map(Object.entries(rates.tests));

/** How often the pass gives what LLVM's does, as `npm run conformance` last measured it. */
function MatchRate({ pass }: { readonly pass: string }): ReactNode {
  const rate = ON_PROGRAMS.get(pass) ?? ON_TESTS.get(pass);
  if (!rate) return null;
  const { matched, total, unit, percent } = rate;
  const where = ON_PROGRAMS.has(pass)
    ? 'of programs that were kept out of development'
    : 'in LLVM’s tests';
  return (
    <span
      className="match-rate"
      title={`The same as LLVM 22 on ${matched} of ${total} ${unit} ${where}`}
    >
      {percent}% of {total} match LLVM
    </span>
  );
}

export default function PassPicker(): ReactNode {
  const catalog = useResults((results) => results.catalog);
  const parts = splitPipeline(useWork(({ work }) => work.pipeline ?? ''));
  const [search, setSearch] = useState('');
  const words = search.toLowerCase().split(/\s+/);
  const isFound = (text: string): boolean =>
    words.every((word) => text.toLowerCase().includes(word));
  const presets = (catalog?.presets ?? []).filter(({ name }) =>
    isFound(`${name} -${name.slice(8, 10)} levels`),
  );
  const passes = (catalog?.passes ?? [])
    .filter(({ name, summary, group }) => isFound(`${name} ${summary} ${group}`))
    .sort((a, b) => byCloseness(search.trim().toLowerCase(), a.name, b.name));
  return (
    <>
      <div className="picker-column">
        <input
          className="field"
          type="search"
          aria-label="Search passes"
          placeholder="Search passes"
          // oxlint-disable-next-line jsx-a11y/no-autofocus -- the user has just asked for the picker
          autoFocus
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={({ key }) =>
            key === 'Enter' && passes[0] && setParts([...parts, passes[0].name])
          }
        />
        <div className="picker-list">
          {presets.length > 0 && <h3 className="popup-heading">Levels</h3>}
          {presets.map(({ name, summary }) => (
            <button
              key={name}
              type="button"
              className="popup-item"
              onClick={() => setParts([name])}
            >
              <span className="pass-title">
                <code>{name}</code> <MatchRate pass={name} />
              </span>
              <span className="detail">{summary}</span>
            </button>
          ))}
          {passes.map(({ name, group, summary }, index) => (
            <Fragment key={name}>
              {group !== passes[index - 1]?.group && <h3 className="popup-heading">{group}</h3>}
              <div className="picker-row">
                <button
                  type="button"
                  className="popup-item"
                  onClick={() => setParts([...parts, name])}
                >
                  <span className="pass-title">
                    <code>{name}</code> {group !== USER_GROUP && <MatchRate pass={name} />}
                  </span>
                  <span className="detail">{summary}</span>
                </button>
                <ViewSource name={name} group={group} />
              </div>
            </Fragment>
          ))}
          {passes.length + presets.length === 0 && (
            <p className="popup-item muted">irlab has no such pass.</p>
          )}
        </div>
      </div>
      <div className="picker-column picker-list">
        <h3 className="popup-heading">Your pipeline</h3>
        <ChosenPasses parts={parts} onChange={setParts} />
        <h3 className="popup-heading">Or start from</h3>
        <div className="named-pipelines">
          {catalog?.pipelines.map(({ name, pipeline }) => (
            <Button
              key={name}
              label={name}
              title={pipeline}
              variant="outlined"
              onClick={() => editCommand({ pipeline })}
            />
          ))}
        </div>
      </div>
    </>
  );
}
