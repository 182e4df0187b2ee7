import './pipeline.css';
import { Columns2, SquareTerminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { copyCommand } from '../../state/command';
import { useResults } from '../../state/results';
import { showComparison } from '../../state/view';
import { editCommand, followRunLine, updateWork, useWork } from '../../state/work';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';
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

function compareWith(compare: string | undefined): void {
  updateWork({ compare });
  showComparison();
}

/** Takes the place of the pipeline bar while the text is Machine IR. */
export function MachineBar(): ReactNode {
  const pass = useWork(({ work }) => work.pipeline ?? 'legalizer');
  const flags = useWork(({ work }) => work.flags ?? '');
  const compare = useWork(({ work }) => work.compare);
  const followsRunLine = useWork((state) => state.followsRunLine);
  const error = useResults((results) => results.commandError);
  const runLine = useResults((results) => results.runLine);
  const differsFromRunLine = runLine && (runLine.pipeline !== pass || runLine.flags !== flags);
  const ignored = (followsRunLine && runLine?.ignored) || [];
  const otherCpu = withCpu(flags, cpuIn(flags) === 'gfx900' ? 'tahiti' : 'gfx900');

  return (
    <section className="pipeline-bar machine-bar" aria-label="Command">
      <div className="bar">
        <span className="command-word">llc -run-pass=</span>
        <select
          className="field code"
          aria-label="Machine pass"
          value={pass}
          onChange={(event) => editCommand({ pipeline: event.target.value })}
        >
          <option>legalizer</option>
          <option>none</option>
        </select>
        <CpuPicker name="CPU" flags={flags} onChange={(text) => editCommand({ flags: text })} />
        <CompletingField
          prefix="flags"
          name="Flags of llc"
          placeholder="Such as -O0"
          value={flags}
          isInvalid={error !== undefined}
          onChange={(text) => editCommand({ flags: text })}
          complete={(catalog, value, cursor) =>
            completeFlags({ ...catalog, flags: catalog.llcFlags }, value, cursor)
          }
        />
        {!followsRunLine && differsFromRunLine && (
          <Button label="Use RUN line" onClick={followRunLine} />
        )}
        <Button
          label="Compare"
          icon={Columns2}
          showLabel="wide"
          aria-pressed={compare !== undefined}
          onClick={() => compareWith(compare === undefined ? otherCpu : undefined)}
        />
        <Button
          label="Copy command"
          icon={SquareTerminal}
          showLabel="wide"
          onClick={() => void copyCommand()}
        />
      </div>
      {compare !== undefined && (
        <div className="bar">
          <span className="command-word">compare with</span>
          <CpuPicker name="Second CPU" flags={compare} onChange={compareWith} />
        </div>
      )}
      {error !== undefined && <Banner tone="error">{error}</Banner>}
      {ignored.length > 0 && (
        <Banner tone="warning">
          irlab does not model <code>{ignored.join(' ')}</code> in the RUN line, so the result may
          differ from what <code>llc</code> gives.
        </Banner>
      )}
    </section>
  );
}
