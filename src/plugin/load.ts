/** Makes what a plugin exports into passes that a pipeline can hold. */
import { RuleError } from '../core/rules';
import { findLine } from '../core/support/find-line';
import { OutOfFuel, spendFuel, withFuel } from '../core/support/fuel';
import type { LogLine, Pass, PassContext, PassOption, StartedCode, UserCode } from '../passes/pass';
import type { Mention, Reason } from '../passes/reason';
import { LLVM_PASSES } from '../pipeline/llvm-passes.generated';
import { isValue, show } from './console';
import { isDefinition, type AnyDefinition } from './define';
import { PluginError, type PluginFile } from './protocol';
import { rulesOf } from './rules';
import { Script } from './script';

/** For the statements at the top of the file. */
const FUEL_TO_LOAD = 1_000_000;

/** Throws {@link PluginError}. */
export function passesOf(files: readonly PluginFile[]): Pass[] {
  const passes = new Map<string, Pass>();
  for (const file of files) {
    const script = new Script(file);
    for (const pass of passesIn(script)) {
      if (passes.has(pass.name)) {
        throw new PluginError(file.name, `there is already a pass named '${pass.name}'`);
      }
      passes.set(pass.name, pass);
    }
  }
  return [...passes.values()];
}

function passesIn(script: Script): Pass[] {
  const { name, text } = script.file;
  let definitions: AnyDefinition[];
  try {
    definitions = definitionsIn(script, () => undefined);
  } catch (thrown) {
    if (thrown instanceof RuleError) {
      throw new PluginError(name, thrown.message, findLine(text, thrown.source));
    }
    const reason = thrown instanceof OutOfFuel ? 'it never finishes loading' : messageOf(thrown);
    throw new PluginError(name, reason, script.linesOf(thrown)[0]);
  }
  if (definitions.length === 0) {
    throw new PluginError(name, 'it exports no pass: write export default definePass({ ... })');
  }
  return definitions.map((definition, index) => {
    const objection = objectionTo(definition);
    if (objection) throw new PluginError(name, objection);
    return passOf(definition, userCodeOf(script, index, definition));
  });
}

function definitionsIn(script: Script, log: (line: LogLine) => void): AnyDefinition[] {
  return withFuel(FUEL_TO_LOAD, () => script.evaluate(log)).filter(isDefinition);
}

/** Nothing has checked the file's types. */
function objectionTo(definition: AnyDefinition): string | undefined {
  const { name } = definition;
  if (typeof name !== 'string' || !/^[A-Za-z][\w-]*$/.test(name)) {
    return "a pass needs a name of letters, digits, '-' and '_', such as 'my-pass'";
  }
  // Every pass that irlab may gain has its name in this list, so no release will take a user's.
  if (LLVM_PASSES.includes(name)) return `LLVM has a pass named '${name}': call yours 'my-${name}'`;
  if (typeof definition.run !== 'function') return `${name} has no run(fn, cx)`;
  if (!['module', 'function', 'loop'].includes(definition.unit ?? 'function')) {
    return `the unit of ${name} must be 'module', 'function' or 'loop'`;
  }
  const odd = optionsOf(definition).find(([, option]) => {
    return !['boolean', 'number'].includes(typeof option?.default);
  });
  return odd && `the option '${odd[0]}' needs a default that is a boolean or a number`;
}

function optionsOf({ options }: AnyDefinition): [string, PassOption][] {
  return Object.entries<PassOption>({ ...options });
}

function passOf(definition: AnyDefinition, userCode: UserCode): Pass {
  const options = optionsOf(definition).map(([key, option]): [string, PassOption] => {
    return [key, { default: option.default, summary: textOr(option.summary, ''), parameter: key }];
  });
  return {
    name: definition.name,
    summary: textOr(definition.summary, 'Your own pass'),
    whenIdle: textOr(definition.whenIdle, 'it never called cx.rewrite'),
    options: Object.fromEntries(options),
    unit: definition.unit ?? 'function',
    run: (unit: unknown, cx: PassContext) => userCode.start(() => undefined).run(unit, cx),
    userCode,
  };
}

function textOr(given: unknown, otherwise: string): string {
  return typeof given === 'string' ? given : otherwise;
}

function finishOf(definition: AnyDefinition): StartedCode['finish'] | undefined {
  return 'finish' in definition ? definition.finish?.bind(definition) : undefined;
}

function userCodeOf(script: Script, index: number, first: AnyDefinition): UserCode {
  return {
    hasFinish: finishOf(first) !== undefined,
    rules: rulesOf(first).map(({ text, source }) => {
      return { text, line: findLine(script.file.text, source) };
    }),
    file: script.file.name,
    start(log) {
      const definition = definitionsIn(script, log)[index];
      const runner: Pick<StartedCode, 'run'> = definition;
      const call = (work: () => unknown): void => {
        script.startClock();
        const result = work();
        // It may have caught the end of its fuel.
        spendFuel(0);
        if (!(result instanceof Promise)) return;
        result.catch(() => undefined);
        throw new TypeError('a pass cannot be async');
      };
      return {
        run: (unit, cx) => call(() => runner.run(unit, forgiving(cx))),
        finish: (module, cx) => call(() => finishOf(definition)?.(module, forgiving(cx))),
      };
    },
    explain: (thrown) => ({ message: messageOf(thrown), lines: script.linesOf(thrown) }),
  };
}

/** irlab's own checks are the rules of the API, when it is a plugin that fails them. */
function messageOf(thrown: unknown): string {
  const message = thrown instanceof Error ? String(thrown) : `it threw ${show(thrown, 0)}`;
  return message.replace(/^Error: broken invariant: /, 'This must hold, and does not: ');
}

/**
 * A reason is put into words only when somebody listens. A wrong one must not make the pass fail
 * in the diff and work in the fuzzer, so anything is accepted as a reason.
 */
function forgiving(cx: PassContext): PassContext {
  return {
    options: cx.options,
    rewrite(reason, edit) {
      if (typeof edit === 'function') return cx.rewrite(reasonOf(reason), edit);
      throw new TypeError('write cx.rewrite(why`the reason`, () => { ... })');
    },
    missed: (reason) => cx.missed(reasonOf(reason)),
    note: (reason) => cx.note(reasonOf(reason)),
    print: (text) => cx.print(textOr(text, show(text, 0))),
  };
}

function isReason(given: unknown): given is Reason {
  return typeof given === 'object' && given !== null && 'words' in given && 'mentions' in given;
}

function reasonOf(given: unknown): Reason {
  if (!isReason(given)) return { words: ['', ''], mentions: [mentionOf(given)] };
  const source = typeof given.source === 'string' ? given.source : undefined;
  return { words: given.words, mentions: given.mentions.map(mentionOf), source };
}

function mentionOf(given: unknown): Mention {
  if (typeof given === 'string' || isValue(given)) return given;
  if (isReason(given)) return reasonOf(given);
  return Array.isArray(given) && given.every(isValue) ? given : show(given, 1);
}
