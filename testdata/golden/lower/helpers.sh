# shellcheck shell=bash
# Shorthands for the cases about lowering, beside those of graphs.sh.

# shellcheck source=testdata/golden/graphs.sh
. "$TESTDATA/golden/graphs.sh"

# Lowers the graph on standard input, and shows the verified module without metadata or layouts.
lowered() {
  tfprep lower "$@" > module.pb && tfprep hlo verify module.pb -o - --to hlo |
    sed -E 's/, metadata=\{[^}]*\}//; s/\]\{[0-9,]*\}/]/g; s/, entry_computation_layout.*//; /^$/d'
}

# Shows only the errors and hints.
refused() { tfprep lower "$@" 2>&1 > /dev/null | grep -oE '(error|hint): .*'; }

# function_def NAME RESULT writes a function from a float x to a float y, whose nodes are on
# standard input. $SIGNATURE adds to its signature.
function_def() {
  printf 'function { signature { name: "%s" %s\n' "$1" "${SIGNATURE-}"
  printf 'input_arg { name: "x" type: DT_FLOAT } output_arg { name: "y" type: DT_FLOAT } }\n'
  sed 's/^node /node_def /'
  printf 'ret { key: "y" value: "%s" } }\n' "$2"
}

library() { echo 'library {'; cat; echo '}'; }

# sharding BYTES is an _XlaSharding attr, for $ATTRS.
sharding() { printf 'attr { key: "_XlaSharding" value { s: "%s" } }' "$1"; }
