/** The fewest words that make up the mask, given a table with wholes before their parts. */
export function wordsOfMask(table: ReadonlyMap<string, number>, mask: number): string[] {
  const words: string[] = [];
  let rest = mask;
  for (const [word, bits] of table) {
    if ((rest & bits) !== bits) continue;
    words.push(word);
    rest &= ~bits;
  }
  return words;
}
