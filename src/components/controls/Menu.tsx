import { Check } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import type { ReactNode } from 'react';

interface MenuProps {
  readonly trigger: ReactNode;
  readonly children: ReactNode;
}

/** Its children are rendered only while it is open. */
export function Menu({ trigger, children }: MenuProps): ReactNode {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content className="popup" align="start" sideOffset={4} collisionPadding={8}>
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

interface ItemProps {
  readonly label: ReactNode;
  readonly detail?: string;
  /** Without it the item is disabled. */
  readonly onSelect?: () => void;
}

export function MenuItem({ label, detail, onSelect }: ItemProps): ReactNode {
  return (
    <DropdownMenu.Item className="popup-item" onSelect={onSelect} disabled={!onSelect}>
      <span>{label}</span>
      {detail && <span className="detail">{detail}</span>}
    </DropdownMenu.Item>
  );
}

interface CheckProps {
  readonly label: string;
  readonly detail?: string;
  readonly checked: boolean;
  readonly onChange: (checked: boolean) => void;
  /** For a menu where people tick several things in a row. */
  readonly staysOpen?: boolean;
}

export function MenuCheck({ label, detail, checked, onChange, staysOpen }: CheckProps): ReactNode {
  return (
    <DropdownMenu.CheckboxItem
      className="popup-item checkable"
      checked={checked}
      onCheckedChange={onChange}
      onSelect={(event) => staysOpen && event.preventDefault()}
    >
      {checked && <Check aria-hidden />}
      {label}
      {detail && <span className="detail">{detail}</span>}
    </DropdownMenu.CheckboxItem>
  );
}

export function MenuHeading({ children }: { readonly children: string }): ReactNode {
  return <DropdownMenu.Label className="popup-heading">{children}</DropdownMenu.Label>;
}
