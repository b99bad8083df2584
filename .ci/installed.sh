#!/usr/bin/env bash
# opcheck must work outside the checkout: from a wheel with the oldest dependencies that it allows,
# and from a git URL with the newest.
set -euo pipefail
checkout="$(cd "$(dirname "$0")/.." && pwd)"
scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH OPCHECK_SPECS

try_out() {
    local opcheck="$scratch/$1/bin/opcheck" examples="$checkout/examples"
    export OPCHECK_CACHE="$scratch/$1-cache"
    "$1/bin/python" -c 'import importlib.resources as r; assert (r.files("opcheck") / "py.typed").is_file()'
    "$opcheck" infer GroupNormSwish x=Bx32x8:f16 gamma=32:f16 beta=32:f16 num_groups=8 | grep 'float16\[B, 32, 8\]' >/dev/null
    "$1/bin/python" -c 'import importlib.resources as r; assert (r.files("opcheck") / "specs/.prebuilt").is_dir()'
    "$opcheck" infer torch_npu.npu_rms_norm 4x32:f16 32:f16 1e-6 --soc A2 >/dev/null
    test ! -e "$OPCHECK_CACHE" # all that was read so far came from the installed cache
    { "$opcheck" infer aclnnFFN 2>&1 || :; } | grep 'an aclnn function' >/dev/null
    "$opcheck" infer aclnnAbs self=4:f16 | grep 'dtype and rank checked' >/dev/null
    "$opcheck" gen GroupNormSwish x=2x32x8:bf16 num_groups=8 --out "$1-case" --out-format safetensors >/dev/null
    "$opcheck" exec GroupNormSwish num_groups=8 --inputs "$1-case/inputs" --compare "$1-case/expected" >/dev/null
    "$opcheck" batch "$1-case/call.json" >/dev/null
    "$opcheck" infer aten::gelu self=4x8:f16 >/dev/null
    "$opcheck" compare "$1-case/expected" "$1-case/expected" --html "$1.html" >/dev/null
    "$opcheck" sample RmsNorm -n 3 2>/dev/null | grep '"op": *"RmsNorm"' >/dev/null
    "$opcheck" verify RmsNorm x=bf16 -n 2 --kernel "$examples/tiled_kernel/kernel.py:mended_rms_norm" >/dev/null
    "$opcheck" sweep "$examples/planning/dense_layer.yaml" --config "$examples/planning/qwen3_8b.json" \
        --soc A2 --over TP=2,3 --over block_size=128 | grep '1 valid, 1 invalid' >/dev/null
    "$opcheck" list norm | grep RmsNorm >/dev/null
    "$opcheck" show RmsNorm | grep gamma >/dev/null
    { "$opcheck" run "$examples/models/port.py" 2>&1 || :; } | grep 'needs PyTorch' >/dev/null
    # The tests' PyTorch is lent, since installing it once more takes a minute and a gigabyte.
    lent="$("$1/bin/python" -c 'import site; print(site.getsitepackages()[0])')/lent.pth"
    "$checkout/.venv/bin/python" -c 'import site; print(site.getsitepackages()[0])' >"$lent"
    { "$opcheck" run --keep-going "$examples/models/port.py" 2>&1 || :; } | grep '3 invalid' >/dev/null
    "$opcheck" run "$examples/models/dense.py" >/dev/null 2>&1
    rm "$lent"
    "$opcheck" lint --strict --exec
    echo 'REG_OP(Tiny).INPUT(x, TensorType({DT_FLOAT})).OP_END_FACTORY_REG(Tiny)' >tiny_proto.h
    "$opcheck" import tiny_proto.h | grep 'name: Tiny' >/dev/null
    echo "installed from $1: works"
}

python3 -m venv wheel
wheel/bin/pip wheel --quiet --no-deps --wheel-dir dist "$checkout"
sed -n '/^dependencies/,/^]/s/ *"\([^>]*\)>=\(.*\)",/\1==\2/p' "$checkout/pyproject.toml" >oldest.txt
# Those releases have no wheels for later Pythons.
python3 -c 'import sys; sys.exit(sys.version_info >= (3, 13))' || : >oldest.txt
wheel/bin/pip install --quiet --constraint oldest.txt dist/*.whl
try_out wheel

python3 -m venv git
git/bin/pip install --quiet "git+file://$checkout"
try_out git
