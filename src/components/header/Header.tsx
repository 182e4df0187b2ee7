import { BookOpen, FolderOpen, History, Moon, Presentation, Sun } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import { usePreferences, type Theme } from '../../state/preferences';
import { setPresenting } from '../../state/presenting';
import { openSample, SAMPLES } from '../../state/samples';
import { Button } from '../controls/Button';
import { LazyPart } from '../controls/LazyPart';
import { Menu, MenuCheck, MenuItem } from '../controls/Menu';
import { Popup } from '../controls/Popup';
import { useIsDark } from '../controls/use-media';
import { LessonMenu } from '../lesson/LessonMenu';
import { Help } from './Help';
import { Share } from './Share';

const Recent = lazy(() => import('../recent/Recent'));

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
      <Popup
        label="Recent"
        className="recent"
        align="start"
        trigger={<Button label="Recent" icon={History} showLabel="wide" />}
      >
        <LazyPart name="Recent">
          <Recent />
        </LazyPart>
      </Popup>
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
