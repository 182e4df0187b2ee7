import { Popover } from 'radix-ui';
import type { ReactNode } from 'react';

interface Props {
  readonly trigger: ReactNode;
  readonly label: string;
  readonly className?: string;
  /** Which edge of the button it lines up with. */
  readonly align?: 'start' | 'end';
  /** For a popup that is also opened or closed from outside. */
  readonly isOpen?: boolean;
  readonly onOpenChange?: (isOpen: boolean) => void;
  readonly children: ReactNode;
}

/** A field inside may have its own use for Escape. */
function leaveToField(event: KeyboardEvent): void {
  const { target } = event;
  if (target instanceof HTMLElement && 'takesEscape' in target.dataset) event.preventDefault();
}

/** A small panel under a button. Its children are rendered only while it is open. */
export function Popup({
  trigger,
  label,
  className = 'padded',
  align = 'end',
  isOpen,
  onOpenChange,
  children,
}: Props): ReactNode {
  return (
    <Popover.Root open={isOpen} onOpenChange={onOpenChange}>
      <Popover.Trigger asChild>{trigger}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className={`popup ${className}`}
          aria-label={label}
          align={align}
          sideOffset={4}
          collisionPadding={8}
          onEscapeKeyDown={leaveToField}
        >
          {children}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
