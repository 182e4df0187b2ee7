import { CircleCheck, GraduationCap } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { useDropzone } from 'react-dropzone';
import { LESSONS } from '../../state/samples';
import { loadProgress, useProgress, type Progress } from '../../state/saved/lesson-progress';
import type { LessonPlace } from '../../state/work';
import { Button } from '../controls/Button';
import { Menu, MenuHeading, MenuItem } from '../controls/Menu';

const MAX_OTHER_LESSONS = 8;

async function open(place: LessonPlace): Promise<void> {
  const { openLesson } = await import('../../state/lesson');
  await openLesson(place);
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

function Titled({ title, progress }: { title: string; progress?: Progress }): ReactNode {
  return (
    <span className="lesson-item">
      {title}{' '}
      {progress?.isDone ? (
        <span className="detail done">
          <CircleCheck aria-hidden /> Done
        </span>
      ) : (
        progress && (
          <span className="detail">{`Step ${progress.step} of ${progress.stepCount}`}</span>
        )
      )}
    </span>
  );
}

/** The built-in lessons, and those of teachers that the reader has opened. */
function Lessons(): ReactNode {
  const lessons = useProgress((state) => state.lessons);
  useEffect(() => void loadProgress(), []);
  const others = [...lessons.values()]
    .filter(({ lessonText }) => lessonText !== undefined)
    .sort((a, b) => b.savedAt - a.savedAt)
    // A teacher who tries a lesson while writing it has opened many drafts.
    .filter(({ title }, at, all) => all.findIndex((other) => other.title === title) === at)
    .slice(0, MAX_OTHER_LESSONS);
  return (
    <>
      {LESSONS.map(({ name, title, hint }, index) => (
        <MenuItem
          key={name}
          label={<Titled title={`${index + 1}. ${title}`} progress={lessons.get(name)} />}
          detail={hint}
          onSelect={() => void open({ lesson: name })}
        />
      ))}
      {others.length > 0 && <MenuHeading>Other lessons that you have opened</MenuHeading>}
      {others.map((progress) => (
        <MenuItem
          key={progress.key}
          label={<Titled title={progress.title} progress={progress} />}
          onSelect={() => void open({ lessonText: progress.lessonText })}
        />
      ))}
    </>
  );
}

export function LessonMenu(): ReactNode {
  const picker = useDropzone({ onDrop: ([file]) => file && void openFile(file) });
  return (
    <>
      <input {...picker.getInputProps({ 'aria-label': 'Markdown file of a lesson' })} />
      <Menu trigger={<Button label="Lessons" icon={GraduationCap} showLabel="wide" />}>
        <Lessons />
        <MenuHeading>For teachers</MenuHeading>
        <MenuItem label="Write a lesson" onSelect={() => void write()} />
        <MenuItem label="Open a lesson from a .md file…" onSelect={picker.open} />
      </Menu>
    </>
  );
}
