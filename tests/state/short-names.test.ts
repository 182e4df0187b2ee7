import { expect, test } from 'vitest';
import { shortened } from '../../src/state/short-names';

const NAME =
  'lib::detail::writer<std::map<int, std::vector<char> > >::escape(std::string const&, bool)';

test.each([
  [100, NAME],
  [60, 'lib::detail::writer<…>::escape(std::string const&, bool)'],
  [40, 'lib::detail::writer<…>::escape(…)'],
  [25, '…::writer<…>::escape(…)'],
  [5, '…::escape(…)'],
])('in %i characters, a name is %s', (length, expected) => {
  expect(shortened(NAME, length)).toBe(expected);
});

test('a name that is not of C++ stays whole', () => {
  expect(shortened('@a_long_name_from_c', 5)).toBe('@a_long_name_from_c');
});
