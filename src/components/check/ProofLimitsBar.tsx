import { Gauge } from 'lucide-react';
import type { ReactNode } from 'react';
import { limitsOf } from '../../state/check';
import { updateWork, useWork } from '../../state/work';
import {
  harder,
  HIGHEST_LIMITS,
  USUAL_LIMITS,
  type ProofLimits,
} from '../../workers/check/protocol';
import { Button } from '../controls/Button';

interface FieldProps {
  readonly name: keyof ProofLimits;
  readonly label: string;
  readonly unit: string;
  readonly title: string;
}

function LimitField({ name, label, unit, title }: FieldProps): ReactNode {
  const value = useWork(({ work }) => work[name]);
  const change = (text: string): void => {
    const typed = Math.min(Number(text.replace(/\D/g, '')), HIGHEST_LIMITS[name]);
    updateWork({ [name]: typed || undefined });
  };
  return (
    <label title={`${title}, up to ${HIGHEST_LIMITS[name].toLocaleString('en-US')}`}>
      {label}
      <input
        className="field"
        inputMode="numeric"
        placeholder={String(USUAL_LIMITS[name])}
        value={value ?? ''}
        onChange={({ target }) => change(target.value)}
      />
      <span className="muted">{unit}</span>
    </label>
  );
}

/** `openCount` is the number of verdicts that higher limits might improve. */
export function ProofLimitsBar({
  openCount,
  children,
}: {
  readonly openCount: number;
  readonly children: ReactNode;
}): ReactNode {
  const limits = limitsOf(useWork(({ work }) => work));
  const next = harder(limits);
  const isAtHighest = next.unroll === limits.unroll && next.budget === limits.budget;
  let title = `Unroll ${next.unroll} turns, with ${next.budget} times the usual work`;
  if (isAtHighest) title = 'The limits are as high as they go';
  else if (openCount === 0) title = 'No proof has stopped at a limit';
  return (
    <div className="bar wraps proof-limits">
      <LimitField
        name="unroll"
        label="Unroll"
        unit="turns"
        title="How far a proof follows each loop"
      />
      <LimitField
        name="budget"
        label="Budget"
        unit="× the usual"
        title="The work that a proof may take, as a multiple of the usual amount"
      />
      <Button
        label="Try harder"
        icon={Gauge}
        variant="outlined"
        title={title}
        disabled={isAtHighest || openCount === 0}
        onClick={() => updateWork(next)}
      />
      {children}
    </div>
  );
}
