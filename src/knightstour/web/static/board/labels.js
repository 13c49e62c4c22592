// What a screen reader says for each square: all that the picture shows there.

import { squareName } from "../squares.js";
import { counted } from "../ui/words.js";
import { stepOf } from "./scene.js";

export function squareLabels({ layout, cells }, scene) {
  const labels = Array.from({ length: cells }, (_, cell) => squareName(cell, layout.shape));
  const add = (cell, text) => (labels[cell] += `, ${text}`);
  for (const cell of layout.holes) add(cell, "hole");
  for (const [step, cell] of layout.clues) add(cell, `must be step ${step}`);
  for (const [rule, word] of Object.entries({ require: "required", forbid: "forbidden" })) {
    for (const [from, to] of layout[rule].flatMap((move) => [move, move.toReversed()])) {
      add(from, `${word} move to ${squareName(to, layout.shape)}`);
    }
  }
  for (const [part, path] of (scene.parts ?? []).entries()) {
    for (const [index, cell] of path.entries()) add(cell, `step ${index + 1} of part ${part + 1}`);
  }
  for (const [index, cell] of (scene.path ?? []).entries()) add(cell, `step ${stepOf(scene, index)}`);
  if (scene.piece != null) add(scene.piece, `${layout.piece} here`);
  if (scene.current != null) add(scene.current, "selected");
  for (const cell of scene.dropped ?? []) add(cell, "dropped");
  for (const [cell, onward] of scene.targets ?? []) {
    add(cell, onward === null ? "legal move" : `legal move with ${counted(onward, "onward move")}`);
  }
  for (const cell of scene.marked ?? []) add(cell, "marked");
  for (const cell of scene.chosen ?? []) add(cell, "a tour starts here");
  for (const cell of scene.evidence ?? []) add(cell, "part of the reason");
  if (scene.hint != null) add(scene.hint, "hint");
  if (scene.mistake != null) add(scene.mistake, "first mistake");
  return labels;
}
