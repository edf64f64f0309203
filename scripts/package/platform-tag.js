// The wheel's platform tag, from what the running Node's own file needs: pip must refuse the wheel where it cannot run.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { machine } from 'node:os';
import { basename } from 'node:path';

/** What manylinux_2_28 promises of a system, which is what Node's own builds ask for. */
const NEWEST_SYMBOLS = { GLIBC: '2.28', GLIBCXX: '3.4.24', CXXABI: '1.3.11' };
const SYSTEM_LIBRARY = /^(linux-vdso|ld-linux[\w-]*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|atomic))\.so/;

const isAfter = (a, b) => a.localeCompare(b, 'en', { numeric: true }) > 0;

function linuxTag() {
  const { sharedObjects, header } = process.report.getReport();
  const others = sharedObjects.filter((path) => !path.endsWith('.node') && !SYSTEM_LIBRARY.test(basename(path)));
  if (others.length > 0 || !header.glibcVersionRuntime)
    throw new Error(`This Node needs ${others.join(', ')}, which other systems lack. Use a build from nodejs.org.`);
  const symbols = readFileSync(process.execPath, 'latin1').matchAll(/\0(GLIBC|GLIBCXX|CXXABI)_([\d.]+)(?=\0)/g);
  const isPortable = [...symbols].every(([, library, version]) => !isAfter(version, NEWEST_SYMBOLS[library]));
  return `${isPortable ? 'manylinux_2_28' : 'linux'}_${machine()}`;
}

function macTag() {
  const commands = execFileSync('otool', ['-l', process.execPath], { encoding: 'utf8' });
  const [major, minor] = /minos (\d+)\.(\d+)/.exec(commands).slice(1).map(Number);
  // From macOS 11 on, pip knows whole versions only, so a minor one rounds up.
  const version = major < 11 ? `${major}_${minor}` : `${major + Math.sign(minor)}_0`;
  return `macosx_${version}_${process.arch === 'x64' ? 'x86_64' : process.arch}`;
}

export function platformTag() {
  if (process.platform === 'linux') return linuxTag();
  if (process.platform === 'darwin') return macTag();
  if (process.platform === 'win32') return process.arch === 'x64' ? 'win_amd64' : `win_${process.arch}`;
  throw new Error(`Node makes no single executable for ${process.platform}.`);
}
