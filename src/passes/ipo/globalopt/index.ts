/**
 * Makes the most of globals whose every use is in sight.
 *
 *   @limit = internal global i32 10                  define i32 @main() {
 *   @calls = internal global i32 0                     ret i32 10
 *   define i32 @main() {                        =>   }
 *     store i32 1, ptr @calls
 *     %n = load i32, ptr @limit
 *     ret i32 %n
 *   }
 *
 * Nothing writes `@limit`, so it is a constant, and nothing reads `@calls`, so its stores are dead.
 * One change often allows another, so the pass goes round until nothing changes.
 */
import { defineModulePass } from '../../pass';
import { Placement } from '../shared/placement';
import { resolveAliases, resolveIfuncs } from './aliases';
import { dropEmptyDestructors, runConstructors } from './constructors';
import { improveFunction } from './functions';
import { Sweeper } from './unused';
import { improveVariable } from './variables';

export const globalopt = defineModulePass({
  name: 'globalopt',
  className: 'GlobalOptPass',
  summary: 'Simplify the variables and functions whose uses are all known',
  whenIdle: 'every global is used, and none is used so simply that it could be improved',
  run(module, cx) {
    for (let version = -1; version !== module.version;) {
      version = module.version;
      const sweeper = new Sweeper(module, cx);
      for (const fn of sweeper.survivorsOf(module.functions)) improveFunction(fn, cx);
      runConstructors(module, cx);
      const placement = new Placement(module);
      for (const variable of sweeper.survivorsOf(module.variables)) {
        improveVariable(variable, placement, cx);
      }
      placement.finish();
      resolveAliases(module, sweeper.survivorsOf(module.aliases), cx);
      dropEmptyDestructors(module, cx);
      resolveIfuncs(sweeper.survivorsOf(module.ifuncs), cx);
    }
  },
});
