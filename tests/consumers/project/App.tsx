import type { Snapshot } from 'mixwell';
import 'mixwell/element';
import { useEffect, useState } from 'react';

/** Calls `done` with what the library and the element found. */
export function App({ job, done }: { job(csv: string): Promise<object>; done(outcome: object[]): void }) {
  const [library, setLibrary] = useState<object>();
  const [figure, setFigure] = useState<Snapshot>();
  useEffect(() => {
    fetch('faithful.csv').then(async (response) => setLibrary(await job(await response.text())));
  }, [job]);
  useEffect(() => {
    if (library && figure) done([library, figure]);
  }, [library, figure, done]);

  const converged = ({ detail }: CustomEvent<Snapshot>) => setFigure(detail);
  return <mixwell-demo dataset="faithful" k={2} speed={100} autoplay onconverged={converged} />;
}
