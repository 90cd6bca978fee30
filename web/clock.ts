import { box, button, fill, input } from "./dom";
import type { Slide } from "./slide";

/** Plays and scrubs a slide's time. */
export class Clock {
  playing = false;
  private span = 10;

  constructor(private readonly slide: Slide) {
    slide.on(button("play"), "click", () => this.toggle());
    slide.on(input("scrub"), "input", () => this.seek(input("scrub").valueAsNumber));
    slide.on(input("time"), "change", () => {
      this.playing = false;
      this.seek(input("time").valueAsNumber || 0);
    });
    slide.listen(() => this.show());
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.playing = slide.about.moves && !slide.about.paused && !slide.showsMemory && !calm;
    this.show();
  }

  toggle(): void {
    this.playing = !this.playing && this.slide.about.moves;
    this.slide.changed(this.playing ? "clock" : "time");
  }

  pause(): void {
    if (this.playing) this.toggle();
  }

  /** Pauses, and goes that many sixtieths of a second on. */
  step(ticks: number): void {
    this.playing = false;
    this.seek((Math.round(this.slide.state.time * 60) + ticks) / 60);
  }

  advance(seconds: number): void {
    if (!this.playing) return;
    this.slide.state.time = (this.slide.state.time + seconds) % this.slide.about.period;
    this.slide.changed("clock");
  }

  private seek(seconds: number): void {
    this.slide.state.time = Math.max(0, Math.min(seconds, this.slide.about.period));
    this.slide.changed("time");
  }

  private show(): void {
    const { about, state } = this.slide;
    box("time-bar").hidden = !about.moves;
    if (state.time === 0) this.span = 10;
    while (this.span < state.time) this.span *= 2;
    input("scrub").max = String(Math.min(this.span, about.period));
    input("scrub").valueAsNumber = state.time;
    fill(input("time"), state.time.toFixed(2));
    const action = this.playing ? "Pause" : "Play";
    if (button("play").dataset.action === action) return;
    button("play").dataset.action = action;
    button("play").setAttribute("aria-label", action);
  }
}
