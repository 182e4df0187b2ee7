import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { mountSourceViewer } from '../../editor/typescript/source-viewer';
import { sourceFilesOf } from './pass-sources';

export default function SourceFiles({ pass }: { readonly pass: string }): ReactNode {
  const files = useMemo(() => sourceFilesOf(pass), [pass]);
  const [shown, setShown] = useState(files[0]);
  const container = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!container.current) return undefined;
    return mountSourceViewer(container.current, shown.path, shown.text);
  }, [shown]);
  return (
    <div className="source-files">
      <nav aria-label="Files">
        {files.map((file) => (
          <button
            key={file.path}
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
