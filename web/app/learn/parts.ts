import mixtures from './mixtures.html?math';
import models from './models.html?math';
import opening from './opening.html?math';
import variants from './variants.html?math';

/**
 * The article, in order. A part is a `<section>` with an `<h2 id>`, and an `<h3 id>` for each point. The page
 * lists those headings, and gives each `<figure>` of `<mixwell-demo>` elements its tag to copy.
 */
export const parts: readonly string[] = [mixtures, variants, models];

export { opening };
