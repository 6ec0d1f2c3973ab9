import type { Dataset } from './dataset.js';

/** The name of something made from a table: `survey.xlsx` gives `survey-clusters.csv`. */
export function fileName({ source }: Pick<Dataset, 'source'>, ending: string): string {
  return `${source.file.name.replace(/\.[^.]*$/, '')}-${ending}`;
}

export function resultsName(dataset: Dataset): string {
  const separator = dataset.recipe.resultsSeparator;
  return fileName(dataset, `clusters.${separator === '\t' ? 'tsv' : separator === ' ' ? 'txt' : 'csv'}`);
}
