import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

interface Props extends Omit<ComponentProps<'button'>, 'children'> {
  readonly label: string;
  readonly icon?: LucideIcon;
  /** When the label is written out beside the icon. It is always the button's accessible name. */
  readonly showLabel?: 'always' | 'wide' | 'never';
  readonly variant?: 'quiet' | 'outlined' | 'primary';
  /** Drawn after the label: a chevron, a count. */
  readonly after?: ReactNode;
}

export function Button({
  label,
  icon: Icon,
  showLabel = 'always',
  variant = 'quiet',
  after,
  ...rest
}: Props): ReactNode {
  return (
    <button
      type="button"
      title={showLabel === 'always' ? undefined : label}
      {...rest}
      className={`button ${variant} label-${showLabel}`}
    >
      {Icon && <Icon aria-hidden />}
      <span className={showLabel === 'never' ? 'visually-hidden' : 'label'}>{label}</span>
      {after}
    </button>
  );
}
