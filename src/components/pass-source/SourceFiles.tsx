import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { findLine } from '../../core/support/find-line';
import { mountSourceViewer } from '../../editor/typescript/source-viewer';
import { fileWithLine, sourceFilesOf } from './pass-sources';

interface Props {
  readonly pass: string;
  /** The line to open at, as it is written. */
  readonly line?: string;
}

export default function SourceFiles({ pass, line }: Props): ReactNode {
  const files = useMemo(() => sourceFilesOf(pass), [pass]);
  const wanted = useMemo(() => (line ? fileWithLine(files, line) : undefined), [files, line]);
  const [shown, setShown] = useState(wanted ?? files[0]);
  const container = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!container.current) return undefined;
    const marked = line && shown === wanted ? findLine(shown.text, line) : undefined;
    return mountSourceViewer(container.current, shown.path, shown.text, marked);
  }, [shown, wanted, line]);
  const wantedButton = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    wantedButton.current?.scrollIntoView({ block: 'center', inline: 'center' });
  }, []);
  return (
    <div className="source-files">
      <nav aria-label="Files">
        {files.map((file) => (
          <button
            key={file.path}
            ref={file === wanted ? wantedButton : undefined}
            type="button"
            aria-current={file === shown}
            onClick={() => setShown(file)}
          >
            {file.path}
          </button>
        ))}
      </nav>
      <div ref={container} className="editor" />
    </div>
  );
}
