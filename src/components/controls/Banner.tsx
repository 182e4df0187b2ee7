import { CircleAlert, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

const ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert };

/** More lines than this may scroll, and so must take the focus. */
const SHORT = 4;

interface Props {
  readonly tone?: keyof typeof ICONS;
  readonly children: ReactNode;
  /** Lines to show below the message as they are, such as a stack. */
  readonly details?: readonly string[];
  /** Buttons that offer the next step. */
  readonly actions?: ReactNode;
}

/** A message across the top or bottom of a pane. */
export function Banner({ tone = 'info', children, details = [], actions }: Props): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={`banner ${tone}`} role={tone === 'error' ? 'alert' : 'note'}>
      <Icon aria-hidden />
      <div className="banner-text">
        {children}
        {details.length > 0 && (
          // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It scrolls by keyboard.
          <pre tabIndex={details.length > SHORT ? 0 : undefined}>{details.join('\n')}</pre>
        )}
      </div>
      {actions}
    </div>
  );
}
