import { useEffect, useRef, useState, type ReactNode } from 'react';
import { mountInputEditor, type InputEditor } from '../../editor/input-editor';
import { applyTheme } from '../../editor/theme';
import { useIsDark } from '../controls/use-media';
import { EditorBar } from './EditorBar';

export default function Editor(): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<InputEditor['editor']>();
  const isDark = useIsDark();
  useEffect(() => applyTheme(isDark), [isDark]);
  useEffect(() => {
    const mounted = container.current ? mountInputEditor(container.current) : undefined;
    setEditor(mounted?.editor);
    return mounted?.unmount;
  }, []);
  return (
    <>
      <div ref={container} className="editor" />
      <EditorBar editor={editor} />
    </>
  );
}
