// Turns source.zip into compiled.zip. Both lie beside Pyodide's own files. See bytecode.py.
// If the arguments name modules, it compiles only what those and Python's own start import.
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "./pyodide.mjs";

const python = await loadPyodide();
python.FS.writeFile("source.zip", readFileSync("source.zip"));
python.globals.set("imported_modules", python.toPy(process.argv.slice(2)));
python.runPython(`
import importlib, importlib.util, marshal, sys, zipfile

# The header of a .pyc file that is to be checked against no source (PEP 552).
UNCHECKED_HASH_FLAG = (1).to_bytes(4, "little")
EMPTY_HASH = bytes(8)
HEADER = importlib.util.MAGIC_NUMBER + UNCHECKED_HASH_FLAG + EMPTY_HASH

# Importing the named modules fills sys.modules with all that they need.
if imported_modules:
    zipfile.ZipFile("source.zip").extractall("libraries")
    sys.path.append("libraries")
    for name in imported_modules:
        importlib.import_module(name)


def is_to_be_compiled(path):
    if not path.endswith(".py"):
        return False
    if not imported_modules:
        return True
    module = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    return module in sys.modules


with zipfile.ZipFile("source.zip") as source, zipfile.ZipFile("compiled.zip", "w") as result:
    for path in source.namelist():
        content = source.read(path)
        if is_to_be_compiled(path):
            content = HEADER + marshal.dumps(compile(content, path, "exec", dont_inherit=True))
            path = path.removesuffix(".py") + ".pyc"
        result.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
`);
writeFileSync("compiled.zip", python.FS.readFile("compiled.zip"));
