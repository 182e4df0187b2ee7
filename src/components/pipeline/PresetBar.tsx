import { ChevronDown } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { chosenBuild, useBuilds } from '../../state/builds/served';
import { startComparing } from '../../state/builds/choosing';
import { notify } from '../../state/notices';
import { useResults } from '../../state/results';
import { compareWith } from '../../state/view';
import { editCommand, updateWork, useWork } from '../../state/work';
import type { PresetInfo } from '../../workers/engine/protocol';
import { Button } from '../controls/Button';
import { Demangled } from '../controls/Demangled';
import { Menu, MenuCheck, MenuHeading, MenuItem } from '../controls/Menu';
import { valuesOfFlag, withFlag } from './flag-text';
import { chooseEngine, levelOf } from '../../state/clang/made';
import EngineSwitch from './EngineSwitch';
import { counted } from '../../core/support/words';

const DISABLE = 'opt-disable';
const LIMIT = 'opt-bisect-limit';

/** Each control edits the command, so that what is copied or shared does the same in `opt`. */
export default function PresetBar(): ReactNode {
  const presets = useResults((results) => results.catalog?.presets);
  const pipeline = useWork(({ work }) => work.pipeline ?? '');
  const flags = useWork(({ work }) => work.flags ?? '');
  const hasBuilds = useBuilds(({ served }) => served.length > 0);
  const preset = presets?.find(({ name }) => pipeline.includes(name));
  if (!presets || !preset) return null;
  const isLevel = levelOf(pipeline) !== undefined;
  const compare = (other: string, engine: 'clang' | undefined): void => {
    if (!engine && chosenBuild()) return startComparing(other);
    updateWork({ firstEngine: undefined });
    chooseEngine(engine);
    compareWith(other);
  };
  const expand = (): void => {
    editCommand({ pipeline: pipeline.replace(preset.name, preset.expanded) });
    if (preset.caveat) notify({ tone: 'info', message: preset.caveat });
  };
  return (
    <div className="bar preset-bar">
      {isLevel && !hasBuilds && <EngineSwitch />}
      <Switches preset={preset} flags={flags} />
      <Menu trigger={<Button label="Compare with" after={<ChevronDown aria-hidden />} />}>
        {isLevel && (
          <MenuItem
            label="LLVM’s own"
            detail="The same level, run by the real clang in this tab"
            onSelect={() => compare(pipeline, 'clang')}
          />
        )}
        {presets
          .filter((other) => other !== preset)
          .map(({ name, summary }) => (
            <MenuItem
              key={name}
              label={<code>{name}</code>}
              detail={summary}
              onSelect={() => compare(pipeline.replace(preset.name, name), undefined)}
            />
          ))}
      </Menu>
      <Button label="Expand" title="Write out its passes, to edit them" onClick={expand} />
      <StopSlider key={pipeline} flags={flags} />
    </div>
  );
}

function Switches({
  preset,
  flags,
}: {
  readonly preset: PresetInfo;
  readonly flags: string;
}): ReactNode {
  const disabled = valuesOfFlag(flags, DISABLE);
  const switchTo = (name: string, isOn: boolean): void => {
    const others = disabled.filter((other) => other !== name);
    editCommand({ flags: withFlag(flags, DISABLE, isOn ? others : [...others, name]) });
  };
  const after = (
    <>
      {disabled.length > 0 && <span className="counts">{disabled.length}</span>}
      <ChevronDown aria-hidden />
    </>
  );
  return (
    <Menu trigger={<Button label="Switch off" after={after} />}>
      <MenuHeading>A pass that is not ticked never runs</MenuHeading>
      {preset.passes.map((name) => (
        <MenuCheck
          key={name}
          label={name}
          staysOpen
          checked={!disabled.includes(name)}
          onChange={(isOn) => switchTo(name, isOn)}
        />
      ))}
    </Menu>
  );
}

/** It counts runs of a pass on one unit, as `-opt-bisect-limit` does. */
function StopSlider({ flags }: { readonly flags: string }): ReactNode {
  const account = useResults((results) => results.account);
  const given = Number(valuesOfFlag(flags, LIMIT).at(-1) ?? -1);
  const limit = given >= 0 ? given : undefined;
  // A run that is cut short has other loops and functions to count. The scale must not move under the hand.
  const [scale, setScale] = useState<number>();
  const end =
    limit === undefined
      ? (account?.runCount ?? 0)
      : (scale ?? Math.max(account?.runCount ?? 0, limit + 1));
  const stopAt = (count: number): void => {
    setScale(end);
    editCommand({ flags: withFlag(flags, LIMIT, count < end ? [count] : []) });
  };
  if (end === 0) return null;
  const state = `${limit === undefined ? 'All' : `${limit.toLocaleString('en')} of`} ${counted(end, 'run')}`;
  const last = limit !== undefined && account?.lastRun ? `, up to ${account.lastRun}` : '';
  return (
    <div className="stop-slider">
      <input
        type="range"
        aria-label="Stop after"
        aria-valuetext={state}
        min={0}
        max={end}
        value={limit ?? end}
        onChange={({ target }) => stopAt(target.valueAsNumber)}
      />
      <span className="muted" title={state + last}>
        <Demangled>{state + last}</Demangled>
      </span>
    </div>
  );
}
