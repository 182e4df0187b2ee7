import { Code, Link } from 'lucide-react';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { copyText } from '../../state/files';
import { embedSnippet, linkToWork, MAX_URL_LENGTH } from '../../state/links';
import { Button } from '../controls/Button';
import { Popup } from '../controls/Popup';

function TextToCopy({ label, text }: { readonly label: string; readonly text: string }): ReactNode {
  return (
    <input
      className="field code"
      aria-label={label}
      readOnly
      value={text}
      onFocus={(event) => event.target.select()}
    />
  );
}

function Embed(): ReactNode {
  const [isReadOnly, setReadOnly] = useState(false);
  const snippet = useMemo(() => embedSnippet(isReadOnly), [isReadOnly]);
  return (
    <section className="share-embed" aria-label="Embed in a page">
      <strong>Embed in a page</strong>
      <TextToCopy label="HTML to embed" text={snippet} />
      <div>
        <label>
          <input type="checkbox" checked={isReadOnly} onChange={() => setReadOnly(!isReadOnly)} />
          Read-only
        </label>
        <Button
          label="Copy the HTML"
          icon={Code}
          variant="outlined"
          onClick={() => void copyText(snippet, 'the HTML')}
        />
      </div>
    </section>
  );
}

function SharedLink(): ReactNode {
  const [link] = useState(linkToWork);
  const [isCopied, setCopied] = useState(false);
  const fits = link.length <= MAX_URL_LENGTH;
  useEffect(() => {
    // Where the browser refuses, the link is still there to be copied from the field.
    if (fits)
      navigator.clipboard?.writeText(link).then(
        () => setCopied(true),
        () => {},
      );
  }, [link, fits]);

  if (!fits) {
    const length = link.length.toLocaleString('en-US');
    return (
      <p>
        This text needs a link of {length} characters, more than browsers open. Share the file
        instead.
      </p>
    );
  }
  return (
    <>
      <output>
        <strong>{isCopied ? 'Link copied' : 'Copy this link'}</strong>
      </output>
      <TextToCopy label="Link" text={link} />
      <p className="muted">
        It holds your text, the pipeline and this view. Nothing is uploaded: it is all in the link.
      </p>
      <Embed />
    </>
  );
}

export function Share(): ReactNode {
  return (
    <Popup label="Share" trigger={<Button label="Share" icon={Link} variant="primary" />}>
      <SharedLink />
    </Popup>
  );
}
