/** Cuts a view down to what the page has room for. */
import type {
  ListedRemark,
  Portion,
  Reasons,
  RemarkView,
  RowWindow,
  View,
  ViewRequest,
} from './protocol';
import type { WholeView } from './view';

/** Rows sent on each side of the one asked for. The tallest screens show about a hundred in all. */
const REACH = 200;

export function rowsAround({ rows }: WholeView, row: number): RowWindow {
  const start = Math.max(0, Math.min(row + REACH, rows.length) - 2 * REACH);
  return { start, rows: rows.slice(start, start + 2 * REACH) };
}

export function portionOf(whole: WholeView, request: ViewRequest, portion: Portion): View {
  const { rows: _rows, remarks, ...facts } = whole;
  return {
    ...facts,
    window: rowsAround(whole, portion.aroundRow ?? whole.anchor),
    reasons: reasonsOf(remarks, request.rewrite, portion.reasonCount),
  };
}

function reasonsOf(
  all: readonly RemarkView[],
  rewrite: number | undefined,
  count: number,
): Reasons {
  const isRewrite = ({ kind }: RemarkView): boolean => kind === 'rewrite';
  const rewrites = all.filter(isRewrite);
  const position = rewrites.findIndex((remark) => remark.rewrite === rewrite);
  const numbered = (at: number): ListedRemark | undefined =>
    rewrites[at] && { ...rewrites[at], number: at + 1 };

  const start = Math.max(0, all.indexOf(rewrites[position]) - count + 1);
  let number = all.slice(0, start).filter(isRewrite).length;
  return {
    rewriteCount: rewrites.length,
    missCount: all.filter(({ kind }) => kind === 'missed').length,
    listed: all.slice(start, start + count).map((remark) => {
      return isRewrite(remark) ? { ...remark, number: ++number } : remark;
    }),
    hasMore: start + count < all.length,
    current: numbered(position),
    previous: numbered(position - 1),
    next: numbered(position + 1),
  };
}
