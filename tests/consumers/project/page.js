import 'mixwell/element';
import { job } from './job.js';

const demo = document.createElement('mixwell-demo');
for (const [name, value] of Object.entries({ dataset: 'faithful', k: '2', speed: '100', autoplay: '' })) {
  demo.setAttribute(name, value);
}
const figure = new Promise((resolve) => demo.addEventListener('converged', ({ detail }) => resolve(detail)));
document.body.append(demo);

const library = fetch('faithful.csv').then(async (response) => job(await response.text()));
window.outcome = Promise.all([library, figure]);
