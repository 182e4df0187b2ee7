import { Copy, Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { copyText, download } from '../../state/files';
import { Button } from '../controls/Button';

/** The end of a reduction in the user's own LLVM: an issue for its tracker. */
export function Report({ text }: { readonly text: string }): ReactNode {
  return (
    <section className="bug-report" aria-label="Bug report">
      <div className="reduce-row">
        <h3>A report for LLVM’s tracker</h3>
        <span className="spacer" />
        <Button
          label="Copy bug report"
          icon={Copy}
          variant="primary"
          onClick={() => void copyText(text, 'a bug report in Markdown')}
        />
        <Button
          label="Download the report"
          icon={Download}
          showLabel="never"
          onClick={() => download('report.md', text)}
        />
      </div>
      <textarea
        className="field code"
        aria-label="The report in Markdown"
        readOnly
        wrap="off"
        rows={9}
        value={text}
      />
    </section>
  );
}
