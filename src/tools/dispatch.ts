import { didYouMean } from '../core/support/nearest-names';
import { Arguments } from './arguments';
import { overview, toolHelp } from './help';
import { Status, ToolError, Unsupported, type Host, type ToolTable } from './tool';

const asksForHelp = (word: string): boolean => /^--?(help|h)$/.test(word);

/** Runs the tool that `argv` names, and gives its exit status. It never throws. */
export async function dispatch(
  tools: ToolTable,
  argv: readonly string[],
  host: Host,
): Promise<number> {
  const [name = '--help', ...words] = argv;
  if (asksForHelp(name) || name === 'help') {
    host.stdout(overview(await Promise.all(Object.values(tools).map((load) => load()))));
    return Status.success;
  }
  const names = Object.keys(tools);
  if (!names.includes(name)) {
    const hint = didYouMean(name, names) || `; the tools are ${names.join(', ')}`;
    host.stderr(`irlab: error: unknown tool '${name}'${hint}\n`);
    return Status.badInput;
  }
  const tool = await tools[name]();
  if (words.some(asksForHelp)) {
    host.stdout(toolHelp(tool));
    return Status.success;
  }
  try {
    return await tool.run(new Arguments(words, tool.options, tool.passesOnArguments), host);
  } catch (error) {
    if (error instanceof Unsupported) host.lacks?.(error);
    if (error instanceof ToolError) {
      host.stderr(`irlab ${name}: error: ${error.message}\n`);
      return error.status;
    }
    const detail = (error instanceof Error && error.stack) || String(error);
    host.stderr(`irlab ${name}: this is a bug in irlab, not in your input:\n${detail}\n`);
    return Status.bugInIrlab;
  }
}
