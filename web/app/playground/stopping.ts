import type { ReactiveControllerHost } from 'lit';

/** Calls back whenever a figure stops playing. No event tells of every way in which a run can end. */
export function whenStopped(
  figure: ReactiveControllerHost & { readonly playing: boolean },
  stopped: () => void,
): void {
  let wasPlaying = false;
  figure.addController({
    hostUpdate() {
      if (wasPlaying && !figure.playing) stopped();
      wasPlaying = figure.playing;
    },
  });
}
