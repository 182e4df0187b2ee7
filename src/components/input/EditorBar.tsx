import { ChevronDown, Lightbulb, ListTree, TextAlignStart } from 'lucide-react';
import type { ReactNode } from 'react';
import type { InputEditor } from '../../editor/input-editor';
import { goToSource } from '../../state/cursor';
import { IS_READ_ONLY } from '../../state/embedding';
import { firstError, useResults } from '../../state/results';
import { Button } from '../controls/Button';
import { useWork } from '../../state/work';

interface Props {
  /** Absent until the editor is mounted. */
  readonly editor: InputEditor['editor'] | undefined;
}

/** The editor's commands, for those who do not know their keys. */
export function EditorBar({ editor }: Props): ReactNode {
  const error = useResults(firstError);
  const isModule = useResults(({ isMachineIr, isLog }) => !isMachineIr && !isLog);
  const isOfC = useWork(({ work }) => work.language !== undefined);
  const run = (command: string): void => {
    editor?.focus();
    editor?.trigger('bar', command, undefined);
  };
  const fixError = (): void => {
    if (error) goToSource(error);
    run('editor.action.quickFix');
  };
  if (!isModule || isOfC || IS_READ_ONLY) return null;
  return (
    <div className="bar editor-bar">
      <Button label="Outline" icon={ListTree} onClick={() => run('editor.action.quickOutline')} />
      <Button
        label="Format"
        icon={TextAlignStart}
        onClick={() => run('editor.action.formatDocument')}
      />
      <Button
        label="At cursor"
        after={<ChevronDown aria-hidden />}
        onClick={() => run('editor.action.showContextMenu')}
      />
      <span className="spacer" />
      {error && <Button label="Quick fix" icon={Lightbulb} onClick={fixError} />}
    </div>
  );
}
