import { html } from 'lit';
import { datasetNames } from '../../element/data/datasets.js';
import type { Changes, MixwellDemo } from '../../element/index.js';
import { nextStart, readSettings } from '../../element/settings/settings.js';
import { iconButton, menu } from '../../element/widgets.js';
import { Race } from './race.js';

/** The Playground's race, in which the reader also chooses the start and the data. */
export class OpenRace extends Race {
  protected override renderCourseControls(course: MixwellDemo): unknown {
    const { text } = this;
    const { dataset = '—' } = course.state;
    const alter = (changes: Changes): void => {
      course.configure(changes);
      this.restart(course);
    };
    const datasets = datasetNames.map((name) => [name, text(name)] as const);
    return html`${iconButton('shuffle', text, () => alter(nextStart(readSettings(course.state))))}
    ${menu(text('dataset'), dataset, datasets, (chosen) => alter({ dataset: chosen }))}`;
  }
}

customElements.define('mixwell-open-race', OpenRace);
