# shellcheck shell=bash
# Shorthands for the cases about freezing. tests/make_saved_models.py made the models.

cp -r "$TESTDATA"/saved/* .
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
