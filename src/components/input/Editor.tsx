import { useEffect, useRef, useState, type ReactNode } from 'react';
import { mountInputEditor, type InputEditor } from '../../editor/input-editor';
import { applyTheme } from '../../editor/theme';
import { useResults } from '../../state/results';
import { useIsDark } from '../controls/use-media';
import { EditorBar } from './EditorBar';

type CodeEditor = InputEditor['editor'];

/** Gives the editor back once it knows IR. That is a download, so the first diff goes first. */
function useLanguage(editor: CodeEditor | undefined): CodeEditor | undefined {
  const hasResult = useResults(({ revision, isRunning }) => revision > 0 || !isRunning);
  const [isDue, setIsDue] = useState(false);
  if (hasResult && !isDue) setIsDue(true);
  const [ready, setReady] = useState<CodeEditor>();
  useEffect(() => {
    if (!editor || !isDue) return undefined;
    let isMounted = true;
    let remove: (() => void) | undefined;
    void import('../../editor/language').then(({ addLanguage }) => {
      if (!isMounted) return;
      remove = addLanguage(editor);
      setReady(editor);
    });
    return () => {
      isMounted = false;
      remove?.();
    };
  }, [editor, isDue]);
  return ready;
}

export default function Editor(): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<CodeEditor>();
  const ready = useLanguage(editor);
  const isDark = useIsDark();
  // The features that come with the language have colours of their own to fill in.
  useEffect(() => applyTheme(isDark), [isDark, ready]);
  useEffect(() => {
    const mounted = container.current ? mountInputEditor(container.current) : undefined;
    setEditor(mounted?.editor);
    return mounted?.unmount;
  }, []);
  return (
    <>
      <div ref={container} className="editor" />
      <EditorBar editor={ready} />
    </>
  );
}
