"""Compile every kernel now, so that no first run has to wait for it."""

import bddnn
import ftmoea

if __name__ == "__main__":
    print("Compiling the kernels, once: about half a minute.", flush=True)
    table = {"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "T": [0, 0, 0, 1]}
    for method in ("guided", "ft-moea", "ft-moea-cm"):
        ftmoea.infer(table, method=method)
    bddnn.analyze("AND(OR(a,b),OR(b,c),OR(c,d),OR(d,a),OR(a,e))", effort="high")
