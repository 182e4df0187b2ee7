import { Fragment, type ReactNode } from 'react';
import { displayTokens } from '../../editor/tokens';

/** One line of IR, highlighted. */
export function IrLine({ text }: { readonly text: string }): ReactNode {
  return displayTokens(text).map((token) => (
    <span key={token.start} className={`syntax-${token.kind}`}>
      {token.text}
    </span>
  ));
}

/** A few lines of IR, highlighted. `Lines` is for many. */
export function IrText({ text }: { readonly text: string }): ReactNode {
  return (
    <pre>
      {text.split('\n').map((line, index) => (
        <Fragment key={index}>
          <IrLine text={line} />
          {'\n'}
        </Fragment>
      ))}
    </pre>
  );
}
