import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './components/shell/App';
import { present } from './core/support/invariant';
import { startWorkingOffline } from './state/offline';
import { start } from './state/start';

void start();
void startWorkingOffline();
createRoot(present(document.getElementById('app'), 'the element #app')).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
