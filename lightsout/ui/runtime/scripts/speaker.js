// Sounds, synthesised so that there is nothing to download.

const PENTATONIC = [0, 2, 4, 7, 9];
const STAR_GAP = 0.3;

const pitch = (step) => 262 * 2 ** (Math.floor(step / 5) + PENTATONIC[step % 5] / 12);

/** Each sound is a list of [step of the scale, start, length], in seconds. */
const SOUNDS = {
  press: (step) => [[step % 11, 0, 0.16]],
  tap: () => [[3, 0, 0.05]],
  split: () => [[7, 0.1, 0.2], [10, 0.2, 0.4]],
  warn: () => [[1, 0, 0.1], [1, 0.14, 0.1]],
  fail: () => [[4, 0, 0.25], [2, 0.2, 0.25], [0, 0.4, 0.6]],
  win: (stars) => [
    ...Array.from({ length: stars }, (_, n) => [[5, 7, 8][n], 0.5 + STAR_GAP * n, 0.5]),
    ...(stars === 3 ? [5, 7, 8, 10].map((step) => [step, 0.5 + STAR_GAP * 3, 1.2]) : []),
  ],
};

export function openSpeaker(isMuted) {
  let context;
  return {
    /** Safari starts audio only inside the gesture itself. */
    wake() {
      if (!isMuted() && window.AudioContext) (context ??= new AudioContext()).resume();
    },
    play(name, detail) {
      if (isMuted() || !window.AudioContext) return;
      if (name === "warn" && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(40);
      context ??= new AudioContext();
      context.resume();
      for (const [step, delay, length] of SOUNDS[name](detail)) {
        const start = context.currentTime + delay;
        const tone = new OscillatorNode(context, { type: "triangle", frequency: pitch(step) });
        const volume = new GainNode(context, { gain: 0 });
        volume.gain.setValueAtTime(0, start).linearRampToValueAtTime(0.11, start + 0.008);
        volume.gain.exponentialRampToValueAtTime(0.001, start + length);
        tone.connect(volume).connect(context.destination);
        tone.start(start);
        tone.stop(start + length);
      }
    },
  };
}
