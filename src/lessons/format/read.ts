/**
 * Reads a lesson: Markdown with a `#` title and a `##` heading for each step, in which some fenced
 * blocks are directions to the playground and not part of the prose.
 */
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import * as v from 'valibot';
import { didYouMean } from '../../core/support/nearest-names';
import { wholeNumber } from '../../link/wishes';
import {
  Mistake,
  type Body,
  type Exercise,
  type ExerciseCheck,
  type Lesson,
  type LessonProblem,
  type LessonStep,
  type Scene,
} from './lesson';
import { sceneAfter, settingsIn, STEP_FIELDS, valueOf, type Setting } from './settings';

export const MAX_LESSON_LENGTH = 200_000;
const MAX_NESTING_DEPTH = 40;
const TOO_DEEP = `lists, quotes and emphasis can nest only ${MAX_NESTING_DEPTH} deep`;
const NO_TITLE = "a lesson starts with its title, as in '# Loops'";

const VERBS = ['set', 'exercise', 'check', 'hint', 'answer'] as const;
const CHECKED = ['input', 'output', 'behaviour', 'unseen'] as const;

const MAX_HUNT = 2000;

const limit = v.optional(wholeNumber);
const ExerciseSchema = v.object({
  edit: v.optional(v.picklist(['source', 'pipeline', 'pass'])),
  arguments: v.optional(v.picklist(['defined', 'any'])),
  hunt: v.optional(v.pipe(wholeNumber, v.maxValue(MAX_HUNT))),
  'max-instructions': limit,
  'max-passes': limit,
});

/** A fenced block such as `llvm set source`: an optional language, a verb, and maybe an object. */
interface Direction extends Body {
  readonly verb: (typeof VERBS)[number];
  readonly object?: string;
}

interface Section {
  readonly title: string;
  readonly line: number;
  readonly prose: Token[];
  readonly directions: Direction[];
}

export function readLesson(markdown: string): Lesson | LessonProblem {
  try {
    if (markdown.length > MAX_LESSON_LENGTH) {
      const most = MAX_LESSON_LENGTH.toLocaleString('en-US');
      throw new Mistake(1, `a lesson can be at most ${most} characters long`);
    }
    if (markdown.includes('\0')) {
      throw new Mistake(1, 'this file is not UTF-8 text: save it as that');
    }
    const [opening, ...sections] = sectionsOf(markdown.replace(/^\uFEFF/, ''));
    // What comes before the first heading opens the first step.
    const [first = { ...opening, prose: [], directions: [] }, ...rest] = sections;
    const prose = opening.prose.concat(first.prose);
    const directions = opening.directions.concat(first.directions);
    const steps: LessonStep[] = [];
    for (const section of [{ ...first, prose, directions }, ...rest]) {
      steps.push(stepOf(section, steps.at(-1) ?? { work: {}, lines: {} }));
    }
    return { title: opening.title, steps };
  } catch (error) {
    if (error instanceof RangeError) return { line: 1, message: TOO_DEEP };
    if (!(error instanceof Mistake)) throw error;
    return { line: error.line, message: error.message };
  }
}

/** The section under the title, and then one for each step. */
function sectionsOf(markdown: string): Section[] {
  const sections: Section[] = [];
  // Text that was copied from a web page has no-break spaces, which Markdown takes for letters.
  const plain = markdown.replace(/\r\n?/g, '\n').replaceAll('\u00A0', ' ');
  for (const [token, line] of blocksOf(plain)) {
    const current = sections.at(-1);
    const isComment = token.type === 'html' && /^<!--[^]*-->$/.test(token.text.trim());
    if (token.type === 'space' || isComment) continue;
    if (token.type === 'heading' && token.depth === (current ? 2 : 1)) {
      sections.push({ title: token.text, line, prose: [], directions: [] });
      continue;
    }
    if (!current) throw new Mistake(line, NO_TITLE);
    const direction = token.type === 'code' ? directionOf(token, line) : undefined;
    if (direction) current.directions.push(direction);
    else current.prose.push(withoutDirections(token, line));
  }
  if (sections.length === 0) throw new Mistake(1, NO_TITLE);
  return sections;
}

function* blocksOf(text: string): Generator<[MarkedToken, line: number]> {
  let offset = 0;
  let line = 1;
  for (const token of Lexer.lex(text) as MarkedToken[]) {
    const start = Math.max(offset, text.indexOf(token.raw, offset));
    line += text.slice(offset, start).split('\n').length - 1;
    yield [token, line];
    line += token.raw.split('\n').length - 1;
    offset = start + token.raw.length;
  }
}

