// For make_site.py: adds bytecode to the site's archives, which spares every visit from compiling the sources.
// Only Pyodide's own Python can write it. Usage: node precompile_site.mjs PYODIDE.mjs RUNTIME

import { pathToFileURL } from "node:url";

const [loader, runtime] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(loader));
const python = await loadPyodide();
python.mountNodeFS("/runtime", runtime);
python.runPython(`
import importlib, importlib.util, marshal, os, sys, zipfile

UNCHECKED = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)  # The header of a .pyc file.
WANTED = ["web.browser", "solving.general", "api.checking", "api.output", "api.solving", "api.counting", "puzzles.making"]

for name in ("libraries", "knightstour"):
    zipfile.ZipFile(f"/runtime/{name}.zip").extractall()
from knightstour.web import stand_ins
stand_ins.install()
stand_ins.install_for_counts()
for name in ["numpy.random", "numpy.ma", *(f"knightstour.{name}" for name in WANTED)]:
    importlib.import_module(name)
used = {getattr(module, "__file__", None) for module in list(sys.modules.values())}

for name, home in ("python_stdlib", "/lib/python314.zip"), ("libraries", os.getcwd()), ("knightstour", os.getcwd()):
    with zipfile.ZipFile(f"/runtime/{name}.zip", "a") as archive:
        for source in archive.namelist():
            path = f"{home}/{source}"
            if source.endswith(".py") and path in used:
                code = compile(archive.read(source), path, "exec", dont_inherit=True)
                target = source + "c" if name == "python_stdlib" else importlib.util.cache_from_source(source)
                archive.writestr(zipfile.ZipInfo(target), UNCHECKED + marshal.dumps(code), zipfile.ZIP_DEFLATED)
`);
