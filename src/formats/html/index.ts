import type { DocumentFormat } from '../document.js';
import { CheckPage } from './check-page.js';
import { RunPage } from './run-page.js';

export function html(): DocumentFormat {
  const checkPage = new CheckPage();
  return {
    start: (request) => new RunPage(request),
    addChanged: (statement) => checkPage.addChanged(statement),
    check: (run, command) => checkPage.text(run, command),
  };
}
