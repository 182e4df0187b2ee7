import type { ReactNode } from 'react';
import { useDemangled } from '../../state/names';
import { useRun } from '../../state/run';
import { shortened } from '../../state/short-names';
import { updateWork, useWork } from '../../state/work';
import type { Parameter } from '../../workers/debugger/protocol';

const MAX_INPUT_ROWS = 4;

function Parameters({ parameters }: { readonly parameters: readonly Parameter[] }): ReactNode {
  const args = useWork(({ work }) => work.args);
  const setArgument = (index: number, text: string): void =>
    updateWork({ args: parameters.map((_, at) => (at === index ? text : (args?.[at] ?? ''))) });
  return parameters.map(({ name, type, placeholder }, index) => (
    <label key={name}>
      <code>
        <span className="syntax-type">{type}</span> {name}
      </code>
      <input
        className="field code"
        placeholder={placeholder}
        title={
          type === 'ptr' ? 'null, "text", i32 [1, 2, 3] or 64 bytes' : 'A value, poison or undef'
        }
        spellCheck={false}
        value={args?.[index] ?? ''}
        onChange={(event) => setArgument(index, event.target.value)}
      />
    </label>
  ));
}

function CommandLine(): ReactNode {
  const argv = useWork(({ work }) => work.argv ?? '');
  return (
    <label className="run-input">
      Command line
      <input
        className="field code"
        placeholder={'-n 3 "two words"'}
        title="The words after the program’s name, quoted as in a shell"
        spellCheck={false}
        value={argv}
        onChange={(event) => updateWork({ argv: event.target.value || undefined })}
      />
    </label>
  );
}

function StandardInput(): ReactNode {
  const stdin = useWork(({ work }) => work.stdin ?? '');
  return (
    <label className="run-input">
      Standard input
      <textarea
        className="field code"
        placeholder="What the program reads"
        rows={stdin.split('\n', MAX_INPUT_ROWS).length}
        spellCheck={false}
        value={stdin}
        onChange={(event) => updateWork({ stdin: event.target.value || undefined })}
      />
    </label>
  );
}

const MAX_NAME_LENGTH = 50;

/** The fields for whatever the chosen function can be given. */
export function Arguments(): ReactNode {
  const report = useRun((state) => state.report);
  const name = shortened(useDemangled(report?.function ?? ''), MAX_NAME_LENGTH);
  if (!report?.function) return null;
  const { parameters, takesCommandLine, readsInput } = report;
  const takesNothing = parameters.length === 0 && !takesCommandLine && !readsInput;
  return (
    <div className="bar wraps run-arguments">
      <code className="syntax-global" title={report.function}>
        {name}
      </code>
      {takesNothing && <span className="muted">needs no arguments</span>}
      <Parameters parameters={parameters} />
      {takesCommandLine && <CommandLine />}
      {readsInput && <StandardInput />}
    </div>
  );
}
