#!/usr/bin/env bash
# Install the last commit from a wheel and from a git URL, and use both away from the checkout,
# with the package's folder read-only: first with a home folder, then with none that can be written.
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
uv=$repository/.venv/bin/uv
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
cd "$scratch"

# Root writes to read-only folders unless it gives up the right to.
unprivileged=()
[[ $EUID -ne 0 ]] || unprivileged=(setpriv --bounding-set=-all --inh-caps=-all)

try() {
    local name=$1 source=$2 home=$scratch/$3
    echo "== $name"
    "$uv" venv --quiet --python "$repository/.venv/bin/python" "$name"
    "$uv" pip install --quiet --link-mode copy --python "$name/bin/python" "$source"
    chmod -R a-w "$name"
    mkdir "$name-work"
    "${unprivileged[@]}" env -i HOME="$home" PATH="$scratch/$name/bin" "$BASH" -ec "
        cd $name-work
        ftmoea example
        ftmoea infer cooling.csv -o tree.xml -o tree.png --json
        bddnn analyze tree.xml --json
        bddnn analyze tree.xml --ordering network --json"
    if [[ -n $(find "$name" -name '*.nbi') ]]; then
        echo "the package's folder was not read-only" >&2
        exit 1
    fi
}

git clone --quiet "$repository" clone
"$uv" build --quiet --wheel --python "$repository/.venv/bin/python" --out-dir dist clone
mkdir home
mkdir -m 555 read-only-home
try wheel dist/*.whl home
try git "git+file://$repository" read-only-home
echo "Both installs work."
