/** What a log cannot tell, in words. */
import { enumerated } from '../../core/support/words';

const MORE = 'A log made with -print-module-scope has it all.';
const MAX_NAMED = 4;

const listed = (passes: Iterable<string>): string => enumerated([...passes], MAX_NAMED);

export const NOTES = {
  first: 'This is the first dump of the function, so the log does not show what the pass changed.',
  invisible: 'Only metadata, attributes or the order of predecessors changed.',
  excerpt: `The log has only the blocks of the loop. ${MORE}`,
  datedExcerpt: `The log has only the blocks of the loop, and an earlier loop pass may have made some of these changes. ${MORE}`,
  deletedLoop: 'The pass deleted a loop, and the log has no dump of that.',
  lostLoop:
    'A loop is gone. A quiet log leaves out any pass that deletes one, so some of this may be due to such a pass.',
  selective:
    'The log seems to have dumps of only some passes, so others may have made these changes. Add -print-before for the same passes to be sure.',
  made: 'The function is new. This pass or an earlier one made it.',
  outside: `The dumps since the last whole module do not show this, so an earlier pass may have changed it. ${MORE}`,
  between: 'This changed between two dumps, in a pass that the log does not show.',
  includes: (passes: Iterable<string>): string =>
    `This diff also holds the work of ${listed(passes)}, which the log does not show in full.`,
  either: (pass: string, others: Iterable<string>): string =>
    `The log cannot tell whether ${pass} changed anything: this may all be the work of ${listed(others)}, which it does not show in full.`,
  dueTo: (passes: Iterable<string>): string => `This is the work of ${listed(passes)}.`,
};

export const REASONS = {
  first: 'the log starts after it',
  uncertain: 'the log does not have enough of the function to tell whether it changed anything',
  filtered: 'the log leaves it out',
};
