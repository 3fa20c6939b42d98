import { toast } from "../shared/frame.js";

const NOTES = [880, 660, 880, 660];
const NOTE_SECONDS = 0.16;
let audio = null;
let voice = null;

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
  NOTES.forEach((hertz, index) => {
    voice.frequency.setValueAtTime(hertz, start + index * NOTE_SECONDS);
  });
  voice.connect(new GainNode(audio, { gain: 0.4 })).connect(audio.destination);
  voice.start(start);
  voice.stop(start + NOTES.length * NOTE_SECONDS);
}
