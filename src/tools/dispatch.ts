import { didYouMean } from '../core/support/nearest-names';
import { Arguments } from './arguments';
import { overview, toolHelp } from './help';
import { Status, ToolError, Unsupported, type Host, type ToolTable } from './tool';
import { VERSION } from './version';

const asksForHelp = (word: string): boolean => /^--?(help|h)$/.test(word);
const asksForVersion = (word: string): boolean => /^--?version$/.test(word);

/** Runs the tool that `argv` names, and gives its exit status. It never throws. */
export async function dispatch(
  tools: ToolTable,
  argv: readonly string[],
  host: Host,
): Promise<number> {
  const [name = '--help', ...words] = argv;
  const speaker = Object.hasOwn(tools, name) ? `irlab ${name}` : 'irlab';
  try {
    return await runTool(tools, name, words, host);
  } catch (error) {
    if (error instanceof Unsupported) host.lacks?.(error);
    if (error instanceof ToolError) {
      host.stderr(`${speaker}: error: ${error.message}\n`);
      return error.status;
    }
    const detail = (error instanceof Error && error.stack) || String(error);
    host.stderr(`${speaker}: this is a bug in irlab, not in your input:\n${detail}\n`);
    return Status.bugInIrlab;
  }
}

async function runTool(
  tools: ToolTable,
  name: string,
  words: readonly string[],
  host: Host,
): Promise<number> {
  const answer = (text: string): number => (host.stdout(text), Status.success);
  const version = `irlab ${VERSION}, which follows LLVM 22\n`;
  if (asksForVersion(name)) return answer(version);
  if (asksForHelp(name) || name === 'help') {
    return answer(overview(await Promise.all(Object.values(tools).map((load) => load()))));
  }
  const names = Object.keys(tools);
  if (!names.includes(name)) {
    const hint = didYouMean(name, names) || `; the tools are ${names.join(', ')}`;
    throw new ToolError(`unknown tool '${name}'${hint}`);
  }
  const tool = await tools[name]();
  const file = tool.passesOnArguments ? words.findIndex((word) => !/^-./.test(word)) : -1;
  const own = file < 0 ? words : words.slice(0, file);
  if (own.some(asksForHelp)) return answer(toolHelp(tool));
  if (own.some(asksForVersion)) return answer(version);
  const spelled = tool.respell?.(words) ?? words;
  return tool.run(new Arguments(spelled, tool.options, tool.passesOnArguments), host);
}
