/** The section of Objective-C's categories was once written with spaces after its commas. */
import { setGlobalProperties } from '../../ir/edit';
import type { Module } from '../../ir/module';

export function upgradeSections(module: Module): void {
  for (const variable of module.variables) {
    const { section } = variable.properties;
    if (!section.startsWith('__DATA, __objc_catlist')) continue;
    const parts = section.split(',').map((part) => part.trim());
    setGlobalProperties(variable, { section: parts.join(',') });
  }
}
