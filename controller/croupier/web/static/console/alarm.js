import { toast } from "../shared/frame.js";

const NOTES = [880, 660, 880, 660];
const NOTE_SECONDS = 0.16;
/** @type {AudioContext | null} */
let audio = null;
/** @type {OscillatorNode | null} */
let voice = null;

/** @param {string} text */
export function complain(text) {
  toast(text);
  soundAlarm();
}

/** Browsers stay silent until the page has been touched once, or are told otherwise. */
export function soundAlarm() {
  audio ??= new AudioContext();
  audio.resume();
  // Notes queued while it is silent would all sound at the first touch.
  if (audio.state !== "running" && !navigator.userActivation?.hasBeenActive) return;
  const start = audio.currentTime;
  voice?.stop();
  voice = new OscillatorNode(audio, { type: "triangle" });
  for (const [index, hertz] of NOTES.entries()) {
    voice.frequency.setValueAtTime(hertz, start + index * NOTE_SECONDS);
  }
  voice.connect(new GainNode(audio, { gain: 0.4 })).connect(audio.destination);
  voice.start(start);
  voice.stop(start + NOTES.length * NOTE_SECONDS);
}
