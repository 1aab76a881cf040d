# shellcheck shell=bash
# Shorthands for the cases that use tfprep from outside its checkout.

project=$(dirname "$TESTDATA")
unset MAKEFLAGS MAKELEVEL
if grep -qs '^TFPREP_SANITIZE:BOOL=ON' "$TFPREP_BUILD/CMakeCache.txt"; then
  export CFLAGS=-fsanitize=address,undefined
fi

# Installs the build that is under test, and moves it to $prefix: no file may hold the first path.
install_tfprep() {
  prefix="$PWD/my prefix"
  cmake --install "$TFPREP_BUILD" --prefix "$PWD/first" > /dev/null && mv first "$prefix"
  PATH=$prefix/bin:$PATH
}

# doc_block PAGE LABEL prints the fenced block of a page in docs/ that has this label.
doc_block() { sed -n "/^\`\`\`[a-z]* $2\$/,/^\`\`\`\$/{//!p}" "$project/docs/$1"; }

# edit SCRIPT FILE, at a time that is later than any build's so far.
edit() { sleep 0.05 && sed -i "$1" "$2"; }
