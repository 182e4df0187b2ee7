/**
 * Markdown as React elements. No string of a lesson ever becomes HTML, and nothing here makes an
 * element that loads anything: HTML is shown as the text it is, and an image as its description.
 */
import { decodeHTML } from 'entities';
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { Fragment, type ReactNode } from 'react';
import { IrText } from '../controls/IrText';

/** Addresses on the web, and irlab's own links. */
const SAFE_ADDRESS = /^(https?:\/\/|mailto:|#v\d+\.|#lesson=)/i;

export function Listing({
  text,
  isIr,
}: {
  readonly text: string;
  readonly isIr: boolean;
}): ReactNode {
  return isIr ? <IrText text={text} /> : <pre>{text}</pre>;
}

function Link({ href, tokens }: Tokens.Link): ReactNode {
  if (!SAFE_ADDRESS.test(href)) return elementsOf(tokens);
  return (
    <a href={href} target={href.startsWith('#') ? undefined : '_blank'} rel="noopener noreferrer">
      {elementsOf(tokens)}
    </a>
  );
}

function Table({ header, rows }: Tokens.Table): ReactNode {
  const cellsOf = (cells: readonly Tokens.TableCell[], Cell: 'th' | 'td'): ReactNode =>
    cells.map(({ tokens, align }, column) => (
      <Cell key={column} style={{ textAlign: align ?? undefined }}>
        {elementsOf(tokens)}
      </Cell>
    ));
  return (
    <table>
      <thead>
        <tr>{cellsOf(header, 'th')}</tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>{cellsOf(row, 'td')}</tr>
        ))}
      </tbody>
    </table>
  );
}

function elementOf(token: MarkedToken): ReactNode {
  switch (token.type) {
    case 'paragraph':
      return <p>{elementsOf(token.tokens)}</p>;
    case 'heading':
      return <h4>{elementsOf(token.tokens)}</h4>;
    case 'blockquote':
      return <blockquote>{elementsOf(token.tokens)}</blockquote>;
    case 'list':
      if (!token.ordered) return <ul>{elementsOf(token.items)}</ul>;
      return <ol start={Number(token.start)}>{elementsOf(token.items)}</ol>;
    case 'list_item':
      return <li>{elementsOf(token.tokens)}</li>;
    case 'table':
      return <Table {...token} />;
    case 'code':
      return <Listing text={token.text} isIr={['llvm', 'll', 'mir'].includes(token.lang ?? '')} />;
    case 'hr':
      return <hr />;
    case 'br':
      return <br />;
    case 'strong':
      return <strong>{elementsOf(token.tokens)}</strong>;
    case 'em':
      return <em>{elementsOf(token.tokens)}</em>;
    case 'del':
      return <del>{elementsOf(token.tokens)}</del>;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'link':
      return <Link {...token} />;
    case 'text':
      return token.tokens ? elementsOf(token.tokens) : decodeHTML(token.raw);
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'html':
    case 'image':
    case 'escape':
      return token.text;
    case 'space':
    case 'def':
      return null;
  }
}

function elementsOf(tokens: readonly Token[]): ReactNode {
  return tokens.map((token, index) => (
    <Fragment key={index}>{elementOf(token as MarkedToken)}</Fragment>
  ));
}

export function Prose({ tokens }: { readonly tokens: readonly Token[] }): ReactNode {
  return elementsOf(tokens);
}

/** A title, a hint or a message. Of Markdown it has only code, emphasis and links. */
export function Phrase({ text }: { readonly text: string }): ReactNode {
  return text.length > MAX_PHRASE_LENGTH ? text : elementsOf(Lexer.lexInline(text));
}

/** No phrase this short can nest deeply enough to overflow the stack. */
const MAX_PHRASE_LENGTH = 1000;
