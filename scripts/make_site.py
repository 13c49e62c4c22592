"""Build the web page as static files, for any web host: python scripts/make_site.py DIR

It needs knightstour installed, and `npm` on the PATH. Python runs in the browser, by Pyodide.
"""

import argparse
import hashlib
import json
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import knightstour
from knightstour.web.choices import choices_module

PYODIDE = "pyodide@314.0.8"
WHEEL_TAGS = ["--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"]  # Those of that Pyodide.
LIBRARIES = [
    "numpy==2.6.0",
    "python-sat==1.9.dev27",
    "python-calamine==0.11.0",
    "chardet==7.8.0",
    "lazy-loader==0.6",
]
# Some hosts give .mjs a media type that browsers refuse to run.
PYODIDE_FILES = {
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "python_stdlib.zip": "python_stdlib.zip",
    "pyodide-lock.json": "pyodide-lock.json",
    "package.json": "package.json",  # It names the licence and the source.
}
PACKAGE = Path(knightstour.__file__).parent
PRECOMPILE = Path(__file__).with_name("precompile_site.mjs")
POLICY = "default-src 'self'; img-src 'self' blob:; object-src 'none'; base-uri 'none'; form-action 'none'"

Files = Iterator[tuple[str, bytes]]


def build(target: Path) -> None:
    """The site is put together elsewhere, so a build that fails leaves the last one whole."""
    with tempfile.TemporaryDirectory() as scratch:
        downloads, site = Path(scratch), Path(scratch, "site")
        copy_page(site)
        write_runtime(site / "runtime", downloads)
        write_service_worker(site)
        shutil.copytree(site, target, dirs_exist_ok=True)


def copy_page(site: Path) -> None:
    shutil.copytree(PACKAGE / "web/static", site, ignore=shutil.ignore_patterns("offline"))
    (site / "choices.js").write_text(choices_module(), "utf-8")
    (site / "server.js").write_text('export { ask } from "./site/client.js";\n', "utf-8")
    policy = f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
    page = (site / "index.html").read_text("utf-8")
    (site / "index.html").write_text(page.replace("<title>", f"{policy}\n    <title>"), "utf-8")


def write_runtime(runtime: Path, downloads: Path) -> None:
    npm = [shutil.which("npm"), "pack", "--loglevel=error", PYODIDE]
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check", "--no-deps"]
    for command in (npm, [*pip, "--only-binary=:all:", *WHEEL_TAGS, *LIBRARIES]):
        subprocess.run(command, cwd=downloads, check=True, stdout=subprocess.DEVNULL)
    runtime.mkdir()
    with tarfile.open(next(downloads.glob("pyodide-*.tgz"))) as archive:
        for name, new_name in PYODIDE_FILES.items():
            (downloads / name).write_bytes(archive.extractfile(f"package/{name}").read())
            shutil.copy(downloads / name, runtime / new_name)
    write_zip(runtime / "libraries.zip", library_files(downloads))
    write_zip(runtime / "knightstour.zip", own_files())
    subprocess.run(["node", PRECOMPILE, downloads / "pyodide.mjs", runtime], check=True)
    fetched = [file for file in sorted(runtime.iterdir()) if file.suffix != ".js"]
    sizes = json.dumps({file.name: file.stat().st_size for file in fetched})
    (runtime / "sizes.js").write_text(f"export const SIZES = {sizes};\n", "utf-8")


def library_files(downloads: Path) -> Files:
    for wheel in sorted(downloads.glob("*.whl")):
        with zipfile.ZipFile(wheel) as archive:
            for name in archive.namelist():
                if "/tests/" not in name and not name.endswith(("/", ".pyi", ".h", ".a")):
                    yield name, archive.read(name)


def own_files() -> Files:
    for file in sorted(PACKAGE.rglob("*")):
        if file.is_file() and "__pycache__" not in file.parts:
            yield file.relative_to(PACKAGE.parent).as_posix(), file.read_bytes()


def write_zip(file: Path, contents: Files) -> None:
    """With no dates, so that the same sources give the same version of the site."""
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in contents:
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def write_service_worker(site: Path) -> None:
    """It goes at the top, since it serves only the folder that it is in."""
    source = site / "site/offline.js"
    files = {
        file.relative_to(site).as_posix(): hashlib.sha256(file.read_bytes()).hexdigest()
        for file in sorted(site.rglob("*"))
        if file.is_file()
    }
    facts = {"version": hashlib.sha256(repr(files).encode()).hexdigest()[:16], "files": list(files)}
    (site / source.name).write_text(f"self.site = {json.dumps(facts)};\n{source.read_text('utf-8')}", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder, or an earlier build")
    folder = parser.parse_args().folder
    is_free = not folder.exists() or (folder.is_dir() and not any(folder.iterdir()))
    if not is_free and not (folder / "runtime/knightstour.zip").exists():
        parser.error(f"{folder} holds other files, which the site could overwrite")
    if not shutil.which("npm"):
        parser.error("npm is not on the PATH. It comes with Node.js, and fetches Pyodide")
    try:
        build(folder)
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"The site was not built: {error}")
    size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
    print(f"Built {folder} ({size / 1e6:.1f} MB). To try it: python -m http.server --directory {folder}")


if __name__ == "__main__":
    main()
