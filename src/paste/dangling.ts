/** A function copied without its module still names that module's metadata and attributes. */
import { addTo } from '../core/support/lists';
import { counted } from '../core/support/words';
import { mended, type Mender } from './mender';
import { codeOnly, NAME, replaceInCode } from './recognize';

function numbersIn(code: string, pattern: RegExp): string[] {
  return Array.from(code.matchAll(pattern), (match) => match[1]);
}

const NODE = /!(\d+)\b/g;

/** The nodes that are not defined, and those that lead to one that is not. */
function brokenNodes(code: string): Set<string> {
  const defined = new Set(numbersIn(code, /^[ \t]*!(\d+) *=/gm));
  const broken = new Set(numbersIn(code, NODE).filter((number) => !defined.has(number)));
  const holders = new Map<string, string[]>();
  for (const [, holder, contents] of code.matchAll(/^[ \t]*!(\d+) *=(.*)/gm)) {
    for (const held of numbersIn(contents, NODE)) {
      addTo(holders, held, holder);
    }
  }
  for (const number of broken) for (const holder of holders.get(number) ?? []) broken.add(holder);
  return broken;
}

/** Lines that are about metadata and nothing else. */
const METADATA_LINE = /^[ \t]*(?:!|#dbg_|(?:tail )?call void @llvm\.[\w.]+\(metadata ).*\n?/gm;
const ATTACHMENT = /(?:, *| )![a-zA-Z][-\w$.]* !(\d+)\b/g;

export const danglingMetadata: Mender = (text) => {
  const broken = brokenNodes(codeOnly(text));
  if (broken.size === 0) return undefined;
  let records = 0;
  let others = 0;
  const withoutLines = replaceInCode(text, METADATA_LINE, ([line]) => {
    if (!numbersIn(line, NODE).some((number) => broken.has(number))) return undefined;
    if (/#dbg_|@llvm\.dbg\./.test(line)) records++;
    else others++;
    return '';
  });
  const result = replaceInCode(withoutLines, ATTACHMENT, ([, number]) => {
    if (!broken.has(number)) return undefined;
    others++;
    return '';
  });
  const repairs = [
    others > 0 && `Dropped ${counted(others, 'mention')} of metadata that is not in the text`,
    records > 0 && `Dropped ${counted(records, 'debug record')} whose metadata is missing`,
  ];
  return { text: result, repairs: repairs.filter((repair) => repair !== false) };
};

export const danglingAttributes: Mender = (text) => {
  const defined = new Set(numbersIn(codeOnly(text), /\battributes +#(\d+) *=/g));
  const dropped = new Set<string>();
  const result = replaceInCode(text, / ?#(\d+)\b/g, ([, number]) => {
    if (defined.has(number)) return undefined;
    dropped.add(number);
    return '';
  });
  if (dropped.size === 0) return undefined;
  return mended(result, `Dropped ${counted(dropped.size, 'attribute group')} not in the text`);
};

const COMDAT_USE = new RegExp(String.raw`,? comdat(?:\(\$${NAME}\))?(?![-\w$.:])`, 'g');

export const danglingComdats: Mender = (text) => {
  if (/= *comdat /.test(codeOnly(text))) return undefined;
  const result = replaceInCode(text, COMDAT_USE, () => '');
  return result === text ? undefined : mended(result, 'Dropped comdats that are not in the text');
};
