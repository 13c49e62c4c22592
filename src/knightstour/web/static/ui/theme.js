// Light or dark: the system's choice, until the button is pressed.

import { iconButton } from "./controls.js";
import { forGood } from "./storage.js";

export function themeButton() {
  const { style } = document.documentElement;
  style.colorScheme = forGood.get("theme") ?? "";
  return iconButton("theme", "Switch between light and dark", () => {
    const dark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = dark ? "light" : "dark";
    forGood.set("theme", style.colorScheme);
  });
}
