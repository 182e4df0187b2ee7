import type { ComponentProps, ReactNode } from 'react';
import { displayTokens } from '../../editor/tokens';

/** A few lines of IR, highlighted. `Lines` is for many. */
export function IrText({
  text,
  ...rest
}: { readonly text: string } & ComponentProps<'pre'>): ReactNode {
  const tokens = text
    .split('\n')
    .flatMap((line) => [...displayTokens(line), { kind: 'plain', text: '\n' }]);
  return (
    <pre {...rest}>
      {tokens.map((token, index) => (
        <span key={index} className={`syntax-${token.kind}`}>
          {token.text}
        </span>
      ))}
    </pre>
  );
}
