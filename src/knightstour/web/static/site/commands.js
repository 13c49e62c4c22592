// The command that does a job which the browser could not.

import { writePuzzle } from "../puzzle.js";

const COMMANDS = {
  solve: ({ trim }) => ["solve", trim && "--trim"],
  outlook: () => ["solve"],
  another: () => ["solve", "--seed 1"],
  untangle: ({ measure }) => ["solve", `--fewest ${measure}`],
  parts: () => ["solve", "--parts"],
  watch: ({ method }) => ["solve", `--method ${method}`],
  starts: () => ["starts"],
  count: () => ["count"],
  magic: () => ["magic"],
  uncrossed: () => ["uncrossed"],
  puzzle: ({ difficulty }) => ["puzzle make", `--difficulty ${difficulty}`],
  deduction: () => ["puzzle grade"],
  grade: () => ["puzzle grade"],
};
const FOR_FILES = { shape: "solve FILE --size 24 -o tour.svg", verify: "verify FILE" };
const FLAGS = { holes: "hole", clues: "clue" };
const HARMLESS = /^[\w ,.:=+()"-]*$/; // The words may come from a link, and will be pasted into a shell.

function commandFor(job, fields) {
  if (!COMMANDS[job]) return FOR_FILES[job] ?? "serve";
  const clues = [...(fields.clues ?? []), ...(fields.entries ?? [])];
  const { board, closed, ...rules } = writePuzzle({ ...fields, clues });
  const flags = Object.entries(rules).map(([name, list]) => {
    const values = list.replaceAll(".", " ").replaceAll('"', "");
    return `--${FLAGS[name] ?? name} "${name === "clues" ? values.replaceAll(":", "=") : values}"`;
  });
  const symmetry = fields.symmetry && `--symmetry ${fields.symmetry}`;
  const [name, option] = COMMANDS[job](fields);
  return [name, board, closed && "--closed", ...flags, symmetry, option].filter(Boolean).join(" ");
}

export function withCommand(answer, job, fields) {
  const command = answer.status === "undecided" && commandFor(job, fields);
  if (!command || !HARMLESS.test(command)) return answer;
  const text = `${answer.reason.text.replace(/\.$/, "")}. Install knightstour, and run this command`;
  return { ...answer, reason: { ...answer.reason, text, command: `knightstour ${command}` } };
}
