import type { ReactNode } from 'react';
import { chooseEngine } from '../../state/clang/made';
import { updateWork, useWork } from '../../state/work';

export function EngineSwitch(): ReactNode {
  const engine = useWork(({ work }) => (work.compare === undefined ? work.engine : undefined));
  const choose = (value: string): void => {
    updateWork({ compare: undefined });
    chooseEngine(value === 'clang' ? value : undefined);
  };
  return (
    <select
      className="field"
      aria-label="Engine"
      value={engine ?? 'irlab'}
      onChange={({ target }) => choose(target.value)}
    >
      <option value="irlab">irlab’s passes</option>
      <option value="clang">LLVM’s own</option>
    </select>
  );
}
