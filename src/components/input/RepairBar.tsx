import { ChevronDown, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '../../core/support/words';
import {
  chooseBlock,
  dismissRepair,
  openLogStep,
  repairWholeText,
  undoRepair,
  useRepair,
} from '../../state/repair';
import { isStale, useResults } from '../../state/results';
import { useView } from '../../state/view';
import { useWork } from '../../state/work';
import type { SourceRepair } from '../../workers/engine/protocol';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';
import { Menu, MenuCheck } from '../controls/Menu';

function BlockChoice({ choices, chosen }: SourceRepair): ReactNode {
  if (choices.length === 0) return null;
  const trigger = (
    <Button
      label={`block ${chosen + 1} of ${choices.length}`}
      variant="outlined"
      after={<ChevronDown aria-hidden />}
    />
  );
  return (
    <div className="repair-choice">
      Took
      <Menu trigger={trigger}>
        {choices.map((choice, index) => (
          <MenuCheck
            key={index}
            label={`${index + 1}. ${choice}`}
            checked={index === chosen}
            onChange={() => chooseBlock(index)}
          />
        ))}
      </Menu>
    </div>
  );
}

/** Lists what was done to pasted text, until the user edits it. */
export function RepairBar(): ReactNode {
  const repair = useRepair((state) => state.repair);
  const isCurrent = useWork(({ work }) => work.source === repair?.text);
  if (!repair || !isCurrent) return null;
  const { repairs, command } = repair;
  if (repairs.length === 0) {
    const undo = <Button label="Undo" variant="outlined" onClick={undoRepair} />;
    return <Banner actions={undo}>The pipeline is from the command in a comment.</Banner>;
  }
  const actions = (
    <>
      <Button label="Undo repairs" variant="outlined" onClick={undoRepair} />
      <Button
        label="Close the list of repairs"
        icon={X}
        showLabel="never"
        onClick={dismissRepair}
      />
    </>
  );
  return (
    <Banner actions={actions}>
      <output>
        <strong>Repaired {counted(repairs.length, 'thing')}</strong>
      </output>
      <BlockChoice {...repair} />
      <ul className="repairs" aria-label="Repairs">
        {repairs.map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
      </ul>
      {command && <div>The pipeline is from the command in the text.</div>}
    </Banner>
  );
}

/** Shown after a paste that can be repaired only by changing the text around it too. */
export function RepairOffer(): ReactNode {
  const spared = useRepair((state) => state.spared);
  const isCurrent = useWork(({ work }) => work.source === spared);
  if (!isCurrent) return null;
  const repair = <Button label="Repair all" variant="outlined" onClick={repairWholeText} />;
  return (
    <Banner actions={repair}>
      Not repaired, because that would also change lines that you did not paste.
    </Banner>
  );
}

export function LogBar(): ReactNode {
  const isLog = useResults((results) => results.isLog && !isStale(results));
  const step = useView(({ view }) => view?.place.step);
  const isPasted = useWork(({ work }) => !work.engine);
  if (!isLog || !isPasted) return null;
  const take = (
    <Button
      label={step ? "Open this step's IR" : 'Open the last IR'}
      variant="outlined"
      onClick={() => void openLogStep()}
    />
  );
  return (
    <Banner actions={take}>
      This is a log of IR dumps. Its passes are the steps, starting from the first dump of each
      function, and the pipeline above does not run.
    </Banner>
  );
}
