const RULE = `===${'-'.repeat(73)}===`;

/** The table of `-time-passes`. A browser can measure only wall time, so that is its one column. */
export function timingReport(milliseconds: ReadonlyMap<string, number>): string {
  const slowestFirst = [...milliseconds].sort(([, a], [, b]) => b - a);
  const total = slowestFirst.reduce((sum, [, time]) => sum + time, 0);
  const seconds = (time: number): string => (time / 1000).toFixed(4);
  const row = ([name, time]: readonly [string, number]): string => {
    const share = (total > 0 ? (100 * time) / total : 0).toFixed(1);
    return `${seconds(time).padStart(9)} (${share.padStart(5)}%)  ${name}`;
  };
  return [
    RULE,
    `${' '.repeat(26)}Pass execution timing report`,
    RULE,
    `  Total Execution Time: ${seconds(total)} seconds (${seconds(total)} wall clock)`,
    '',
    '   ---Wall Time---  --- Name ---',
    ...slowestFirst.map(row),
    row(['Total', total]),
    '\n',
  ].join('\n');
}
