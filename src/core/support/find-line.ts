/** The number, from 1, of the line that is `wanted` but for its indentation, or else that holds it. */
export function findLine(text: string, wanted: string): number | undefined {
  const lines = text.split('\n').map((line) => line.trim());
  const holdsIt = (line: string): boolean => line.includes(wanted) && !/^(\/[/*]|\*)/.test(line);
  return lines.indexOf(wanted) + 1 || lines.findIndex(holdsIt) + 1 || undefined;
}
