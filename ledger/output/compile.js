// Turns source.zip into compiled.zip, beside Pyodide's own files. See bytecode.py.
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "./pyodide.mjs";

const python = await loadPyodide();
python.FS.writeFile("source.zip", readFileSync("source.zip"));
python.globals.set("only_for", python.toPy(process.argv.slice(2)));
python.runPython(`
import importlib, importlib.util, marshal, sys, zipfile

if only_for:
    zipfile.ZipFile("source.zip").extractall("libraries")
    sys.path.append("libraries")
    for name in only_for:
        importlib.import_module(name)


def is_wanted(path):
    module = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    return path.endswith(".py") and (not only_for or module in sys.modules)


with zipfile.ZipFile("source.zip") as source, zipfile.ZipFile("compiled.zip", "w") as result:
    for path in source.namelist():
        content = source.read(path)
        if is_wanted(path):
            # The header says that the code is to be checked against no source (PEP 552).
            header = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
            content = header + marshal.dumps(compile(content, path, "exec", dont_inherit=True))
            path += "c"
        result.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
`);
writeFileSync("compiled.zip", python.FS.readFile("compiled.zip"));
