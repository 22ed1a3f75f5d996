// Times Interactive Sudoku Solver for iss_speed.py: node iss_timer.mjs CHECKOUT SECONDS
// For each line of input, a puzzle's text as JSON, it writes [seconds, solutions up to 2 or null].
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

const [checkout, limit] = process.argv.slice(2);
const load = (path) => import(pathToFileURL(`${checkout}/${path}`) + (globalThis.self?.VERSION_PARAM ?? ''));
await load('tools/lib/puzzle_runner.js'); // sets up the globals that the solver expects
const { SudokuParser } = await load('js/sudoku_parser.js');
const { SudokuBuilder } = await load('js/solver/sudoku_builder.js');

const LATE = new Error('out of time');

for await (const line of createInterface({ input: process.stdin })) {
  const text = JSON.parse(line);
  const start = performance.now();
  const seconds = () => (performance.now() - start) / 1000;
  let count = null;
  try {
    const solver = SudokuBuilder.build(SudokuBuilder.resolveConstraint(SudokuParser.parseText(text)));
    solver.setProgressCallback(() => { if (seconds() > limit) throw LATE; }, 13);
    count = solver.countSolutions(2);
  } catch (error) {
    if (error !== LATE) throw error;
  }
  console.log(JSON.stringify([seconds(), count]));
}
