import './pipeline.css';
import type { ReactNode } from 'react';
import { firstEngineOf } from '../../link/engines';
import { compareWith } from '../../state/view';
import { editCommand, useWork } from '../../state/work';
import { BuildNotes, BuildSwitch } from './build-parts';
import { CommandError, useFaultyField } from './CommandError';
import { CompareAndCopy, IgnoredFlags, RunLineButton } from './command-parts';
import { CompletingField } from './CompletingField';
import { completeFlags } from './completions';
import { cpuIn, CPUS, withCpu } from './cpus';

interface CpuPickerProps {
  readonly name: string;
  readonly flags: string;
  readonly onChange: (flags: string) => void;
}

function CpuPicker({ name, flags, onChange }: CpuPickerProps): ReactNode {
  const cpu = cpuIn(flags);
  return (
    <select
      className="field code cpu-picker"
      aria-label={name}
      value={cpu}
      onChange={(event) => onChange(withCpu(flags, event.target.value))}
    >
      {!CPUS.some((known) => known.name === cpu) && <option>{cpu}</option>}
      {CPUS.map((known) => (
        <option key={known.name} value={known.name}>{`${known.name} · ${known.summary}`}</option>
      ))}
    </select>
  );
}

/** A real `llc` has more passes than irlab's two. */
function PassField(): ReactNode {
  const pass = useWork(({ work }) => work.pipeline ?? 'legalizer');
  const isOfBuild = useWork(({ work }) => firstEngineOf(work) !== undefined);
  const field = {
    className: 'field code',
    'aria-label': 'Machine pass',
    value: pass,
    onChange: ({ target }: { target: { value: string } }) =>
      editCommand({ pipeline: target.value }),
  };
  if (isOfBuild) return <input {...field} spellCheck={false} />;
  return (
    <select {...field}>
      <option>legalizer</option>
      <option>none</option>
    </select>
  );
}

/** Takes the place of the pipeline bar while the text is Machine IR. */
export function MachineBar(): ReactNode {
  const flags = useWork(({ work }) => work.flags ?? '');
  const compare = useWork(({ work }) => work.compare);
  const faulty = useFaultyField();
  const otherCpu = withCpu(flags, cpuIn(flags) === 'gfx900' ? 'tahiti' : 'gfx900');

  return (
    <section className="pipeline-bar machine-bar" aria-label="Command">
      <div className="bar">
        <span className="command-word">llc -run-pass=</span>
        <PassField />
        <CpuPicker name="CPU" flags={flags} onChange={(text) => editCommand({ flags: text })} />
        <CompletingField
          prefix="flags"
          name="Flags of llc"
          placeholder="Such as -O0"
          value={flags}
          isInvalid={faulty === 'flags'}
          onChange={(text) => editCommand({ flags: text })}
          complete={(catalog, value, cursor) =>
            completeFlags({ ...catalog, flags: catalog.llcFlags }, value, cursor)
          }
        />
        <BuildSwitch />
        <RunLineButton />
        <CompareAndCopy rival={otherCpu} />
      </div>
      {compare !== undefined && (
        <div className="bar">
          <span className="command-word">compare with</span>
          <CpuPicker name="Second CPU" flags={compare} onChange={compareWith} />
          <BuildSwitch isSecond />
        </div>
      )}
      <BuildNotes />
      <CommandError />
      <IgnoredFlags tool="llc" />
    </section>
  );
}
