// A page that a server renders and the browser hydrates. Clusters.jsx is the manual's recipe, which the test writes.
import { StrictMode } from 'react';
import { hydrateRoot } from 'react-dom/client';
import { renderToString } from 'react-dom/server';
import { Clusters } from './Clusters.jsx';

const rows = [0, 100, 200].flatMap((centre) => [centre - 1, centre, centre + 1]);
const page = (onDone) => (
  <StrictMode>
    <Clusters rows={rows} onDone={onDone} />
  </StrictMode>
);

if (import.meta.env.SSR) console.log(renderToString(page()));
else window.outcome = new Promise((done) => hydrateRoot(document.querySelector('main'), page(done)));
