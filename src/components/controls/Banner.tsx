import { CircleAlert, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

const ICONS = { info: Info, warning: TriangleAlert, error: CircleAlert };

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
        {details.length > 0 && <pre>{details.join('\n')}</pre>}
      </div>
      {actions}
    </div>
  );
}
