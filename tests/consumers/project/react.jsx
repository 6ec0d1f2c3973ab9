import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './App.tsx';
import { job } from './job.js';

window.outcome = new Promise((done) => {
  createRoot(document.body.appendChild(document.createElement('div'))).render(
    <StrictMode>
      <App job={job} done={done} />
    </StrictMode>,
  );
});
