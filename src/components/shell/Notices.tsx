import './notices.css';
import { CircleAlert, X } from 'lucide-react';
import { Toast } from 'radix-ui';
import type { ReactNode } from 'react';
import { dismiss, useNotices, type Notice } from '../../state/notices';
import { Button } from '../controls/Button';

function durationOf({ tone, action }: Notice): number {
  if (tone !== 'info') return Infinity;
  return action ? 8000 : 3000;
}

export function Notices(): ReactNode {
  const notices = useNotices((state) => state.notices);
  return (
    <Toast.Provider swipeDirection="right">
      {notices.map((notice) => (
        <Toast.Root
          key={notice.id}
          className={`notice ${notice.tone}`}
          duration={durationOf(notice)}
          onOpenChange={() => dismiss(notice.id)}
        >
          {notice.tone === 'error' && <CircleAlert aria-hidden />}
          <Toast.Description className="spacer">{notice.message}</Toast.Description>
          {notice.action && (
            <Toast.Action
              asChild
              altText={
                notice.tone === 'offer'
                  ? 'Or close every tab of irlab'
                  : 'The earlier work is also under Recent'
              }
            >
              <Button label={notice.action.label} variant="outlined" onClick={notice.action.run} />
            </Toast.Action>
          )}
          <Toast.Close asChild>
            <Button label="Dismiss" icon={X} showLabel="never" />
          </Toast.Close>
        </Toast.Root>
      ))}
      <Toast.Viewport className="notices" hotkey={['F6']} />
    </Toast.Provider>
  );
}
