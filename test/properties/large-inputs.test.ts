import { LARGE_INPUTS } from '../../scripts/bench/large-inputs.js';
import { run } from '../support/program.js';

// Through the program, since only that retries with a deeper stack.
test.each(LARGE_INPUTS)('$size $name plan', ({ size, sql }) => {
  const { status, stdout, stderr } = run(['--only', 'plan'], { input: sql(size) });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toMatch(/^== Physical Plan ==\n.*\w/);
});
