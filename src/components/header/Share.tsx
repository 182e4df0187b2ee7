import { Code, Download, Link, Shrink } from 'lucide-react';
import { Popover } from 'radix-ui';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { extensionOf } from '../../core/support/looks-like-mir';
import { copyText, download } from '../../state/files';
import { embedSnippet, linkToWork, MAX_COMMENT_LENGTH, MAX_URL_LENGTH } from '../../state/links';
import { updateWork, useWork } from '../../state/work';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';
import { Popup } from '../controls/Popup';
import { useIr } from '../../state/clang/made';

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

/** Says what the link is too long for, and offers the ways to share the text all the same. */
function TooLong({ children }: { readonly children: ReactNode }): ReactNode {
  const { source, language } = useWork.getState().work;
  const extension = language ? { c: '.c', 'c++': '.cpp' }[language] : extensionOf(source);
  return (
    <Banner tone="warning">
      {children}
      <div className="button-row">
        <Popover.Close asChild>
          <Button
            label="Reduce it first"
            icon={Shrink}
            variant="outlined"
            onClick={() => updateWork({ tab: 'reduce' })}
          />
        </Popover.Close>
        <Button
          label="Download the text"
          icon={Download}
          variant="outlined"
          onClick={() => download(`input${extension}`, source)}
        />
      </div>
    </Banner>
  );
}

/** Whoever opens it need not fetch clang. */
function IrOnly(): ReactNode {
  const source = useIr();
  const copy = (): void => {
    const work = {
      ...useWork.getState().work,
      source,
      language: undefined,
      compilerFlags: undefined,
    };
    const own = work.engine === 'clang' && {
      engine: undefined,
      compare: undefined,
      step: undefined,
      invocation: undefined,
      rewrite: undefined,
    };
    void copyText(
      linkToWork({ ...work, ...own }),
      'a link to the IR, which opens with no download',
    );
  };
  return (
    <Button
      label="Copy a link to the IR alone"
      icon={Link}
      variant="outlined"
      disabled={!source}
      onClick={copy}
    />
  );
}

function SharedLink(): ReactNode {
  const [link] = useState(linkToWork);
  const language = useWork(({ work }) => work.language);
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

  const length = link.length.toLocaleString('en-US');
  if (!fits) {
    return <TooLong>This needs a link of {length} characters, more than browsers open.</TooLong>;
  }
  return (
    <>
      <output>
        <strong>{isCopied ? 'Link copied' : 'Copy this link'}</strong>
      </output>
      <TextToCopy label="Link" text={link} />
      {link.length > MAX_COMMENT_LENGTH && (
        <TooLong>
          At {length} characters it is too long for a GitHub comment, which takes{' '}
          {MAX_COMMENT_LENGTH.toLocaleString('en-US')}.
        </TooLong>
      )}
      <p className="muted">
        It holds your text, the pipeline and this view. Nothing is uploaded: it is all in the link.
      </p>
      {language && <IrOnly />}
      <Embed />
    </>
  );
}

export function Share(): ReactNode {
  return (
    <Popup
      label="Share"
      className="padded share"
      trigger={<Button label="Share" icon={Link} variant="primary" />}
    >
      <SharedLink />
    </Popup>
  );
}
