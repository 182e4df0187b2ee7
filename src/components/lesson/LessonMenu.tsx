import { GraduationCap } from 'lucide-react';
import type { ReactNode } from 'react';
import { useDropzone } from 'react-dropzone';
import { LESSONS } from '../../state/samples';
import { Button } from '../controls/Button';
import { Menu, MenuHeading, MenuItem } from '../controls/Menu';

async function open(lesson: string): Promise<void> {
  const { openLesson } = await import('../../state/lesson');
  await openLesson({ lesson });
}

async function write(): Promise<void> {
  const { openLesson } = await import('../../state/lesson');
  const template = await import('./template.md?raw');
  await openLesson({ lessonText: template.default }, true);
}

async function openFile(file: File): Promise<void> {
  const { openLessonFile } = await import('../../state/lesson');
  await openLessonFile(file);
}

export function LessonMenu(): ReactNode {
  const picker = useDropzone({ onDrop: ([file]) => file && void openFile(file) });
  return (
    <>
      <input {...picker.getInputProps({ 'aria-label': 'Markdown file of a lesson' })} />
      <Menu trigger={<Button label="Lessons" icon={GraduationCap} showLabel="wide" />}>
        {LESSONS.map(({ name, title, hint }, index) => (
          <MenuItem
            key={name}
            label={`${index + 1}. ${title}`}
            detail={hint}
            onSelect={() => void open(name)}
          />
        ))}
        <MenuHeading>For teachers</MenuHeading>
        <MenuItem label="Write a lesson" onSelect={() => void write()} />
        <MenuItem label="Open a lesson from a .md file…" onSelect={picker.open} />
      </Menu>
    </>
  );
}
