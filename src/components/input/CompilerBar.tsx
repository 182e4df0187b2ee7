import { FileCode } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { takeIr, useMade } from '../../state/clang/made';
import { IS_READ_ONLY } from '../../state/embedding';
import { updateWork, useWork } from '../../state/work';
import { DEFAULT_TARGET } from '../../workers/clang/protocol';
import { Button } from '../controls/Button';
import { IrLine } from '../controls/IrText';
import { Lines } from '../controls/Lines';
import { valuesOfFlag, withFlag } from '../pipeline/flag-text';

const TARGETS = {
  [DEFAULT_TARGET]: 'x86-64',
  'aarch64-unknown-linux-gnu': 'AArch64',
  'riscv64-unknown-linux-gnu': 'RISC-V',
  'wasm32-wasip1': 'wasm32',
};

/** The target and the flags of clang, and the IR that it has made. */
export default function CompilerBar(): ReactNode {
  const flags = useWork(({ work }) => work.compilerFlags ?? '');
  const ir = useMade((made) => made.ir);
  const [showsIr, setShowsIr] = useState(false);
  const target = valuesOfFlag(flags, '-target').at(-1) ?? DEFAULT_TARGET;
  const setFlags = (text: string): void => updateWork({ compilerFlags: text || undefined });
  return (
    <>
      <div className="bar wraps compiler-bar">
        <select
          className="field"
          aria-label="Target"
          disabled={IS_READ_ONLY}
          value={target}
          onChange={({ target: { value } }) =>
            setFlags(withFlag(flags, '-target', value === DEFAULT_TARGET ? [] : [value]))
          }
        >
          {Object.entries({ [target]: target, ...TARGETS }).map(([triple, name]) => (
            <option key={triple} value={triple}>
              {name}
            </option>
          ))}
        </select>
        <input
          className="field code"
          aria-label="Flags of clang"
          placeholder="Flags of clang"
          spellCheck={false}
          readOnly={IS_READ_ONLY}
          value={flags}
          onChange={(event) => setFlags(event.target.value)}
        />
        <Button
          label="Show IR"
          icon={FileCode}
          aria-pressed={showsIr}
          disabled={!ir}
          onClick={() => setShowsIr(!showsIr)}
        />
        {showsIr && ir && !IS_READ_ONLY && (
          <Button label="Make it the input" variant="outlined" onClick={takeIr} />
        )}
      </div>
      {showsIr && ir && (
        <div className="pane compiled-ir">
          <Lines label="The IR from clang" rows={ir.split('\n')}>
            {(line) => <IrLine text={line || ' '} />}
          </Lines>
        </div>
      )}
    </>
  );
}
