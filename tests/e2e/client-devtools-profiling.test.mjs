// The profiling panels of Chrome DevTools, judged by what they show.
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { DevTools, browserPath, launchBrowser } from './clients/devtools.mjs';
import { skipReason } from './clients/programs.mjs';
import { launch } from './support/target.mjs';

const skip = skipReason(browserPath, 'chromium is missing: run scripts/install-packages clients');

const program = `class Leak { text = 'lost'; }
var remember = (() => { const hoard = new Leak(); return () => hoard; })();
function knownHot() { let sum = 0; for (let i = 0; i < 1e6; i++) sum += Math.sqrt(i); return sum; }
function neverCalled() { return 'a function that nothing calls'; }
setInterval(function tick() { knownHot(); console.log('tick'); }, 20);`;

describe('DevTools', { skip }, () => {
  let browser;
  before(async () => (browser = await launchBrowser()));
  after(() => browser.close());

  function panel(name, view, body, source = program) {
    test(name, async (t) => {
      const target = await launch(t, source);
      const ui = await DevTools.open(t, browser, target.url.replace('ws://', ''));
      try {
        await ui.see('.tabbed-pane-header-tab', 'Sources');
        await ui.page.evaluate(async (id) =>
          void await (await import('./ui/legacy/legacy.js')).ViewManager.ViewManager.instance().showView(id), view);
        await body(ui, target);
      } finally {
        if (process.env.VITRO_SCREENSHOTS) await ui.page.screenshot({ path: join(process.env.VITRO_SCREENSHOTS, `${name}.png`) });
      }
    });
  }

  panel('a profile shows the hot function', 'timeline', async (ui, target) => {
    await ui.find('[aria-label^="Record"]').click();
    await ui.see('.timeline-status-dialog', /Profiling|Tracing/);
    target.stdout = '';
    await target.output(/(tick\n){20}/);
    await ui.find('.timeline-status-dialog devtools-button', 'Stop').click();
    // A first-run dialog lies over the panel.
    await ui.find('.tabbed-pane-header-tab', 'Bottom-up').dispatchEvent('mousedown');
    await ui.see('.data-grid-data-grid-node', 'knownHot');
  });

  panel('a snapshot shows a leak and its retainer', 'heap-profiler', async (ui) => {
    await ui.find('devtools-button', 'Take snapshot').click();
    await ui.see('.data-grid-data-grid-node', 'Object');
    await ui.find('[aria-label="Filter by class"]').click();
    await ui.keyboard.type('Leak');
    await ui.find('.data-grid-data-grid-node', /^\s*Leak/).click();
    await ui.keyboard.press('ArrowRight');
    await ui.find('.data-grid-data-grid-node', /Leak\s*@\d+/).click();
    await ui.see('.retaining-paths-view .data-grid-data-grid-node', /hoard\s*in\s*system \/ Context/);
  });

  panel('the allocation timeline shows what stays, and who made it', 'heap-profiler', async (ui, target) => {
    await ui.find('label, dt-radio', 'Allocations on timeline').click();
    await ui.find('devtools-checkbox, dt-checkbox', 'Allocation stack traces').click();
    await ui.find('devtools-button', 'Start').click();
    await ui.see('.heap-recording-overview-canvas');
    target.stdout = '';
    await target.output(/(tick\n){20}/);
    await ui.find('[aria-label^="Stop recording"]').click();
    await ui.see('.data-grid-data-grid-node', /Growth\s*×\d+/);
    await ui.find('select[aria-label^="Perspective"]').selectOption({ label: 'Allocation' });
    await ui.see('.data-grid-data-grid-node', /tick/);
  }, `class Growth {} var all = [];
setInterval(function tick() { for (let i = 0; i < 500; i++) all.push(new Growth()); console.log('tick'); }, 20);`);

  panel('coverage shows unused bytes', 'coverage', async (ui) => {
    await ui.find('[aria-label^="Instrument coverage"]').click();
    await ui.see('.data-grid-data-grid-node', /main\.js.*56%/s);
  });
});
