import measurements from '../../element/data/iris.csv?raw';

const SPECIES = ['setosa', 'versicolor', 'virginica'];

/** Anderson's irises (1935; Fisher 1936), which come fifty to a species. */
export function exampleFile(): File {
  const [header, ...rows] = measurements.trim().split('\n');
  const lines = rows.map((row, index) => `${row},${SPECIES[Math.floor(index / 50)]}`);
  return new File([[`${header},Species`, ...lines].join('\n')], 'iris.csv');
}
