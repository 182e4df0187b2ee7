/** What the editor and the language worker say to each other. */
import type { LanguageService } from '../../language';

export type * from '../../language/answers';

export type LanguageApi = Pick<LanguageService, keyof LanguageService>;
