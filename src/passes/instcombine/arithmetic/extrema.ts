/** Sums and differences with a minimum or a maximum. Most of them are saturating arithmetic. */
import { rules } from '../combine';

export const ADD_EXTREMUM = rules(`
  // ~y is the most that can be added to y.
  umin(x, ~y) + y = uadd.sat(x, y)
  umin(x, C1) + C2 = uadd.sat(x, C2)    if C1 == ~C2
  {usub.sat(x, y)} + y = umax(x, y)
`);

export const SUBTRACT_EXTREMUM = rules(`
  for $m in extrema:
    a@(x + y) - b@$m[in order](x, y) = $m.dual(x, y)    if either a or b has one use
  {x + y} - {umin(y, z)} = x + usub.sat(y, z)
  for $m in smin smax:
    x - $m(x -[nsw] y, 0) = $m.dual(x, y)

  // ~x - ~y = y - x
  for $m in extrema:
    a@~x - b@$m(a, y) = ~b - x    if a has two uses and y is free to invert
    b@$m(a@~x, y) - a = x - ~b    if a has two uses and y is free to invert

  x - {usub.sat(x, y)} = umin(x, y)
  {umax(x, y)} - y = usub.sat(x, y)
  x - {umin(x, y)} = usub.sat(x, y)
  x - {umax(y, x)} = -usub.sat(y, x)
  {umin(x, y)} - y = -usub.sat(y, x)

  {smax(x, y)} - {smin(x, y)} = abs(x -[nsw] y, true)    if either it has nsw or it has nuw
`);
