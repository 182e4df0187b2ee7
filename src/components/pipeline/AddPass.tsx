import { Plus } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { useResults } from '../../state/results';
import { editCommand, useWork } from '../../state/work';
import { Button } from '../controls/Button';
import { Menu, MenuHeading, MenuItem } from '../controls/Menu';

function append(name: string): void {
  const { pipeline = '' } = useWork.getState().work;
  const head = pipeline.replace(/[\s,]+$/, '');
  editCommand({ pipeline: head === '' ? name : `${head},${name}` });
}

export function AddPass(): ReactNode {
  const passes = useResults((results) => results.catalog)?.passes ?? [];
  return (
    <Menu trigger={<Button label="Add pass" icon={Plus} showLabel="wide" />}>
      {passes.map(({ name, group, summary }, index) => (
        <Fragment key={name}>
          {group !== passes[index - 1]?.group && <MenuHeading>{group}</MenuHeading>}
          <MenuItem label={<code>{name}</code>} detail={summary} onSelect={() => append(name)} />
        </Fragment>
      ))}
    </Menu>
  );
}
