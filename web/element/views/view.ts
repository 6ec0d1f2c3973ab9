import type { Palette } from '../../draw/color.js';
import type { Point, Size } from '../../draw/surface.js';
import type { Estimates } from '../../lib/types/mixture.js';
import type { Text } from '../messages/index.js';
import type { Show } from '../scene/builder.js';
import type { Moment, Controller } from '../controller.js';

/** What the reader's hand is doing. None of it is part of the state. */
export interface Touch {
  /** The plot's size, when last painted. */
  size?: Size;
  /** Where the pointer or the keyboard's cursor is on the plot. */
  cursor?: Point;
  keyboard?: boolean;
  /** The press that began the brush's stroke, while that lasts. */
  stroke?: PointerEvent;
}

/** All that a part of the figure is rendered from. */
export interface View {
  readonly controller: Controller;
  readonly show: Show;
  readonly moment: Moment;
  readonly touch: Touch;
  readonly text: Text;
  readonly palette: Palette;
  readonly redraw: () => void;
}

/** The parameters on screen. */
export function estimatesOf({ moment, controller }: View): Estimates | undefined {
  const source = controller.draft ?? moment.scene?.mixture;
  return source && { weights: source.weights, means: source.means, covariances: source.covariances };
}
