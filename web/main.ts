import { box, button, part, say } from "./dom";
import { loadFonts } from "./drawing";
import { Engine } from "./engine";
import { showTrouble } from "./messages";
import type { Bytes } from "./protocol";
import { Show } from "./show";
import { type Machine, Slide } from "./slide";
import { Remote, serve } from "./worker";

/** Each has its own copy of the scene's arrays. */
const mostPainters = 6;

async function unpacked(element: Element): Promise<Bytes> {
  const text = atob(element.textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; ++at) bytes[at] = text.charCodeAt(at);
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

async function startMachine(script: string): Promise<Machine> {
  const module = await WebAssembly.compile(await unpacked(box("module")));
  const program = { module, script: URL.createObjectURL(new Blob([script], { type: "text/javascript" })) };
  const engine = await Engine.start(module);
  const others = Array.from(
    { length: Math.min(navigator.hardwareConcurrency, mostPainters) - 1 },
    () => new Remote(program),
  );
  const renderer = engine.drawOn(part("surface", HTMLCanvasElement));
  const software = renderer !== null && engine.call("isSoftware", { renderer }).reply;
  return { engine, painters: [new Remote(program), ...others], inspector: new Remote(program), renderer, software };
}

/** Steps through the page's slides. The address's `#2` is the second. */
class Deck {
  private readonly slides = [...document.querySelectorAll("script.slide")];
  private index = -1;
  private show: Show | null = null;

  constructor(private readonly machine: Machine) {
    box("deck").hidden = this.slides.length < 2;
    button("previous").onclick = (): void => this.go(this.index - 1);
    button("next").onclick = (): void => this.go(this.index + 1);
    onkeydown = (event): void => {
      if (this.press(event)) event.preventDefault();
    };
    // A phone may take the context away. The page goes on as in a browser with no WebGL.
    box("surface").addEventListener("webglcontextlost", () => {
      machine.renderer = null;
      this.show?.slide.changed("run");
    });
    const followAddress = (): void => this.go((Number.parseInt(location.hash.slice(1), 10) || 1) - 1);
    onhashchange = followAddress;
    followAddress();
  }

  private press(event: KeyboardEvent): boolean {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return false;
    // The keys that the focused element needs are left to it.
    const needs = (selector: string): boolean => target instanceof HTMLElement && target.matches(selector);
    if (needs("button, [type=checkbox], [type=color], select") && (key === " " || key === "Enter")) return false;
    if (needs("input, select, #source") && /^(Arrow|Home|End)/.test(key)) return false;
    if (needs("[type=text], [type=number], select") && !key.startsWith("Page")) return false;
    if (this.show?.press(event)) return true;
    const step = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[key];
    if (step === undefined || this.slides.length < 2) return false;
    this.go(this.index + step);
    return true;
  }

  private go(wanted: number): void {
    const index = Math.max(0, Math.min(wanted, this.slides.length - 1));
    const element = this.slides[index];
    if (index === this.index || element === undefined) return;
    this.index = index;
    this.show?.slide.close();
    this.show = null;
    box("stage").ariaBusy = "true";
    say("position", `${index + 1} / ${this.slides.length}`);
    button("previous").disabled = index === 0;
    button("next").disabled = index === this.slides.length - 1;
    // Inside a course's page, the address is that page's business.
    if (this.slides.length > 1 && window === window.top) history.replaceState(null, "", `#${index + 1}`);
    unpacked(element)
      .then((packed) => {
        if (index === this.index && this.show === null) this.show = new Show(new Slide(this.machine, packed));
      })
      .catch((error: unknown) => showTrouble(`This scene cannot be opened: ${error}`));
  }
}

// The workers run this same script.
if (typeof document === "undefined") {
  serve();
} else {
  Promise.all([startMachine(document.currentScript?.textContent ?? ""), loadFonts()])
    .then(([machine]) => new Deck(machine))
    .catch((error: unknown) => {
      box("progress").hidden = true;
      showTrouble(
        `This browser cannot run the page. It needs Chrome 108, Firefox 121, Safari 16.4 or later. (${error})`,
      );
    });
}