function directionOf({ lang = '', text, raw }: Tokens.Code, line: number): Direction | undefined {
  const words = lang.split(/\s+/);
  const verb =
    VERBS.find((known) => known === words[0]) ?? VERBS.find((known) => known === words[1]);
  if (!verb) {
    if (words.length === 1) return undefined;
    const hint = Object.hasOwn(STEP_FIELDS, words[1])
      ? `; did you mean '${words[0]} set ${words[1]}'?`
      : didYouMean(words[1], VERBS) || didYouMean(words[0], VERBS);
    throw new Mistake(line, `a block cannot be '${lang}'${hint || `; it can ${VERBS.join(', ')}`}`);
  }
  const [object, extra] = words.slice(words.indexOf(verb) + 1);
  const stray = verb === 'set' || verb === 'check' ? extra : object;
  if (stray) throw new Mistake(line, `'${stray}' means nothing after '${verb}'`);
  const [fence] = /[`~]+/.exec(raw) ?? [''];
  const isClosed = raw.trim().includes('\n') && raw.trimEnd().endsWith(fence);
  if (!isClosed || text.split('\n').some((inner) => inner.startsWith(fence))) {
    throw new Mistake(line, `this block is not closed with ${fence}`);
  }
  return { verb, object, text, line: line + 1 };
}

function childrenOf(token: MarkedToken): Token[] {
  if (token.type === 'list') return token.items;
  if (token.type === 'table') {
    return [token.header, ...token.rows].flat().flatMap((cell) => cell.tokens);
  }
  return 'tokens' in token ? (token.tokens ?? []) : [];
}

/** A direction inside a list or a quote would be shown and not followed, which nobody means. */
function withoutDirections(block: MarkedToken, line: number): Token {
  let level = childrenOf(block) as MarkedToken[];
  for (let depth = 1; level.length > 0; depth++) {
    if (depth > MAX_NESTING_DEPTH) throw new Mistake(line, TOO_DEEP);
    if (level.some((token) => token.type === 'code' && directionOf(token, line))) {
      throw new Mistake(
        line,
        'move the block that directs the playground out of this list or quote',
      );
    }
    level = level.flatMap(childrenOf) as MarkedToken[];
  }
  return block;
}

function stepOf({ title, line, prose, directions }: Section, before: Scene): LessonStep {
  const blocks = (wanted: Direction['verb']): Direction[] =>
    directions.filter(({ verb }) => verb === wanted);
  const settings = blocks('set').flatMap(({ object, text, line: start }): Setting[] => {
    if (!object) return settingsIn({ text, line: start });
    if (!Object.hasOwn(STEP_FIELDS, object)) return [{ name: object, text, line: start - 1 }];
    return [{ name: object, text: text.includes('\n') ? `${text}\n` : text, line: start }];
  });
  const scene = sceneAfter(before, settings);
  const exercise = exerciseOf(blocks('exercise'), blocks('check'), blocks('answer'));
  if (exercise && scene.work.source === undefined) {
    throw new Mistake(line, "an exercise needs IR to start from: add an 'llvm set source' block");
  }
  return { title, line, prose, hints: blocks('hint').map(({ text }) => text), ...scene, exercise };
}

function checkOf({ object, text, line }: Direction): ExerciseCheck {
  const of = CHECKED.find((known) => known === object?.replace('behavior', 'behaviour'));
  if (!of) throw new Mistake(line - 1, `say what to check: ${CHECKED.join(', ')}`);
  return { of, text, line };
}

function exerciseOf(
  options: readonly Direction[],
  checks: readonly Direction[],
  [answer, secondAnswer]: readonly (Direction | undefined)[],
): Exercise | undefined {
  if (secondAnswer) throw new Mistake(secondAnswer.line - 1, 'a step can have only one answer');
  if (checks.length === 0) {
    const stray = options.at(0) ?? answer;
    if (!stray) return undefined;
    throw new Mistake(stray.line - 1, "an exercise needs a 'check' block in the same step");
  }
  const entries = options
    .flatMap(settingsIn)
    .map((setting) => [setting.name, valueOf(setting, ExerciseSchema.entries)]);
  const given = v.parse(ExerciseSchema, Object.fromEntries(entries));
  const { edit = 'source', hunt } = given;
  const ofPasses = hunt ? options[0] : checks.find(({ object }) => object === 'unseen');
  if (ofPasses && edit === 'source') {
    throw new Mistake(ofPasses.line - 1, "other inputs need 'edit: pass' or 'edit: pipeline'");
  }
  return {
    edit,
    arguments: given.arguments ?? 'defined',
    hunt,
    maxInstructions: given['max-instructions'],
    maxPasses: given['max-passes'],
    checks: checks.map(checkOf),
    answer: answer && { text: answer.text, line: answer.line },
  };
}
