# shellcheck shell=bash
# Shorthands for the cases about freezing. The scripts tests/make_*_models.py made the models.

cp -r "$TESTDATA"/saved/* "$TESTDATA/loading" .
chmod -R u+w .

# npy FILE TYPE SHAPE BYTES writes an array, such as: npy x.npy f4 1,2, '\0\0\200\77\0\0\200\77'
npy() {
  printf '\223NUMPY\1\0\166\0%-117s\n%b' \
    "{'descr': '<$2', 'fortran_order': False, 'shape': ($3), }" "$4" > "$1"
}

# values TYPE FILE... shows each array's elements on a line.
values() {
  for file in "${@:2}"; do
    od -An -v -t "$1" -j $((10 + $(od -An -tu2 -j8 -N2 "$file"))) "$file" | xargs
  done
}

npy ones.npy f4 1,2 '\0\0\0200\077\0\0\0200\077'
npy two.npy i4 '' '\02\0\0\0'
npy keys.npy i8 5, '\07\0\0\0\0\0\0\0\0375\0377\0377\0377\0377\0377\0377\0377\0\0\0\0\0\0\0\0\0\0\0\0\0\01\0\0\014\0\0\0\0\0\0\0'

attr() { printf 'attr { key: "%s" value { %s } } ' "$1" "$2"; }

# outputs 'ARGUMENTS' INPUT... lowers a model, runs it, and shows its results, which are floats.
outputs() {
  rm -f result.*.npy
  # shellcheck disable=SC2086
  tfprep lower $1 -o lowered.pb && tfprep hlo run lowered.pb "${@:2}" -o result && values f4 result.?.npy
}

# agrees NAME INPUT... is silent if a model in loading/ gives TensorFlow's answers.
agrees() { outputs "loading/$1" "${@:2}" | diff - "loading/$1.txt"; }

# refusal ARGUMENT... shows why a model does not lower, without the places.
refusal() { tfprep lower "$@" -o refused.pb 2>&1 | grep -oE '(error|hint): .*'; }
