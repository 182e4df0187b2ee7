import './input.css';
import { Tabs } from 'radix-ui';
import { lazy, useState, type ReactNode } from 'react';
import { goToSource } from '../../state/cursor';
import { IS_READ_ONLY } from '../../state/embedding';
import { afterFirstResults } from '../../state/first-results';
import { firstError, useResults } from '../../state/results';
import { showPass, useUserPass } from '../../state/my-pass/user-pass';
import { useWork } from '../../state/work';
import { FirstProblem } from '../controls/FirstProblem';
import { LazyPart } from '../controls/LazyPart';
import { PassActions } from '../my-pass/PassActions';
import { WholeWindow } from '../shell/WholeWindow';
import { LogBar, RepairBar, RepairOffer } from './RepairBar';
import { Banner } from '../controls/Banner';
import { Button } from '../controls/Button';
import { chooseLanguage, LanguageSwitch } from './LanguageSwitch';

// Monaco is most of the download, and the first diff does not wait for it.
const Editor = lazy(() => afterFirstResults().then(() => import('./Editor')));
const CompilerBar = lazy(() => import('./CompilerBar'));
const MyPass = lazy(() => import('../my-pass/MyPass'));

function Diagnostics(): ReactNode {
  const problem = useResults((results) => firstError(results) ?? results.diagnostics[0]);
  const others = useResults((results) => results.diagnostics.length - 1);
  if (!problem) return null;
  const language = /^This is (C|C\+\+) source code/.exec(problem.message)?.[1];
  if (language && !IS_READ_ONLY) {
    const compile = (
      <Button
        label="Compile it"
        variant="primary"
        onClick={() => chooseLanguage(language === 'C' ? 'c' : 'c++')}
      />
    );
    return (
      <Banner actions={compile}>
        This is {language}, not LLVM IR. Clang can compile it in this tab.
      </Banner>
    );
  }
  const onGoThere = (): void => goToSource(problem);
  return <FirstProblem tone={problem.severity} {...{ problem, others, onGoThere }} />;
}

export function InputPane(): ReactNode {
  const isOfC = useWork(({ work }) => work.language !== undefined);
  const isPassShown = useUserPass(({ isShown }) => isShown);
  const offersPass = useWork(({ work }) => !IS_READ_ONLY || work.pass !== undefined);
  // Once an editor is there it stays, hidden, with its cursor and its Undo.
  const [wasPassShown, setWasPassShown] = useState(false);
  if (isPassShown && !wasPassShown) setWasPassShown(true);
  return (
    <Tabs.Root
      className="pane"
      value={isPassShown ? 'pass' : 'input'}
      onValueChange={(value) => showPass(value === 'pass')}
    >
      <div className="bar wraps tab-bar editor-tabs">
        <Tabs.List aria-label="Editors">
          <Tabs.Trigger value="input">Input</Tabs.Trigger>
          {offersPass && <Tabs.Trigger value="pass">My pass</Tabs.Trigger>}
        </Tabs.List>
        {!isPassShown && !IS_READ_ONLY && <LanguageSwitch />}
        <span className="spacer" />
        {isPassShown && !IS_READ_ONLY && <PassActions />}
        <WholeWindow pane="input" />
      </div>
      <Tabs.Content value="input" className="pane" tabIndex={-1} forceMount hidden={isPassShown}>
        <section className="pane" aria-label="Input">
          <LazyPart name="The editor" placeholder={<div className="editor" />}>
            <Editor />
          </LazyPart>
          {isOfC && (
            <LazyPart name="The controls of clang">
              <CompilerBar />
            </LazyPart>
          )}
          <RepairBar />
          <RepairOffer />
          <LogBar />
          <Diagnostics />
        </section>
      </Tabs.Content>
      <Tabs.Content value="pass" className="pane" tabIndex={-1} forceMount hidden={!isPassShown}>
        <LazyPart name="My pass">{wasPassShown && <MyPass />}</LazyPart>
      </Tabs.Content>
    </Tabs.Root>
  );
}
