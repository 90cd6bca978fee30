import { box, fill, make } from "./dom";
import type { Control } from "./protocol";
import type { Slide } from "./slide";

/** Shows a control's value. */
type Show = (value: number[]) => void;

/** A long name breaks after an underscore. */
const nameOf = (name: string): HTMLElement =>
  make("span", {}, ...name.split(/(?<=_)/).flatMap((word) => [word, make("wbr")]));

function sliderOf(
  control: Control,
  label: string,
  set: (value: number) => void,
): [HTMLElement, (value: number) => void] {
  const { low, high, logarithmic } = control;
  const whole = control.kind === "whole";
  const [along, back] = logarithmic ? [Math.log, Math.exp] : [Number, Number];
  const step = whole ? 1 : (along(high) - along(low)) / 200;
  const slider = make("input", {
    type: "range",
    min: String(along(low)),
    max: String(along(high)),
    step: whole ? "1" : "any",
    ariaLabel: label,
  });
  const field = make("input", { type: "number", step: whole ? "1" : "any", ariaLabel: `${label}, as a number` });
  slider.oninput = (): void => set(whole ? slider.valueAsNumber : Number(back(slider.valueAsNumber).toPrecision(6)));
  field.onchange = (): void => {
    if (!Number.isFinite(field.valueAsNumber)) return;
    set(whole ? Math.round(field.valueAsNumber) : field.valueAsNumber);
  };
  const row = make("div", { className: "row" }, nameOf(label), slider, field);
  return [
    row,
    (value): void => {
      if (!(Math.abs(slider.valueAsNumber - along(value)) < step / 100)) slider.value = String(along(value));
      fill(field, String(whole ? value : Number(value.toPrecision(5))));
    },
  ];
}

function colourOf(control: Control, set: (value: number[]) => void): [HTMLElement, Show] {
  const { low, high } = control;
  const picker = make("input", { type: "color" });
  let rest: number[] = [];
  picker.oninput = (): void => {
    const levels = [1, 3, 5].map(
      (at) => low + ((high - low) * Number.parseInt(picker.value.slice(at, at + 2), 16)) / 255,
    );
    set([...(high >= 255 ? levels.map(Math.round) : levels), ...rest]);
  };
  const hex = (level: number): string =>
    Math.round(255 * Math.max(0, Math.min((level - low) / (high - low), 1)))
      .toString(16)
      .padStart(2, "0");
  return [
    make("label", { className: "row" }, nameOf(control.name), picker),
    (value): void => {
      rest = value.slice(3);
      fill(picker, `#${value.slice(0, 3).map(hex).join("")}`);
    },
  ];
}

function switchOf(control: Control, set: (value: number[]) => void): [HTMLElement, Show] {
  const tick = make("input", { type: "checkbox" });
  tick.onchange = (): void => set([Number(tick.checked)]);
  return [
    make("label", { className: "row" }, nameOf(control.name), tick),
    (value): void => {
      tick.checked = value[0] !== 0;
    },
  ];
}

function numbersOf(control: Control, first: number[], set: (value: number[]) => void): [HTMLElement, Show] {
  let current = first;
  const sliders = first.map((_, index) =>
    sliderOf(control, first.length > 1 ? `${control.name}.${"xyzw"[index]}` : control.name, (number) =>
      set(current.map((old, at) => (at === index ? number : old))),
    ),
  );
  return [
    make("div", {}, ...sliders.map(([row]) => row)),
    (value): void => {
      current = value;
      for (const [index, [, show]] of sliders.entries()) show(value[index] ?? 0);
    },
  ];
}

/** Makes a row for each of the scene's controls. The result shows their values, which may play by themselves. */
export function makeControls(
  slide: Slide,
  first: Record<string, number[]>,
): (values: Record<string, number[]>) => void {
  const rows = slide.about.controls.map((control) => {
    const set = (value: number[]): void => {
      slide.state.values[control.name] = value;
      slide.changed("run");
    };
    const [row, show] =
      control.kind === "colour"
        ? colourOf(control, set)
        : control.kind === "switch"
          ? switchOf(control, set)
          : numbersOf(control, first[control.name] ?? [], set);
    if (control.help !== "") row.title = control.help;
    return { name: control.name, row, show };
  });
  box("controls").replaceChildren(...rows.map(({ row }) => row));
  box("controls-part").hidden = rows.length === 0;
  return (values): void => {
    for (const { name, show } of rows) show(values[name] ?? []);
  };
}
