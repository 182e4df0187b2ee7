import { Crosshair, Square } from 'lucide-react';
import type { ReactNode, SubmitEvent } from 'react';
import { counted } from '../../core/support/words';
import { HIGHEST_SEED, PROFILE_SUMMARIES, USUAL_COUNT } from '../../fuzz/protocol';
import { MUTATE_INPUT, startHunt, stopHunt } from '../../state/hunt';
import { updateWork, useWork } from '../../state/work';
import { Button } from '../controls/Button';

const COUNTS = [200, USUAL_COUNT, 10_000, 1_000_000];

function seedOf(typed: string): number | undefined {
  const digits = typed.replace(/\D/g, '');
  return digits === '' ? undefined : Math.min(Number(digits), HIGHEST_SEED);
}

export function HuntControls({ isRunning }: { readonly isRunning: boolean }): ReactNode {
  const { fuzzProfile = '', fuzzSeed, fuzzCount = USUAL_COUNT } = useWork(({ work }) => work);
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    if (isRunning) stopHunt();
    else void startHunt();
  };
  return (
    <form className="bar wraps fuzz-controls" onSubmit={submit}>
      <select
        className="field"
        aria-label="How many modules"
        disabled={isRunning}
        value={fuzzCount}
        onChange={({ target }) => updateWork({ fuzzCount: Number(target.value) })}
      >
        {[...new Set([...COUNTS, fuzzCount])].map((count) => (
          <option key={count} value={count}>
            {counted(count, 'module')}
          </option>
        ))}
      </select>
      <select
        className="field kind"
        aria-label="Kind of module"
        disabled={isRunning}
        value={fuzzProfile}
        onChange={({ target }) => updateWork({ fuzzProfile: target.value || undefined })}
      >
        <option value="">The kinds that suit the passes</option>
        <option value={MUTATE_INPUT}>Mutations of my input</option>
        <optgroup label="One kind">
          {Object.entries(PROFILE_SUMMARIES).map(([name, summary]) => (
            <option key={name} value={name}>
              {summary}
            </option>
          ))}
        </optgroup>
      </select>
      <label>
        From seed
        <input
          className="field"
          inputMode="numeric"
          placeholder="0"
          disabled={isRunning}
          value={fuzzSeed ?? ''}
          onChange={({ target }) => updateWork({ fuzzSeed: seedOf(target.value) })}
        />
      </label>
      <span className="spacer" />
      {/* One button starts and stops, so that the keyboard's focus stays on it. */}
      <Button
        type="submit"
        label={isRunning ? 'Stop' : 'Hunt'}
        icon={isRunning ? Square : Crosshair}
        variant="primary"
      />
    </form>
  );
}
