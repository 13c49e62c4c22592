// Light or dark: the system's choice, until the button is pressed.

import { iconButton } from "./controls.js";

export function themeButton() {
  const { style } = document.documentElement;
  style.colorScheme = localStorage.getItem("theme") ?? "";
  return iconButton("theme", "Switch between light and dark", () => {
    const dark = style.colorScheme
      ? style.colorScheme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    style.colorScheme = dark ? "light" : "dark";
    localStorage.setItem("theme", style.colorScheme);
    dispatchEvent(new Event("themechange"));
  });
}
