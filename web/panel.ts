import type { Clock } from "./clock";
import { makeControls } from "./controls";
import { box, button, input, make, menu, offer, say } from "./dom";
import { messageOf, showTrouble } from "./messages";
import type { Launch } from "./protocol";
import type { Slide } from "./slide";
import { showSource } from "./source";

const flatBlocks = ["4x4", "8x8", "16x16", "32x32", "32x8", "8x32", "32x1", "1x32", "256x1", "1x1"];
const rowBlocks = [1, 4, 8, 16, 32, 64, 128, 256, 1024].map((threads) => `${threads}x1`);

/** The slide's words, its controls, its launch and the choice of a view. */
export class Panel {
  private readonly showValues: (values: Record<string, number[]>) => void;

  constructor(
    private readonly slide: Slide,
    private readonly clock: Clock,
  ) {
    const { about, state } = slide;
    document.title = about.title;
    say("title", about.title);
    say("description", about.description);
    box("guesses").replaceChildren(...about.guesses.map((guess) => make("li", {}, guess)));
    box("guesses-part").hidden = about.guesses.length === 0;
    showSource(about);

    const first = this.launch();
    this.showValues = makeControls(slide, first.values);
    this.offerBlocks(first.block);
    this.offerChoice("overlay", ["none", "blocks", "warps", "threads"], state.view.overlay);
    this.offerChoice("colormap", about.colormaps, state.view.colormap ?? "");
    this.offerChoice("buffer", about.arrays, about.shown ?? "");
    for (const mode of ["2d", "3d", "memory"]) slide.on(button(`view-${mode}`), "click", () => this.chooseView(mode));
    input("shuffle").checked = about.shuffle !== "off";
    box("shuffle-row").hidden = about.recorded;
    slide.on(input("shuffle"), "change", () => {
      state.shuffle = !input("shuffle").checked ? "off" : about.shuffle === "off" ? "1" : about.shuffle;
      slide.changed("run");
    });
    slide.on(button("reset"), "click", () => {
      state.values = {};
      slide.changed("run");
    });
    slide.listen((change) => {
      if (change === "run" || change === "time") showTrouble("");
      if (change !== "pointer") this.show();
    });
  }

  chooseView(mode: string): void {
    if (button(`view-${mode}`).disabled) return;
    // The memory view is of one frame, which a running clock would leave behind.
    if (mode === "memory") this.clock.playing = false;
    this.slide.state.view.mode = mode;
    this.slide.changed("run");
  }

  private launch(): Launch {
    return this.slide.machine.engine.call("frame", { state: this.slide.state }).reply;
  }

  private offerChoice(key: string, names: string[], chosen: string): void {
    offer(menu(key), names, chosen);
    this.slide.on(menu(key), "change", () => {
      this.slide.state.view[key] = menu(key).value;
      this.slide.changed("run");
    });
  }

  private offerBlocks(own: string): void {
    const { about, state } = this.slide;
    const usual = /^\d+(x1)?$/.test(own) ? rowBlocks : flatBlocks;
    box("block-row").hidden = !about.adjustable;
    offer(menu("block"), [...new Set([own, ...usual])], own);
    let accepted = own;
    this.slide.on(menu("block"), "change", () => {
      const before = state.block;
      state.block = menu("block").value === own ? "" : menu("block").value;
      try {
        this.launch();
      } catch (error) {
        state.block = before;
        menu("block").value = accepted;
        return showTrouble(messageOf(error));
      }
      accepted = menu("block").value;
      this.slide.changed("run");
    });
  }

  private show(): void {
    const { about, state, machine, showsMemory } = this.slide;
    const hasGl = machine.renderer !== null;
    if (state.view.mode === "3d" && !hasGl) state.view.mode = "2d";
    button("view-2d").disabled = about.shown === null;
    button("view-3d").disabled = about.shown === null || !hasGl;
    for (const mode of ["2d", "3d", "memory"])
      button(`view-${mode}`).setAttribute("aria-pressed", String(mode === state.view.mode));
    document.body.dataset.view = state.view.mode;
    box("no-gl").hidden = hasGl || showsMemory;
    box("overlay-row").hidden = !hasGl;
    box("buffer-row").hidden = about.arrays.length < 2;
    try {
      const { values, launch } = this.launch();
      this.showValues(values);
      say("grid", launch);
    } catch (error) {
      showTrouble(messageOf(error));
    }
  }
}
