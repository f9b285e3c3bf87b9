"""Execute the notebooks in place, so that they open with their figures."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from traitlets.config import Config

from experiments.fingerprint import ROOT
from ftmoea.output import atomic

NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))


def executed(path: Path) -> nbformat.NotebookNode:
    """The notebook, run top to bottom in its folder, without outputs that vary by machine."""
    notebook = nbformat.read(path, as_version=4)
    with TemporaryDirectory() as private:  # for the kernel's sockets, which so need no port
        config = Config(KernelManager={"transport": "ipc", "ip": f"{private}/kernel"})
        client = NotebookClient(notebook, config=config, timeout=600, record_timing=False)
        client.execute(cwd=path.parent)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    return notebook


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or NOTEBOOKS):
        print(f"Executing {path.name}", file=sys.stderr)
        notebook = executed(path)
        with atomic(path) as temporary:
            nbformat.write(notebook, temporary)
