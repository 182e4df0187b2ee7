import { expose } from 'comlink';
import { LanguageService } from '../../language';

expose(new LanguageService());
