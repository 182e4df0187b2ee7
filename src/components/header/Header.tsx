import { BookOpen, FolderOpen, Moon, Presentation, Sun } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePreferences, type Theme } from '../../state/preferences';
import { setPresenting } from '../../state/presenting';
import { openSample, SAMPLES } from '../../state/samples';
import { Button } from '../controls/Button';
import { Menu, MenuCheck, MenuItem } from '../controls/Menu';
import { useIsDark } from '../controls/use-media';
import { LessonMenu } from '../lesson/LessonMenu';
import { Help } from './Help';
import { RecentMenu } from './RecentMenu';
import { Share } from './Share';

const THEMES: readonly (readonly [Theme, string])[] = [
  ['system', 'Follow the system'],
  ['light', 'Light'],
  ['dark', 'Dark'],
];

export function Header({ onOpen }: { readonly onOpen: () => void }): ReactNode {
  const theme = usePreferences((preferences) => preferences.theme);
  const themeIcon = useIsDark() ? Moon : Sun;
  return (
    <header className="bar header">
      <h1>
        <img src="icon.svg" width={20} height={20} alt="" />
        irlab
      </h1>
      <Menu trigger={<Button label="Samples" icon={BookOpen} showLabel="wide" />}>
        <div className="sample-list">
          {SAMPLES.map((sample) => (
            <MenuItem
              key={sample.file}
              label={sample.title}
              detail={sample.hint}
              onSelect={() => void openSample(sample)}
            />
          ))}
        </div>
      </Menu>
      <LessonMenu />
      <Button label="Open" icon={FolderOpen} showLabel="wide" onClick={onOpen} />
      <RecentMenu />
      <span className="spacer" />
      <Share />
      <Button
        label="Present"
        icon={Presentation}
        showLabel="never"
        onClick={() => setPresenting(true)}
      />
      <Menu trigger={<Button label="Theme" icon={themeIcon} showLabel="never" />}>
        {THEMES.map(([choice, label]) => (
          <MenuCheck
            key={choice}
            label={label}
            checked={choice === theme}
            onChange={() => usePreferences.setState({ theme: choice })}
          />
        ))}
      </Menu>
      <Help />
    </header>
  );
}
